import { withFullStop } from "../../text.js";
import { formatDuration } from "../../time.js";
import type { Words } from "../schema.js";
import { counted, type Lines } from "../speaker.js";

export const status = {
  "spent.span": ({ ms }: { ms: number }) =>
    formatDuration(ms).replace(/[a-z]+/g, (unit) => ` ${unit === "m" ? "min" : unit}`),
  "spent.sessions": ({ amount }: { amount: string }) => `${amount} ${amount === "1" ? "session" : "sessions"}`,
  "spent.credits": ({ amount }: { amount: string }) => `${amount} ${amount === "1" ? "credit" : "credits"}`,
  "spent.tokens": ({ amount }: { amount: string }) => `${amount} tokens`,
  "spent.in": ({ sessions, time }: { sessions: string; time: string }) => `${sessions} in ${time}`,
  "spent.limit": ({ spent, limit }: { spent: string; limit: string }) => `${spent} (limit ${limit})`,
  "spent.unknown.costUsd": () => "no cost reported so far",
  "spent.unknown.credits": () => "no credits reported so far",
  "spent.unknown.tokens": () => "no tokens reported so far",
  "spent.no-cost": () => "this agent reports no cost",
  "spent.model": ({ model }: { model: string }) => `model: ${model}`,
  "status.row": ({ label, text }: { label: string; text: string }) => `${`${label}:`.padEnd(11)}${text}`,
  "status.row.evidence": () => "Evidence",
  "status.row.active": () => "Active",
  "status.row.fleet": () => "Fleet",
  "status.row.waiting": () => "Waiting",
  "status.row.reason": () => "Reason",
  "status.row.blocked": () => "Blocked",
  "status.row.related": () => "Related",
  "status.row.spent": () => "Spent",
  "status.row.aside": () => "Set aside",
  "status.row.note": () => "Note",
  "status.row.pr": () => "PR",
  "status.row.next": () => "Next",
  "status.row.archived": () => "Archived",
  "status.no-tasks": () => "no tasks",
  "status.count-of": ({ count, what }: { count: number; what: string }) => `${count} ${what}`,
  "status.unread": ({ tasks }: { tasks: string[] }, say) =>
    `${say.list(tasks)} ${tasks.length === 1 ? "is unverified and needs" : "are unverified and need"} reading`,
  "status.no-test-reached": ({ name, why }: { name: string; why: string }) =>
    `\`${name}\` fails before it reaches a test${why ? ` (${why})` : ""}`,
  "status.final-not-run": () => "the final checks were not run",
  "status.final": ({ passed, total }: { passed: number; total: number }) => `final checks: ${passed} of ${total} pass`,
  "status.no-check": () => "there was no check to run",
  "status.being-checked": () => "being checked",
  "status.attempt": ({ attempt }: { attempt: number }) => `attempt ${attempt}`,
  "status.in-queue": () => "on the queue",
  "status.until": ({ time, left }: { time: string; left?: string }) => `until ${time}${left ? ` (in ${left})` : ""}`,
  "status.task-blocked": ({ task, question }: { task: string; question: string }) =>
    `Task ${task} is blocked: ${withFullStop(question)}`,
  "status.related": ({ id, text }: { id: string; text: string }) => `note ${id} may help you answer: ${text}`,
  "status.optional": ({ count }: { count: number }, say) =>
    `${counted(count, "optional task")} (${say.command("task", "list")})`,
  "status.as-before": ({ failure }: { failure: Words }, say) => `${say.text(failure)}, as before the run`,
  "status.flaky": ({ name }: { name: string }) => `\`${name}\` is flaky`,
  "status.in-review": ({ round, step }: { round: number; step: string }) => `in review, round ${round} (${step})`,
  "status.restored": () => "status.json had been changed or removed. LongRun's last good copy is back.",
  "status.died": (_: void, say) => `The supervisor died. Nothing is lost; continue with: ${say.command("resume")}`,
  "advice.watch": (_: void, say) =>
    `watch with \`${say.command("status", "--watch")}\`, or stop with \`${say.command("stop")}\``,
  "advice.apply": (_: void, say) => `bring the work in with \`${say.command("apply")}\``,
  "advice.diff": ({ task }: { task?: string }, say) =>
    `review with \`${say.command("diff", ...(task ? [task] : []))}\``,
  "advice.read": ({ files, sources, run }: { files: string[]; sources?: string; run: string }, say) =>
    `read ${say.list(files)}${sources ? `, and its sources in ${sources} (in the folder of run ${run})` : ""}`,
  "advice.report": (_: void, say) => `\`${say.command("report")}\` has the evidence`,
  "advice.approve": ({ task }: { task: string }, say) =>
    `${say.command("diff", task)}, then ${say.command("task", "approve", task)} or ${say.command("steer", "--task", task, "YOUR ANSWER")}, then ${say.command("resume")}`,
  "advice.answer": ({ task }: { task: string }, say) =>
    `${say.command("steer", "--task", task, "YOUR ANSWER")}, then ${say.command("resume")}`,
  "advice.add-task": (_: void, say) => `${say.command("task", "add", "THE TITLE")}, or ${say.command("resume")}`,
  "live.wait": () => "Wait",
  "live.left": ({ left, until }: { left: string; until: string }) => `${left} left, until ${until}`,
  "live.passes": ({ name }: { name: string }) => `\`${name}\` passes`,
  "live.all-pass": ({ count }: { count: number }) => `all ${count} checks pass`,
  "live.reading": ({ role }: { role: string }) => `The ${role} is reading`,
} satisfies Lines;
