import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LongRunError } from "../core/errors.js";
import type { Run } from "../store/run.js";
import type { Workspace } from "../store/workspace.js";
import { shortDigest } from "../system/digest.js";
import { namesIn } from "../system/files.js";
import { Checkout } from "../git/checkout.js";
import { Git } from "../git/git.js";
import { existingWorktree, removeWorktree } from "../git/worktree.js";

/** The worktree that a whole run lives in, with `--worktree`. */
export const RUN_WORKTREE = "run";

const checkouts = new WeakMap<Workspace | Run, Checkout>();

/** The user's own files. */
export function userCheckout(workspace: Workspace): Checkout {
  if (!checkouts.has(workspace))
    checkouts.set(workspace, new Checkout(workspace.root, workspace.gitDir, workspace.env));
  return checkouts.get(workspace)!;
}

/** The files that the run's state speaks of: the user's own, or the run's worktree. */
export function checkoutOf(run: Run): Checkout {
  if (!run.state.options.worktree) return userCheckout(run.folder.workspace);
  const worktree = checkouts.get(run) ?? ownWorktree(run);
  if (!worktree) {
    throw new LongRunError(
      "not-found",
      `The worktree of run ${run.folder.id} is gone. Bring it back: longrun reconcile`,
    );
  }
  checkouts.set(run, worktree);
  return worktree;
}

/** The worktree of a run with `--worktree`, while it is there. */
export function ownWorktree(run: Run): Checkout | undefined {
  return existingWorktree(userCheckout(run.folder.workspace), worktreePath(run, RUN_WORKTREE));
}

/** For reading and combining trees, which needs no particular folder. */
export function gitOf(run: Run): Git {
  return userCheckout(run.folder.workspace).git;
}

/** Marks the run's processes, and names the folder of its worktrees. It stays the same when the workspace is moved. */
export function ownerOf({ state }: Run): string {
  return shortDigest(`${state.runId} ${state.createdAt}`);
}

export function worktreePath(run: Run, name: string): string {
  return join(run.folder.workspace.home, "worktrees", ownerOf(run), name);
}

export function worktreeNames(run: Run): string[] {
  return namesIn(worktreePath(run, ""));
}

export async function removeRunWorktree(run: Run, name: string): Promise<void> {
  await removeWorktree(userCheckout(run.folder.workspace), worktreePath(run, name));
  if (name === RUN_WORKTREE) checkouts.delete(run);
  try {
    rmdirSync(worktreePath(run, ""));
  } catch {
    // Others are still in use.
  }
}

/** Gives a folder that is no repository a git directory of ours. */
export async function prepareGit({ root, stateDir, gitDir, privateDir, isRepository, env }: Workspace): Promise<void> {
  if (isRepository || existsSync(join(privateDir, "root"))) return;
  // A `git init` that was killed leaves these.
  for (const lock of ["HEAD.lock", "config.lock"]) rmSync(join(gitDir, lock), { force: true });
  await new Git(root, env).run(["init", "--quiet", "--template=", dirname(gitDir)]);
  writeFileSync(join(stateDir, ".gitignore"), "*\n");
  mkdirSync(privateDir, { recursive: true });
  writeFileSync(join(privateDir, "root"), root);
}
