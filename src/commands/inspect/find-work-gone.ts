import { type Fate, fatesAfter, isWhollyUndone } from "../../checks/undone.js";
import { apply } from "../../core/apply.js";
import { isByHand, taskInTree } from "../../core/queries.js";
import type { RunState, RunStatus } from "../../core/state.js";
import { words } from "../../core/words/index.js";
import { checkoutOf } from "../../engine/checkout.js";
import { openRun } from "../../engine/open.js";
import type { RunFolder } from "../../store/run-folder.js";

// The part of `work-gone.ts` that needs git and the engine, and so is loaded late. It runs no check and records nothing.

export async function findWorkGone({ workspace, id }: RunFolder): Promise<string[]> {
  const run = await openRun(workspace, id);
  const checkout = checkoutOf(run);
  const tree = await checkout.snapshot();
  // What a stopped worker left is for its task to answer for, not for the user.
  if (!isByHand(run.state) && taskInTree(run.state)?.openWork?.tree === tree) return [];
  const fates = await fatesAfter(checkout.git, run.state, { base: run.state.agreed!.tree, tree });
  return fates.filter(isGone).map(({ task }) => task.id);
}

/** The run as `reconcile` would leave it, with a remark that says so. */
export function shownAsOpen(status: RunStatus, workGone: string[]): RunStatus & { workGone: string[] } {
  const notice = words("context.work-gone", { tasks: workGone });
  const reopen = (state: RunState, task: string): RunState =>
    apply(state, { type: "task.reopened", task, why: notice.message, gone: true }, status.updatedAt);
  const shown = workGone.reduce(reopen, status);
  return { ...status, ...shown, remarks: [...shown.remarks, { kind: "notice", ...notice }], workGone };
}

/** Whether a task needed one of several files that it added, only its checks can tell. */
function isGone(fate: Fate): boolean {
  const { task, undone } = fate;
  const mayBeTidying = task.checks.length > 0 && undone.every(({ status }) => status === "added");
  return undone.length > 0 && (isWhollyUndone(fate) || !mayBeTidying);
}
