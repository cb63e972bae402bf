import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

type Agent = { agent: string };

/** What LongRun says of a failed session. The agent's own words are passed on as they are. */
export const agentFailures = {
  "failure.of": ({ agent, why, fix }: Agent & { why: Words; fix?: Words }, say) =>
    `${agent}: ${say.text(why)}${fix ? ` (${say.text(fix)})` : ""}`,
  "failure.several": ({ failures }: { failures: Words[] }, say) =>
    failures.map(say.text).join("; ") || "No agent is installed",
  "failure.on-worker": ({ worker, why }: { worker: string; why: Words }, say) => `on ${worker}: ${say.text(why)}`,
  "failure.not-installed": ({ agent }: Agent) => `The agent ${agent} is not installed.`,
  "failure.not-started": ({ command }: { command: string }) => `${command} could not be started.`,
  "failure.exited": ({ exitCode }: { exitCode: number | null }) =>
    `The agent ${exitCode === null ? "was killed" : `exited with code ${exitCode}`} and gave no reason.`,
  "failure.no-reason": ({ agent }: Agent) => `${agent} failed and gave no reason.`,
  "failure.interrupted": ({ agent }: Agent) => `${agent} was interrupted before it finished.`,
  "failure.silent": () => "The agent ended without a word.",
  "failure.too-slow": () => "it did not answer in time",
  "failure.empty-reply": () => "its reply was empty",
  "failure.ended-early": ({ reason }: { reason?: string }) => `The agent ended its turn early: ${reason}.`,
  "failure.cut-off": ({ reason }: { reason: string }) => `The service cut its answer off: ${reason}.`,
  "failure.stream-ended": () => "The stream ended before the answer did.",
  "failure.no-key": ({ variable }: { variable: string }) => `${variable} is not set.`,
  "failure.no-image": ({ path }: { path: string }) => `The image ${path} is not there.`,
  "failure.blind": ({ agent }: Agent) => `The agent ${agent} cannot see images. Name another with --assistant.`,
  "failure.needs-approval": ({ call }: { call: string }) =>
    `It was refused ${call}, because a policy makes it ask for approval.`,
  "failure.out-of-time": () => "The run's time is used up.",
  "failure.out-of-credits": () => "The run's AI credits are spent.",
  "failure.unmeasured": () => "It did not report what it spent.",

  "switch.first-is-free": () => "it comes first, and is free",
  "switch.options-changed": () => "the options changed",
  "switch.escalated": () => "the first agent failed this task",
} satisfies Lines;
