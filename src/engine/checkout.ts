import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LongRunError } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import { remarkMade } from "../core/records.js";
import { type Words, words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import type { Workspace } from "../store/workspace.js";
import { shortDigest } from "../system/digest.js";
import { namesIn } from "../system/files.js";
import { Checkout, type RunHooks } from "../git/checkout.js";
import { Git } from "../git/git.js";
import { rescueFrom } from "../git/rescue.js";
import { existingWorktree, removeWorktree } from "../git/worktree.js";

/** The worktree that a whole run lives in, with `--worktree`. */
export const RUN_WORKTREE = "run";

const checkouts = new WeakMap<Workspace | Run, Checkout>();
const notices = new WeakMap<Run, Map<string, Words>>();

/** The user's own files. */
export function userCheckout(workspace: Workspace): Checkout {
  if (!checkouts.has(workspace))
    checkouts.set(workspace, new Checkout(workspace.root, workspace.gitDir, workspace.env));
  return checkouts.get(workspace)!;
}

/** The same, with what the run ignores and holds. Worktrees that are made from it inherit that. */
export function userCheckoutOf(run: Run): Checkout {
  return userCheckout(run.folder.workspace).workFor(hooksOf(run));
}

/** The files that the run's state speaks of: the user's own, or the run's worktree. */
export function checkoutOf(run: Run): Checkout {
  if (!run.state.options.worktree) return userCheckoutOf(run);
  const worktree = checkouts.get(run) ?? ownWorktree(run);
  if (!worktree) throw new LongRunError("not-found", words("git.worktree-gone", { id: run.folder.id }));
  checkouts.set(run, worktree);
  return worktree;
}

/** The worktree of a run with `--worktree`, while it is there. */
export function ownWorktree(run: Run): Checkout | undefined {
  return existingWorktree(userCheckoutOf(run), worktreePath(run, RUN_WORKTREE));
}

/** For reading and combining trees, which needs no particular folder. */
export function gitOf(run: Run): Git {
  return userCheckoutOf(run).git;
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
  const [user, dir] = [userCheckoutOf(run), worktreePath(run, name)];
  const worktree = existingWorktree(user, dir);
  if (worktree?.isLaidOut) await rescueUnsaved(run, worktree);
  await removeWorktree(user, dir);
  if (name === RUN_WORKTREE) checkouts.delete(run);
  try {
    rmdirSync(worktreePath(run, ""));
  } catch {
    // Others are still in use.
  }
}

/** Takes what no checkpoint holds out of a worktree: to the run's files from a job's, and to the user's on `apply`. */
export async function rescueUnsaved(run: Run, worktree: Checkout, { isApplied = false } = {}): Promise<Words[]> {
  const { workspace, id, archived } = run.folder;
  const name = basename(worktree.dir);
  // Only checks have run in a scratch copy.
  if (name.startsWith("scratch-")) return [];
  const runFiles = run.state.options.worktree ? ownWorktree(run)?.dir : workspace.root;
  // What `--setup` made cannot be told from the work, and is not for the user's folder.
  const isJob = name !== RUN_WORKTREE && !run.state.options.setup;
  const destination = isApplied ? workspace.root : isJob ? runFiles : undefined;
  const said = await rescueFrom(worktree, {
    destination,
    spare: join(workspace.home, "kept", id),
    isAccepted: isApplied,
  });
  if (!archived) await run.record(...asRemarks(run, said));
  return said;
}

/** What snapshots have noticed, and the user has not been told yet. */
export function noticesOf(run: Run): RunEvent[] {
  const said = [...(notices.get(run)?.values() ?? [])];
  notices.delete(run);
  return asRemarks(run, said);
}

function asRemarks(run: Run, said: Words[]): RunEvent[] {
  const isNews = ({ message }: Words): boolean => !run.state.remarks.some((old) => old.message === run.redact(message));
  return said.filter(isNews).map((notice) => remarkMade("notice", notice));
}

function hooksOf(run: Run): RunHooks {
  return {
    folder: run.folder.copyDir,
    hold: (tree) => run.trees.hold([tree]),
    savedTrees: () => [run.state.start?.tree, run.state.checkpoints.at(-1)?.tree].filter((tree) => tree !== undefined),
    notify: (notice) => notices.set(run, (notices.get(run) ?? new Map()).set(notice.message, notice)),
    beforeClearing: (worktree) => rescueUnsaved(run, worktree),
  };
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
