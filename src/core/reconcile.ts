import { failureOf } from "./acceptance.js";
import type { CheckResult } from "./check.js";
import { reopening } from "./decision.js";
import type { RunEvent } from "./events.js";
import type { Harm } from "./facts.js";
import { ownChecks, resultOf } from "./queries.js";
import type { RunState } from "./state.js";
import type { Task } from "./task.js";
import { type Words, words } from "./words/index.js";

// When edits that are no worker's reopen a task that is done.

export type Reopening = Extract<RunEvent, { type: "task.reopened" }> & { said: Words };

/** `touched` checks only tasks whose files were edited, `all` every one if anything was, `always` every one regardless. */
export type Scope = "touched" | "all" | "always";

/** `onlyDeletes`: all that is undone is files which the task had added. */
export type HarmByUser = Harm & { onlyDeletes: boolean };

export function suspectsAfter(state: RunState, scope: Scope, hasMoved: boolean, harm: HarmByUser[]): Task[] {
  const touched = new Set(harm.map(({ task }) => task));
  const isSuspect = ({ id }: Task): boolean => scope === "always" || (scope === "all" ? hasMoved : touched.has(id));
  return state.tasks.filter((task) => task.state === "done" && isSuspect(task));
}

/** A done task reopens if its changes are gone, or its check fails. */
export function reopeningsOf(suspects: Task[], results: CheckResult[], harm: HarmByUser[]): Reopening[] {
  const harmTo = new Map(harm.map((one) => [one.task, one]));
  return suspects.flatMap((task) => {
    const red = ownChecks(task)
      .map((check) => resultOf(results, check))
      .find((result) => result && !result.passed);
    const { undone = [], isWhollyUndone, onlyDeletes } = harmTo.get(task.id) ?? {};
    // Deleting a scratch file that a task left behind undoes nothing, as its checks show.
    const isTidying = !red && task.checks.length > 0 && !isWhollyUndone && onlyDeletes;
    if (undone.length > 0 && !isTidying) return reopening(task.id, words("task.changes-gone", { files: undone }), true);
    return red ? reopening(task.id, failureOf(red), false) : [];
  });
}
