import { recentActivity } from "../store/live-output.js";
import type { Run } from "../store/run.js";
import { plainLine } from "./plain.js";

/** For each task with a session in flight, the last tool call of that session, as one safe line. */
export function currentActions({ state, folder }: Pick<Run, "state" | "folder">): Map<string, string> {
  const actions = new Map<string, string>();
  for (const { id, session } of state.tasks) {
    const steps = session ? recentActivity(folder, { role: "worker", task: id }, session.startedAt) : [];
    const call = steps.findLast((step) => step.type === "tool");
    if (call) actions.set(id, plainLine(`${call.name} ${call.detail}`, 200));
  }
  return actions;
}
