import { withFullStop } from "../../text.js";
import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

export const runs = {
  "run.stopped": (_: void, say) => `The run was stopped. To go on, type: ${say.command("resume")}`,
  "run.answered": ({ task }: { task: string }, say) =>
    `Task ${task} is no longer blocked. To go on, type: ${say.command("resume")}`,
  "run.reopened": (_: void, say) => `The run has more to do again. To go on, type: ${say.command("resume")}`,
  "run.rewound": ({ checkpoint }: { checkpoint: string }, say) =>
    `The run went back to checkpoint ${checkpoint}. To go on, type: ${say.command("resume")}`,
  "run.plan-approval": (_: void, say) =>
    `The plan waits for your approval. To approve it, type: ${say.command("resume")}`,
  "run.no-plan": ({ problem }: { problem: string }, say) =>
    `The planner gave no usable plan: ${problem} Try again with: ${say.command("resume")}`,
  "run.checkpoint": (_: void, say) => `A task is done. To do the next one, type: ${say.command("resume")}`,
  "run.next-beat": () => "the next run of the checks",
  "run.task-blocked": ({ task, question, others }: { task: string; question: Words | string; others: string[] }, say) =>
    `Task ${task} is blocked: ${withFullStop(say.text(question))}${others.length > 0 ? ` Also blocked: ${say.list(others)}.` : ""} Answer with \`${say.command("steer", "--task", task, "YOUR ANSWER")}\`, then type: ${say.command("resume")}`,
  "run.task-to-approve": (
    { task, question, others }: { task: string; question: Words | string; others: string[] },
    say,
  ) =>
    `Task ${task} is blocked: ${withFullStop(say.text(question))}${others.length > 0 ? ` Also blocked: ${say.list(others)}.` : ""} Read the work with \`${say.command("diff", task)}\`. Take it as it is with \`${say.command("task", "approve", task)}\`, or answer with \`${say.command("steer", "--task", task, "YOUR ANSWER")}\`. Then type: ${say.command("resume")}`,
  "run.deadline": ({ tasks }: { tasks: string[] }, say) =>
    `The deadline came, and some tasks are not done (${say.list(tasks)}). To go on, type: ${say.command("resume", "--until", "1h")}`,
  "run.no-repair": ({ failure, most }: { failure: Words; most: number }, say) =>
    `${say.text(failure)}, and no repair task is left (--max-retries ${most}). To allow more, type: ${say.command("resume")}`,
  "run.not-approved": ({ issues }: { issues: string }) => `The final judge did not approve (${issues})`,
  "run.unplanned": () => "The work is not planned yet",
  "run.tasks-open": ({ tasks }: { tasks: string[] }, say) => `Some tasks are not done: ${say.list(tasks, 10)}`,
  "run.task-awaits": ({ task, role, problem }: { task: string; role: string; problem: Words }, say) =>
    `Task ${task} has passed its checks, but the ${role} did not answer (${say.text(problem)}). To ask again, type: ${say.command("resume")}`,
  "run.awaits-final-judge": ({ problem }: { problem: Words }, say) =>
    `The work has passed its checks, but the final judge did not answer (${say.text(problem)}). To ask again, type: ${say.command("resume")}`,
  "run.commit-refused": ({ task, why, detail }: { task: string; why: Words; detail: string }, say) =>
    `The work of task ${task} could not be committed: ${say.text(why)} (${detail}). Put that right, then type: ${say.command("resume")}`,
  "run.by-hand": (_: void, say) =>
    `The run is carried on by hand. To hand it to the supervisor, type: ${say.command("resume")}`,
  "run.terminated": (_: void, say) => `The system ended the run with SIGTERM. To go on, type: ${say.command("resume")}`,
  "run.go-on": (_: void, say) => `To go on, type: ${say.command("resume")}`,
  "run.where-to-work": ({ dir }: { dir: string }) =>
    `Edit the run's files in ${dir}, and call longrun from your own folder.`,
  "run.archived": ({ run }: { run: string }) => `Run ${run} is archived, and can only be read. Start a new one.`,
  "run.branch-switched": ({ from, to }: { from: string | null; to: string | null }, say) =>
    to
      ? `The branch changed from ${from ?? "none"} to ${to} during the run. Switch back, or stay, and then type: ${say.command("resume")}`
      : `Git left the branch ${from} during the run, as it does in a rebase. Finish the rebase or switch back, and then type: ${say.command("resume")}`,
  "run.disk": ({ cause }: { cause: string }, say) =>
    `The disk is full or cannot be written (${cause}). Make room or give access, then type: ${say.command("resume")}`,
  "run.fault": ({ cause }: { cause: string }, say) =>
    `LongRun failed: ${cause}. Nothing is lost. To try again, type: ${say.command("resume")}`,
  "run.setup-failed": ({ output }: { output: string }, say) =>
    `--setup failed: ${output} To correct it, type: ${say.command("resume", "--setup", "CMD")}`,
  "run.blocked-needs-reason": (_: void, say) =>
    `A blocked run needs a reason, and cannot be forced. For example: ${say.command("finalize", "--status", "blocked", "--reason", "No API key")}`,
  "run.option-is-fixed": ({ flag }: { flag: string }) =>
    `${flag} cannot be changed once a run has begun. Start a new run with it.`,
  "run.just-changed": () => "Someone else has just stopped or ended it.",
  "steer.empty": (_: void, say) => `There is nothing to say. For example: ${say.command("steer", "Keep the old API")}`,
  "steer.carried": ({ task }: { task?: string }) => `Every later brief${task ? ` of ${task}` : ""} will carry this.`,
  "steer.follow-up": () => "The run was complete, so this is a follow-up.",
  "steer.planner-hears": () => "The planner reads it before the next worker starts.",
  "steer.unblocked": () => "The task is unblocked.",
  "steer.task-is-done": ({ task }: { task: string }, say) =>
    `The task is done, so this counts only if it reopens. To reopen it, type: ${say.command("task", "reject", task, "WHAT IS WRONG")}`,
  "steer.restarted": ({ tasks }: { tasks: string[] }, say) => `The attempt at ${say.list(tasks)} starts afresh.`,
  "steer.none-running": () => "No attempt is running.",
  "diff.archived": ({ run, dir }: { run: string; dir: string }) =>
    `Run ${run} was archived, and git has cleared its code away. Its account is in ${dir}`,
  "diff.not-here": ({ run, dir }: { run: string; dir: string }) =>
    `Run ${run} has no code in this clone. Its account is in ${dir}`,
} satisfies Lines;
