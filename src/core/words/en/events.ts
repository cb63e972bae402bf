import { counted, type Lines } from "../speaker.js";

export const events = {
  "event.red-at-start": ({ failures }: { failures: string }) => `Red from the start: ${failures}`,
  "event.planned": ({ tasks }: { tasks: string[] }, say) =>
    `Planned ${counted(tasks.length, "task")}: ${say.list(tasks, 8)}`,
  "event.added": ({ tasks }: { tasks: string[] }, say) =>
    `Added ${counted(tasks.length, "task")}: ${say.list(tasks, 8)}`,
  "event.plan-refused": ({ why }: { why: string }) => `Plan refused: ${why}`,
  "event.score": ({ score }: { score: number }) => `judge ${score}/10`,
  "event.rejected": ({ task, why }: { task: string; why: string }) => `${task} rejected: ${why}`,
  "event.refused": ({ task, why }: { task: string; why: string }) => `${task} refused: ${why}`,
  "event.blocked": ({ task, why }: { task: string; why: string }) => `${task} blocked: ${why}`,
  "event.reopened": ({ task, why }: { task: string; why: string }) => `${task} reopened: ${why}`,
  "event.verification": ({ result }: { result: string }) => `Verification: ${result}`,
  "event.checks-pass": ({ passed, total }: { passed: number; total: number }) => `${passed} of ${total} checks pass`,
  "event.approved": () => "The final judge approved",
  "event.not-approved": ({ issues }: { issues: string }) => `The final judge did not approve: ${issues}`,
  "event.switched": ({ agent, why }: { agent: string; why: string }) => `Switched to ${agent}: ${why}`,
  "event.drift": ({ findings }: { findings: string }) => `Drift: ${findings}`,
  "event.resumed": () => "Resumed",
  "event.steered": ({ task, text }: { task?: string; text: string }) => `Steered${task ? ` ${task}` : ""}: ${text}`,
  "event.waiting": ({ until, why }: { until: string; why: string }) => `Waiting until ${until}: ${why}`,
  "event.took-up": ({ name }: { name: string }) => `Took up ${name}`,
  "event.goes-on": ({ task, why }: { task: string; why: string }) => `${task} goes on: ${why}`,
  "event.goes-on.partial": () => "it is partly done",
  "event.goes-on.interrupted": () => "its session was cut short",
  "event.goes-on.limited": () => "its agent reached a usage limit",
  "event.goes-on.recheck": () => "its checks do not pass yet",
  "event.goes-on.conflict": () => "its work conflicts with another task's, and is redone on top of that",
  "event.goes-on.progress": () => "fewer tests fail",
  "event.session-started": ({ role, agent, task }: { role: string; agent: string; task?: string }) =>
    `The ${role} (${agent}) started${task ? ` on ${task}` : ""}`,
  "event.placed": ({ task, place }: { task: string; place: string }) => `${task} is ${place}`,
  "event.session.failed": ({ role, kind, why }: { role: string; kind: string; why: string }) =>
    `The ${role} failed (${kind}): ${why}`,
  "event.session.finished": ({ role }: { role: string }) => `The ${role} finished`,
  "event.session.stopped": ({ role }: { role: string }) => `The ${role} was stopped`,
  "event.session.idle": ({ role }: { role: string }) => `The ${role} went silent for too long`,
  "event.session.timed-out": ({ role }: { role: string }) => `The ${role} timed out`,
  "event.noted": ({ kind, text }: { kind: string; label: string; text: string }) => `Noted (${kind}): ${text}`,
  "event.saved": ({ id, message }: { id: string; message: string }) => `Saved ${id}: ${message}`,
  "drift.unsure": ({ quote }: { quote: string }) => `Unsure of the past: "${quote}" Read the decisions instead.`,
  "drift.decided": ({ quote, id, text }: { quote: string; id: string; text: string }) =>
    `"${quote}" is already decided: ${text} (${id})`,
} satisfies Lines;
