import type { Words } from "../../core/words/index.js";
import { resultCacheOf } from "../../engine/checking.js";
import type { RunState } from "../../core/state.js";
import type { Workspace } from "../../store/workspace.js";
import { boardDrift } from "../../views/board.js";
import { byHand } from "../../engine/by-hand.js";
import { openRun, refuseAgents } from "../../engine/open.js";
import { reconcile } from "../../engine/reconcile.js";

export interface Reconciled {
  state: RunState;
  reopened: { task: string; why: string; said: Words }[];
  /** What was wrong with the views, which have been rebuilt. */
  repaired: string[];
  repairs: Words[];
}

export async function reconcileByHand(workspace: Workspace, wanted?: string): Promise<Reconciled> {
  const repairs = boardDrift(await openRun(workspace, wanted));
  return byHand(workspace, wanted, async (run) => {
    resultCacheOf(run).forgetAll();
    const reopened = (await reconcile(run, "always")).map(({ task, why, said }) => ({ task, why, said }));
    return { state: run.state, reopened, repaired: repairs.map(({ message }) => message), repairs };
  });
}

/** Resuming a complete run starts nothing, unless its work has come undone. */
export function stillComplete(workspace: Workspace, runId: string): Promise<boolean> {
  refuseAgents(workspace, "resume a run");
  return byHand(workspace, runId, async (run) => (await reconcile(run, "all")).length === 0);
}
