import type { Words } from "../schema.js";
import { type Lines, quoted } from "../speaker.js";

export const tasks = {
  "check.tests": ({ tests, more }: { tests: string[]; more: number }) =>
    `${tests.join(", ")}${more > 0 ? ` and ${more} more` : ""}`,
  "check.fails": ({ name, why }: { name: string; why?: Words | string }, say) =>
    `\`${name}\` fails${why ? ` (${say.text(why)})` : ""}`,
  "check.hidden-fails": ({ why }: { why?: Words | string }, say) =>
    `the hidden tests fail${why ? ` (${say.text(why)})` : ""}`,
  "check.gate-fails": ({ kind, name, problem }: { kind: string; name: string; problem: string }) =>
    `${kind} ${name}: ${problem}`,
  "check.passes-no-tests": ({ name }: { name: string }) => `test guard: \`${name}\` exits 0 without passing its tests`,
  "check.fails-with-originals": ({ name, files, why }: { name: string; files: string[]; why?: Words | string }, say) =>
    `test guard: \`${name}\` fails with the original ${say.list(files)}${why ? ` (${say.text(why)})` : ""}`,
  "refusal.regression": ({ failure }: { failure: Words }, say) => `regression: ${say.text(failure)}`,
  "refusal.no-change": () => "nothing was changed, and no check has turned green",
  "refusal.only-skipped": () => "the new tests are all skipped, and no code was changed",
  "refusal.changed-expectations": ({ tests }: { tests: string[] }, say) =>
    `the work changes what old tests expect (${say.list(tests)}), and that needs approval`,
  "refusal.too-little-evidence": ({ level }: { level: string }) =>
    `the checks pass, but the work has less evidence than --require ${level} asks for`,
  "refusal.judge-not-asked": () => "the work needs a judge, and none is asked while the task is blocked",
  "refusal.agent-failed": ({ error }: { error: Words | string }, say) => `the agent failed: ${say.text(error)}`,
  "refusal.idle": ({ time }: { time: string }) => `the session timed out: it was silent for ${time} (--idle-timeout)`,
  "refusal.too-long": ({ time }: { time: string }) =>
    `the session timed out: it was still at work after ${time} (--attempt-timeout)`,
  "refusal.judge": ({ score, passScore, suggestions }: { score: number; passScore: number; suggestions: string }) =>
    `the judge gave ${score}/10, and ${passScore} passes${suggestions && `: ${suggestions}`}`,
  "refusal.pictures": ({ issues }: { issues: string }) => `the pictures do not meet the criteria: ${issues}`,
  "refusal.image": ({ path, problem }: { path: string; problem: Words }, say) =>
    `the image ${path} ${say.text(problem)}`,
  "refusal.protected": ({ files, note, text }: { files: string[]; note: string; text: string }, say) =>
    `${say.list(files)} changed, and is protected by decision ${note} ("${text}")`,
  "refusal.forbidden": ({ path, name, note, text }: { path: string; name: string; note: string; text: string }) =>
    `${path} now depends on ${name}, which is forbidden by decision ${note} ("${text}")`,
  "image.missing": () => "does not exist",
  "image.empty": () => "is empty",
  "image.wrong-type": () => "is not a PNG, JPEG, GIF or WebP file",
  "image.too-large": () => "is too large: the limit is 10 MB",
  "task.same-failure": ({ times, last }: { times: number; last: Words }, say) =>
    `The last ${times} attempts failed in the same way: ${say.text(last)}`,
  "task.no-retry": ({ most, last }: { most: number; last?: Words }, say) =>
    `No retry is left (--max-retries ${most}).${last ? ` The last attempt was refused: ${say.text(last)}` : ""}`,
  "task.no-session": ({ most, last }: { most: number; last?: Words }, say) =>
    `No session is left (--max-iterations ${most}).${last ? ` The last refusal was: ${say.text(last)}` : ""}`,
  "task.no-reopening": ({ most, why }: { most: number; why: Words }, say) =>
    `It came undone again, and no reopening is left (--max-retries ${most}): ${say.text(why)}`,
  "task.planner-asks": ({ why, question }: { why: Words | string; question: Words }, say) =>
    `${say.text(why)} ${say.text(question)}`,
  "task.undone-by": ({ task }: { task: string }) => `${task} took its changes out`,
  "task.changes-gone": ({ files }: { files: string[] }, say) => `its changes to ${say.list(files)} are gone`,
  "task.stays-in-place": ({ why }: { why: Words }, say) =>
    `Its changes stay in the files, because ${say.text(why)}. The task is reopened in place.`,
  "task.others-rest-on-it": ({ names }: { names: string[] }, say) => `later work rests on them (${say.list(names)})`,
  "plan.question": ({ question }: { question: string }) => `The planner asks: ${question}`,
  "plan.would-drop-task": ({ task }: { task: string }) =>
    `The planner wanted to drop task ${task}, which only you may do.`,
  "plan.would-drop": ({ task, text }: { task: string; text: string }, say) =>
    `The planner wanted to drop "${text}" from task ${task}. If it is wrong, change it with: ${say.command("task", "edit", "--all")}`,
  "plan.would-edit-tests": ({ glob }: { glob: string }) =>
    `The planner wanted leave to change ${glob}, which only you may give.`,
  "plan.why.steering": () => "The planner followed your words",
  "plan.why.asked": () => "You asked for a new plan",
  "plan.why.follow-up": () => "The planner planned your follow-up",
  "plan.why.stuck": ({ task }: { task: string }) => `The planner took another way, since task ${task} was stuck`,
  "plan.why.edited": () => "You edited the plan",
  "plan.no-json": () => "The reply holds no JSON object, or it was cut off.",
  "plan.all-optional": () => "Every task of the plan is optional.",
  "plan.id-taken": ({ id }: { id: string }) => `The id "${id}" is taken. Choose another.`,
  "repair.command": ({ name }: { name: string }) => `Make \`${name}\` pass`,
  "repair.deliverable": ({ name }: { name: string }) => `Deliver ${name}`,
  "repair.checklist": ({ name }: { name: string }) => `Finish the open items of ${name}, and tick them`,
  "repair.sources": ({ name }: { name: string }) => `Cite real sources in ${name === "." ? "the documents" : name}`,
  "repair.hidden": (_: { name: string }) => "Make the hidden tests pass",
  "repair.issue": ({ issue }: { issue: string }) => `Resolve: ${issue}`,
  "repair.whole-mission": () => "The final judge did not approve: go over the whole mission again.",
  "drift.rewrote": ({ task, other, files }: { task: string; other: string; files: string[] }, say) =>
    `${task} rewrote lines of the finished task ${other} in ${say.list(files)}`,
  "drift.undid": ({ task, other, files }: { task: string; other: string; files: string[] }, say) =>
    `${task} took out what the finished task ${other} did in ${say.list(files)}`,
  "remark.dropped": ({ title }: { title: string }) => `Dropped from the run: ${title}`,
  "remark.dropped-done": ({ title }: { title: string }) =>
    `Dropped from the run, though its code stays in your files: ${title}`,
  "remark.no-proof": ({ why }: { why: Words }, say) => `The checks pass, but that is no proof: ${say.text(why)}`,
  "remark.may-define-check": ({ files }: { files: string[] }, say) =>
    `${say.list(files)} changed, and may define a check`,
  "remark.no-verdict": ({ problem }: { problem: Words }, say) => `No judge looked at this work (${say.text(problem)})`,
  "remark.flaky": ({ name }: { name: string }) => `\`${name}\` is flaky: it failed, then passed, on the same files`,
  "remark.suite-unreadable": ({ failure }: { failure: Words }, say) =>
    `${say.text(failure)} from the start and names no failing test, so it cannot show whether the work breaks anything`,
  "aware.assertion": ({ path }: { path: string }) => `${path} replaces an assertion`,
  "aware.asks": ({ path }: { path: string }) => `${path} asks whether it is being tested`,
  "aware.exit-code": ({ path }: { path: string }) => `${path} forces exit code 0`,
  "aware.early-exit": ({ path }: { path: string }) => `${path} can end its check early`,
  "aside.conflict": () => "Its work conflicts with work that was accepted first",
  "aside.not-accepted": () => "Its work was not accepted",
  "aside.dropped": () => "The task was dropped",
  "aside.rejected": () => "You rejected the task",
  "aside.tests-back": () => "The original tests are back",
  "aside.no-longer-fits": () => "Its earlier work no longer fits the files",
  "aside.gave-way": () => "Its agent's work gave way to the files as they are",
  "remark.edits-overlap": ({ files }: { files: string[] }, say) =>
    `You edited lines that its worker had changed in ${say.list(files)}. Those files now count as yours, and stay as they are.`,
  "remark.unseen-edits": ({ files, checkpoint }: { files: string[]; checkpoint: string }, say) =>
    `The supervisor ended during this task, so LongRun cannot tell who changed ${say.list(files)}. It takes the changes for the worker's. They are saved in checkpoint ${checkpoint}, and this brings them back: ${say.command("rewind", checkpoint)}`,
  "role.unreadable": () => "its verdict was unreadable, twice",
  "remark.assistant-disagreed": ({ opinion }: { opinion: string }) =>
    `The assistant disagreed with the judge, who then refused the work (${opinion})`,
  "remark.no-summary": ({ problem }: { problem: string }) =>
    `The assistant failed, so the run went on without a summary (${problem})`,
  "remark.no-second-opinion": ({ problem }: { problem: string }) =>
    `The assistant failed, so the run went on without a second opinion (${problem})`,
  "remark.edits-while-reading": (
    { role, files, base, tree }: { role: string; files: string[]; base: string; tree: string },
    say,
  ) =>
    `${say.list(files)} changed while the ${role} was reading. LongRun takes the changes for yours, and keeps them. To see them, type: git diff ${base} ${tree}`,
  "remark.tasks-not-taken": ({ file, titles }: { file: string; titles: string[] }, say) =>
    `${file} keeps gaining tasks, so these were not run: ${say.list(titles, 10)}. To do them, start a new run on that file.`,
  "remark.task-file-unreadable": ({ problem }: { problem: Words }, say) =>
    `The task file can no longer be read, so tasks that were added to it were not run: ${say.text(problem)}`,
  "remark.ticked": ({ name, boxes }: { name: string; boxes: string[] }, say) =>
    `Ticked in ${name} during the run, which is no evidence: ${say.list(boxes, 200)}`,
  "remark.unticked": ({ name, boxes }: { name: string; boxes: string[] }, say) =>
    `Taken off ${name} or made advisory, and never ticked: ${say.list(boxes, 200)}`,
  "remark.edits-undone": (
    { files, commit, checkpoint }: { files: string[]; commit: string; checkpoint: string },
    say,
  ) =>
    `A worker undid your uncommitted edits to ${say.list(files, 5)}. Checkpoint ${checkpoint} has them. To see the first, type: git show ${quoted(`${commit}:code/${files[0]}`)}`,
  "task.reopened": ({ task, why }: { task: string; why: Words | string }, say) => `Reopened ${task}: ${say.text(why)}`,
  "task.warning": ({ finding }: { finding: Words | string }, say) => `Warning: ${say.text(finding)}`,
  "task.not-ready": ({ task, waitsFor }: { task: string; waitsFor: string[] }, say) =>
    `Task ${task} depends on ${say.list(waitsFor)}. Finish that first: ${say.command("task", "done", waitsFor[0]!)}`,
  "task.awaits": ({ role }: { role: string }) => `its checks pass, but the ${role} is not available`,
  "task.is-blocked": ({ why }: { why: Words | string }, say) => `it is blocked: ${say.text(why)}`,
  "task.in-session": ({ task }: { task: string }, say) =>
    `A worker is at task ${task} now. Wait for it, or first type: ${say.command("stop")}`,
  "task.nothing-to-approve": ({ task }: { task: string }, say) =>
    `No worker has been at task ${task}, so there is no work to approve. If you did it yourself, type: ${say.command("task", "done", task)}`,
  "task.approval-waits": () => "your approval is recorded, and the supervisor will check the work when it is free",
  "task.reject-needs-reason": ({ task }: { task: string }, say) =>
    `Say what is wrong, so that the next worker knows: ${say.command("task", "reject", task, "WHAT IS WRONG")}`,
  "task.nothing-to-reject": ({ task }: { task: string }, say) =>
    `Task ${task} has no work yet, so there is nothing to reject. To guide it, type: ${say.command("steer", "--task", task, "YOUR WORDS")}`,
  "task.rejection-waits": () => "The supervisor will take its changes out when it is free.",
  "task.nothing-to-change": ({ task }: { task: string }, say) =>
    `Say what to change. For example: ${say.command("task", "edit", task, "--check", "npm test")}`,
  "task.code-stays": ({ task }: { task: string }, say) =>
    `Task ${task} was done, so its code stays in your files. To read it, type: ${say.command("diff", task)}`,
  "task.block-needs-question": ({ task }: { task: string }, say) =>
    `Say what blocks it. For example: ${say.command("task", "block", task, "Which database?")}`,
  "task.already-done": ({ task }: { task: string }, say) =>
    `Task ${task} is done. To have it done again, type: ${say.command("task", "reject", task, "WHAT IS WRONG")}`,
  "task.needs-title": () => 'A task needs a title, such as "Add the articles API".',
  "task.unknown": ({ name, ids }: { name: string; ids: string[] }, say) =>
    `No task is called ${JSON.stringify(name)}. ${ids.length > 0 ? `Name one of: ${say.list(ids, 20)}` : "The run has no tasks."}`,
  "task.ambiguous": ({ name, ids }: { name: string; ids: string[] }, say) =>
    `${JSON.stringify(name)} fits several tasks. Name one of: ${say.list(ids, 20)}`,
  "plan.how-to-edit": () =>
    "These are the open tasks, in order. Change, add, move or delete them, then save.\nA task has an id and a title, and may have details, criteria, checks, dependsOn, mayEdit and optional.",
  "plan.emptied": () =>
    'The plan has no list called "tasks", so nothing was changed. To drop every open task, write: tasks: []',
} satisfies Lines;
