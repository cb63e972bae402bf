import { addSpend, unmeasured } from "./budget.js";
import type { SessionEvent, Who } from "./events.js";
import { saidOf } from "./failure-fix.js";
import { isProviderFailure, namedJudge, withHold } from "./limits.js";
import type { AgentFailure, Ending } from "./session.js";
import type { Remark, RunState } from "./state.js";
import { withTask } from "./task-rules.js";
import { oneLine } from "./text.js";
import { type Words, words } from "./words/index.js";

type Ended = Extract<SessionEvent, { type: "session.ended" }>;

/** How a worker's session ended, and the failure that is its agent's own if the session also changed no file. */
export interface WorkerEnding {
  ending: Ending;
  ifUnchanged?: AgentFailure;
}

/** The ending to record and to decide by. An agent that never got to the work has not failed the task. */
export function endingOf(state: RunState, { agent }: Who, worker: WorkerEnding, hasChanged: boolean): Ending {
  const failure = worker.ifUnchanged;
  if (!failure || hasChanged) return worker.ending;
  if (isProviderFailure(failure)) return { kind: "failed", failure };
  const before = state.recoveryState.holds.findLast((hold) => hold.agent === agent)?.failure.inARow ?? 0;
  return { kind: "failed", failure: { ...failure, inARow: before + 1 } };
}

/** Tells the user what the agent's own permissions refused, which a failing check would not show. */
export function denialRemarks(denied: string[], task: string): Remark[] {
  return denied
    .slice(0, 1)
    .map((call) => ({ kind: "notice", task, ...words("agents.denied", { call: oneLine(call, 300) }) }));
}

/** What the end of a session costs, and whom its failure holds. */
export function ended(state: RunState, event: Ended, at: string): RunState {
  const { role, agent, model, spend, timeMs } = event;
  const failure = holdingFailure(state, event);
  const paid = withTask({ ...state, usage: addSpend(state.usage, spend) }, event.task ?? "", (task) => ({
    usage: { ...addSpend(task.usage, spend), timeMs: task.usage.timeMs + timeMs },
    iterations: failure && role === "worker" ? Math.max(0, task.iterations - 1) : task.iterations,
  }));
  if (failure?.worker) return paid;
  if (failure) return withHold(paid, { agent, model }, failure, Date.parse(at));
  if (event.ending.kind === "stopped") return paid;
  const planning =
    role === "planner" && event.ending.kind !== "finished"
      ? { ...state.planning, rejections: state.planning.rejections + 1, problem: problemOf(event.ending).message }
      : state.planning;
  const holds = paid.recoveryState.holds.filter((hold) => hold.agent !== agent || !hold.failure.inARow);
  const served = {
    ...paid,
    planning,
    recoveryState: { ...paid.recoveryState, holds, failures: 0, failingSince: null },
  };
  const silence = event.ending.kind === "finished" ? unmeasured(state, spend) : undefined;
  return silence ? withHold(served, { agent, model }, silence, Date.parse(at)) : served;
}

export function problemOf(ending: Ending): Words {
  return ending.kind === "failed" ? saidOf(ending.failure) : words("failure.too-slow");
}

/** A worker uses up retries, and so does the planner of a run. A named judge has none, so any failure holds it. */
function holdingFailure(state: RunState, { role, ending }: Ended): AgentFailure | undefined {
  if (ending.kind === "failed" && isProviderFailure(ending.failure)) return ending.failure;
  const hasRetries = role === "worker" || (role === "planner" && !state.pullRequest);
  // The default judge is the worker's agent, which must stay free to work.
  const isOptional = role === "assistant" || (role === "judge" && !namedJudge(state.options));
  if (hasRetries || isOptional || ending.kind === "finished" || ending.kind === "stopped") return undefined;
  return ending.kind === "failed" ? ending.failure : { class: "unknown", ...problemOf(ending) };
}
