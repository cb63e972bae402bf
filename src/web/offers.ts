import { planText } from "../commands/tasks/edit-plan.js";
import { openTasks } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { english } from "../core/words/index.js";
import { shortDigest } from "../system/digest.js";
import { type Budget, budgetsOf, needsOf } from "../views/report/needs.js";

const ON_THE_RUN = ["steer", "stop", "resume", "raise", "approve-plan", "edit-plan", "apply"] as const;
export const ACTIONS = [...ON_THE_RUN, "answer", "approve", "reject"] as const;
export type Action = (typeof ACTIONS)[number];

/**
 * Something that the page shows a form for. `revision` names the situation in which it is shown, and changes when it
 * is done. So a second click, or one in a tab that is behind, matches no offer any more.
 */
export interface Offer {
  action: Action;
  task?: string;
  revision: string;
  /** What its text box starts with. */
  text?: string;
  budgets?: Budget[];
}

export function offersOf(state: RunState): Offer[] {
  const needs = needsOf(state, english);
  const isRunning = state.state === "running";
  const plan = !isRunning && openTasks(state).length > 0 && planText(state);
  const revision = shortDigest(JSON.stringify([state.reason?.code, state.usage.sessions, state.options, plan]));
  const decisions = needs.flatMap(({ kind, task }): Offer | [] => {
    if (task !== undefined || kind === "then-resume") return [];
    return { action: kind, revision, ...(kind === "raise" && { budgets: budgetsOf(state) }) };
  });
  const onTasks = state.tasks.flatMap((task) => {
    const kind = needs.find((need) => need.task === task.id)?.kind;
    const actions: Action[] = kind === "approve" ? ["approve", "answer"] : kind ? ["answer"] : [];
    if (task.state === "done" || kind === "approve") actions.push("reject");
    const told = state.steering.filter((said) => said.task === task.id).length;
    return actions.map((action) => ({
      action,
      task: task.id,
      revision: `${task.attempts} ${task.reopenings} ${told}`,
    }));
  });
  return [
    ...decisions,
    ...onTasks,
    { action: "steer", revision: "" },
    ...(isRunning ? [{ action: "stop", revision: "" } as const] : []),
    ...(plan ? [{ action: "edit-plan", revision: shortDigest(plan), text: plan } as const] : []),
  ];
}
