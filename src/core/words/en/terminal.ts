import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

export const terminal = {
  "state.pending": () => "pending",
  "state.active": () => "active",
  "state.done": () => "done",
  "state.blocked": () => "blocked",
  "evidence.verified": () => "verified",
  "evidence.tested": () => "tested",
  "evidence.judged": () => "judged",
  "evidence.unverified": () => "unverified",
  "evidence.imported": () => "imported",
  "field.state": () => "State",
  "field.headings": () => "Under",
  "field.details": () => "Details",
  "field.criteria": () => "Criteria",
  "field.checks": () => "Checks",
  "field.mayEdit": () => "Tests that it may change",
  "field.images": () => "Pictures",
  "field.question": () => "Why it is blocked",
  "field.steering": () => "Your words",
  "field.refusal": () => "Last refusal",
  "field.summary": () => "What its worker says",
  "field.proof": () => "Proof",
  "field.changedTests": () => "Old tests that it changes",
  "field.verdict": () => "Judge",
  "field.files": () => "Files",
  "field.commit": () => "Commit",
  "task.check-is": ({ command }: { command: string }) => `check: ${command}`,
  "task.after": ({ tasks }: { tasks: string[] }, say) => `after ${say.list(tasks, 5)}`,
  "task.optional": ({ because }: { because?: string }) => `optional${because ? `: ${because}` : ""}`,
  "task.added": ({ name }: { name: string }) => `Added ${name}`,
  "task.edited": ({ name }: { name: string }) => `Edited ${name}`,
  "task.dropped": ({ name }: { name: string }) => `Dropped ${name}`,
  "task.rejected": ({ name }: { name: string }) => `Rejected ${name}`,
  "task.started": ({ name, task }: { name: string; task: string }, say) =>
    `Started ${name}\nNext: do it, then ${say.command("task", "done", task)}`,
  "task.blocked": ({ name, task }: { name: string; task: string }, say) =>
    `Blocked ${name}\nNext: ${say.command("steer", "--task", task, "THE ANSWER")}`,
  "task.green-already": () => "Its checks pass already, so they will not prove it.",
  "task.not-accepted": ({ task, why }: { task: string; why: Words }, say) =>
    `${task} is not accepted: ${say.text(why)}`,
  "task.question-twice": () => "The question is given twice, as text and with --reason. Leave one out.",
  "task.edit-one-or-all": (_: void, say) =>
    `Name one task and what to change, or give --all alone. For example: ${say.command("task", "edit", "t1", "--check", "npm test")}`,
  "next.is": ({ step }: { step: string }) => `Next: ${step}`,
  "next.task": ({ name, task }: { name: string; task: string }, say) =>
    `${name}, then ${say.command("task", "done", task)}`,
  "next.finalize": (_: void, say) => `no task is ready. To end the run, type: ${say.command("finalize")}`,
  "next.try-again": ({ task }: { task: string }, say) => `put that right, then ${say.command("task", "done", task)}`,
  "next.unblock": ({ task }: { task: string }, say) =>
    `the task is blocked, and only the user can give it more tries: ${say.command("steer", "--task", task, "WHAT TO DO")}`,
  "next.approve-or-unblock": ({ task }: { task: string }, say) =>
    `the task is blocked, and the user decides: ${say.command("task", "approve", task)}, or ${say.command("steer", "--task", task, "WHAT TO DO")}`,
  "next.approval-failed": ({ task }: { task: string }, say) =>
    `an approval never overrides a red check. Put that right, or type: ${say.command("steer", "--task", task, "WHAT TO DO")}`,
  "plan.assumptions": () => "The planner assumes:",
  "plan.questions": () => "The planner asks:",
  "plan.field-of": ({ task, field }: { task: string; field: string }) => `${task}, ${field}:`,
  "plan.unchanged": () => "The plan is unchanged.",
  "plan.editor-failed": ({ editor }: { editor: string }) =>
    `The editor "${editor}" failed, so the plan is unchanged. Set EDITOR to one that works.`,
  "plan.edit-kept": ({ problem, file }: { problem: Words; file: string }, say) =>
    `${say.text(problem)} Your edit is kept in ${file}. To go on with it, type: ${say.command("task", "edit", "--all")} (to start over, first delete that file)`,
  "plan.ask": () => "Go, edit, re-plan or stop? [g/e/r/s]",
  "plan.ask-what": () => "What should change?",
  "plan.how-to-change": (_: void, say) =>
    `To change the plan, type \`${say.command("task", "edit", "--all")}\`, or \`${say.command("steer", "WHAT TO CHANGE")}\` for the planner.`,
  "plan.requested": () => "The run is at work. The planner will look at the plan again before the next worker starts.",
} satisfies Lines;
