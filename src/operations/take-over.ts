import { clearWorktrees, furnishedWorktree } from "../attempts/in-worktrees.js";
import type { Run } from "../store/run.js";
import { endProcessesOf } from "../system/process.js";
import { finishMove } from "../workspace/checkpoints.js";
import { ownerOf, RUN_WORKTREE, userCheckout, worktreePath } from "../workspace/run-checkout.js";
import { existingWorktree } from "../workspace/worktree.js";

/** Puts right whatever an earlier process left half done, however it ended. */
export async function takeOver(run: Run): Promise<void> {
  await endProcessesOf(ownerOf(run));
  if (run.state.options.worktree) await makeOwnWorktree(run);
  await finishMove(run);
  await clearWorktrees(run);
}

async function makeOwnWorktree(run: Run): Promise<void> {
  const { start, agreed, leftovers } = run.state;
  const user = userCheckout(run.folder.workspace);
  // Before the run has been explored, one that is there may be half laid out.
  if (start && existingWorktree(user, worktreePath(run, RUN_WORKTREE))) return;
  const theirs = await user.snapshot();
  await furnishedWorktree(run, RUN_WORKTREE, leftovers?.tree ?? agreed?.tree ?? theirs);
}
