import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { type Words, words } from "../../core/words/index.js";
import type { RunState } from "../../core/state.js";
import type { Run } from "../../store/run.js";
import { requireNoSupervisor } from "../../store/supervisor-lock.js";
import type { Workspace } from "../../store/workspace.js";
import { bytesIfThere, filesIn, isInside } from "../../system/files.js";
import type { Checkout } from "../../git/checkout.js";
import { requireCommittable, requireIdle } from "../../git/commit.js";
import { overIgnored } from "../../git/ignored.js";
import {
  gitOf,
  ownWorktree,
  RUN_WORKTREE,
  removeRunWorktree,
  rescueUnsaved,
  userCheckoutOf,
} from "../../engine/checkout.js";
import { changesOf, merge } from "../../git/trees.js";
import { atWork } from "../../engine/by-hand.js";
import { type Commits, commitApplied } from "./commit-applied.js";
import { refuseAgents, withRun } from "../../engine/open.js";

export interface Applied extends Commits {
  runId: string;
  state: RunState["state"];
  /** What was changed in the user's folder. */
  files: string[];
  /** If there are any, nothing was. */
  conflicts: string[];
  /** Where the files are that no checkpoint holds, such as a `.env`. */
  rescued: Words[];
  /** The run's worktree, while it is there. */
  worktree: string | null;
}

/** Merges the accepted work of a `--worktree` run into the user's files: all of it, or none. */
export function applyRun(workspace: Workspace, wanted?: string): Promise<Applied> {
  refuseAgents(workspace, "bring work into the user's folder");
  return withRun(workspace, wanted, async (run) => {
    const { runId, options } = run.state;
    if (!options.worktree) throw new LongRunError("bad-input", words("git.no-worktree", { id: runId }));
    await requireNoSupervisor(workspace);
    if (options.commit) await Promise.all([requireCommittable(workspace), requireIdle(workspace)]);
    const outcome = await atWork(run, async () => {
      const brought = await bringIn(run);
      const commits = options.commit && brought.conflicts.length === 0 && !run.folder.archived;
      return { ...brought, ...(commits ? await commitApplied(run) : { commits: [], uncommitted: [] }) };
    });
    return { runId, state: run.state.state, ...outcome, worktree: ownWorktree(run)?.dir ?? null };
  });
}

async function bringIn(run: Run): Promise<Pick<Applied, "files" | "conflicts" | "rescued">> {
  const { start, agreed, applied, state } = run.state;
  if (!start || !agreed) return { files: [], conflicts: [], rescued: [] };
  const tree = acceptedTree(run.state);
  const user = userCheckoutOf(run);
  const now = await user.snapshot();
  // After an earlier `apply`, what has changed since comes first. The whole then brings back what the user has undone.
  const update = applied ? await merge(gitOf(run), now, { base: applied, tree }) : undefined;
  const updated = update && "tree" in update ? update : undefined;
  const whole = await merge(gitOf(run), updated?.tree ?? now, { base: start.tree, tree });
  const merged = "tree" in whole ? whole : (updated ?? whole);
  if ("conflicts" in merged) return { files: [], conflicts: merged.conflicts, rescued: [] };

  const changes = await changesOf(gitOf(run), { base: now, tree: merged.tree });
  const barred = overIgnored(user.dir, changes);
  if (barred.length > 0) return { files: [], conflicts: barred, rescued: [] };
  await user.move({ base: now, tree: merged.tree });
  if (!run.folder.archived) await run.record({ type: "tree.applied", tree });
  const worktree = state === "complete" ? ownWorktree(run) : undefined;
  const rescued = worktree ? await rescueUnsaved(run, worktree, { isApplied: true }) : [];
  const ignored = worktree ? await leaveWorktree(run, worktree) : [];
  return { files: [...changes.map(({ path }) => path), ...ignored], conflicts: [], rescued };
}

/** Copies the deliverables that git ignores, and removes the worktree unless it holds anything more. */
async function leaveWorktree(run: Run, worktree: Checkout): Promise<string[]> {
  const { root } = run.folder.workspace;
  const missing = (await ignoredDeliverables(run, worktree)).filter((path) => !existsSync(join(root, path)));
  for (const path of missing) cpSync(join(worktree.dir, path), join(root, path), { dereference: true });
  if (!(await holdsMore(run))) await removeRunWorktree(run, RUN_WORKTREE);
  return missing;
}

/** Whether removing the worktree of a finished run would lose work that `apply` has not brought in. */
export async function holdsMore(run: Run): Promise<boolean> {
  const worktree = ownWorktree(run);
  const { start, state, applied = start?.tree } = run.state;
  if (!worktree || !start) return false;
  const tree = acceptedTree(run.state);
  if (tree !== applied) return true;
  // The edits of a task that was given up are set aside by `archive`.
  if (state !== "complete") return false;
  if ((await worktree.snapshot()) !== tree) return true;
  const differs = (path: string): boolean =>
    !bytesIfThere(join(run.folder.workspace.root, path))?.equals(readFileSync(join(worktree.dir, path)));
  return (await ignoredDeliverables(run, worktree)).some(differs);
}

/** By the last snapshot. */
async function ignoredDeliverables({ state }: Run, worktree: Checkout): Promise<string[]> {
  const unsaved = (await worktree.unsaved()).map((path) => resolve(worktree.dir, path));
  return state.deliverables
    .map((path) => resolve(worktree.dir, path))
    .filter(existsSync)
    .flatMap((path) => (statSync(path).isDirectory() ? filesIn(path) : path))
    .filter((file) => unsaved.some((path) => isInside(path, file)))
    .map((file) => relative(worktree.dir, file));
}

function acceptedTree({ state, checkpoints, agreed }: RunState): string {
  const final = state === "complete" ? checkpoints.findLast(({ kind }) => kind === "final") : undefined;
  return (final ?? agreed!).tree;
}
