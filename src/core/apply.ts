import { runningSince } from "./budget.js";
import type { RunEvent } from "./events.js";
import { applyToPlan } from "./plan-rules.js";
import { applyToRecords } from "./records.js";
import { applyToRun } from "./run-rules.js";
import { applyToSessions } from "./session-rules.js";
import type { RunState } from "./state.js";
import { applyToTasks } from "./task-rules.js";
import { withReleasedFields } from "./upgrade.js";

/** The state after an event. Nothing else changes a state. */
export function apply(before: RunState, event: RunEvent, at: string): RunState {
  const routed = route(before, event, at);
  const state = routed.tasks === before.tasks ? routed : withReleasedFields(routed);
  // The time before a resume was spent with no supervisor, even if a dead one left the state at "running".
  const elapsedMs = event.type === "run.resumed" ? 0 : runningSince(before, Date.parse(at));
  const ids = (wanted: string): string[] => state.tasks.filter((task) => task.state === wanted).map(({ id }) => id);
  return {
    ...state,
    updatedAt: at,
    usage: { ...state.usage, timeMs: state.usage.timeMs + elapsedMs },
    ...(state.tasks !== before.tasks && { completedWorkstreams: ids("done"), activeWorkstreams: ids("active") }),
  };
}

function route(state: RunState, event: RunEvent, at: string): RunState {
  if (isAbout(event, "run")) return applyToRun(state, event, at);
  if (isAbout(event, "plan")) return applyToPlan(state, event, at);
  if (isAbout(event, "task", "tasks")) return applyToTasks(state, event, at);
  if (isAbout(event, "session", "model", "models")) return applyToSessions(state, event, at);
  return applyToRecords(state, event, at);
}

function isAbout<Subject extends string>(
  event: RunEvent,
  ...subjects: Subject[]
): event is Extract<RunEvent, { type: `${Subject}.${string}` }> {
  return subjects.some((subject) => event.type.startsWith(`${subject}.`));
}
