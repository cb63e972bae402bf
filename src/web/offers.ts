import type { RunState } from "../core/state.js";
import { english } from "../core/words/index.js";
import { type Budget, budgetsOf, needsOf } from "../views/report/needs.js";

export const ACTIONS = ["answer", "steer", "stop", "resume", "approve-plan", "raise", "apply"] as const;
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
  // A run that is not running changes only when someone acts on it.
  const revision = String(state.journal.entries);
  const decisions = needsOf(state, english).flatMap(({ kind, task }): Offer[] => {
    if (task === undefined) return [{ action: kind as Action, revision, budgets: budgetsOf(state) }];
    const asked = state.steering.filter((said) => said.task === task).length;
    return [{ action: "answer", task, revision: `${state.tasks.find(({ id }) => id === task)!.attempts} ${asked}` }];
  });
  return [
    ...decisions,
    { action: "steer", revision: "" },
    ...(state.state === "running" ? [{ action: "stop", revision: "" } as const] : []),
  ];
}
