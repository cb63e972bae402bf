import { clearWorktrees, makeOwnWorktree } from "../attempts/in-worktrees.js";
import type { Run } from "../store/run.js";
import { endProcessesOf } from "../system/process.js";
import { finishMove } from "../workspace/checkpoints.js";
import { ownerOf } from "../workspace/run-checkout.js";

/** Puts right whatever an earlier process left half done, however it ended. */
export async function takeOver(run: Run): Promise<void> {
  await endProcessesOf(ownerOf(run));
  await makeOwnWorktree(run);
  await finishMove(run);
  await clearWorktrees(run);
}
