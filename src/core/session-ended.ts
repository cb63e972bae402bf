import { addSpend, unmeasured } from "./budget.js";
import type { SessionEvent } from "./events.js";
import { isProviderFailure, withHold } from "./limits.js";
import type { AgentFailure, Ending } from "./session.js";
import type { RunState } from "./state.js";
import { withTask } from "./task-rules.js";
import { oneLine } from "./text.js";

type Ended = Extract<SessionEvent, { type: "session.ended" }>;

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
      ? { done: false, rejections: state.planning.rejections + 1, problem: problemOf(event.ending) }
      : state.planning;
  const served = { ...paid, planning, recoveryState: { ...paid.recoveryState, failures: 0, failingSince: null } };
  const silence = event.ending.kind === "finished" ? unmeasured(state, spend) : undefined;
  return silence ? withHold(served, { agent, model }, silence, Date.parse(at)) : served;
}

export function problemOf(ending: Ending): string {
  return ending.kind === "failed" ? oneLine(ending.failure.message, 300) : "it did not answer in time";
}

/** A worker uses up retries, and so does the planner of a run. A judge has none, so any failure holds it. */
function holdingFailure(state: RunState, { role, ending }: Ended): AgentFailure | undefined {
  if (ending.kind === "failed" && isProviderFailure(ending.failure)) return ending.failure;
  const hasRetries = role === "worker" || (role === "planner" && !state.planning.done && !state.pullRequest);
  if (hasRetries || role === "assistant" || ending.kind === "finished" || ending.kind === "stopped") return undefined;
  return ending.kind === "failed" ? ending.failure : { class: "unknown", message: problemOf(ending) };
}
