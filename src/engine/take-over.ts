import { clearWorktrees, makeOwnWorktree } from "./places/in-worktrees.js";
import type { Run } from "../store/run.js";
import { endProcessesOf } from "../system/process.js";
import { finishMove, unlockRef } from "./checkpoints.js";
import { clearGitLocks } from "../git/git-locks.js";
import { ownerOf } from "./checkout.js";

/** Puts right whatever an earlier process left half done, however it ended. */
export async function takeOver(run: Run): Promise<void> {
  await clearTheWay(run);
  await makeOwnWorktree(run);
  await finishMove(run);
  await clearWorktrees(run);
}

/** Ends the processes that an earlier one left, and removes the locks of its git. */
export async function clearTheWay(run: Run): Promise<void> {
  await endProcessesOf(ownerOf(run));
  await clearGitLocks(run.folder.workspace);
  await run.update(() => {
    unlockRef(run);
    return [];
  });
}
