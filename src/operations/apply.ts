import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { LongRunError } from "../core/errors.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { oneLine } from "../core/text.js";
import type { Run } from "../store/run.js";
import { requireNoSupervisor } from "../store/supervisor-lock.js";
import type { Workspace } from "../store/workspace.js";
import { filesIn, isInside } from "../system/files.js";
import { commitWork, describeLeftOut, requireCommittable, requireIdle } from "../workspace/commit.js";
import { gitOf, RUN_WORKTREE, removeRunWorktree, userCheckout, worktreePath } from "../workspace/run-checkout.js";
import { changesOf, merge } from "../workspace/trees.js";
import { existingWorktree } from "../workspace/worktree.js";
import { messageFor } from "./accept.js";
import { atWork } from "./by-hand.js";
import { refuseAgents, withRun } from "./open.js";

export interface Applied {
  runId: string;
  state: RunState["state"];
  /** What was changed in the user's folder. */
  files: string[];
  /** If there are any, nothing was. */
  conflicts: string[];
  /** With `--commit`: what stays uncommitted, and why. */
  uncommitted: string[];
  /** The run's worktree, while it is there. */
  worktree: string | null;
}

/** Merges the accepted work of a `--worktree` run into the user's files: all of it, or none. */
export function applyRun(workspace: Workspace, wanted?: string): Promise<Applied> {
  refuseAgents(workspace, "bring work into the user's folder");
  return withRun(workspace, wanted, async (run) => {
    const { runId, options } = run.state;
    if (!options.worktree) {
      const problem = `Run ${runId} had no --worktree, so its work is in your folder already`;
      throw new LongRunError("bad-input", `${problem}. See it with: longrun diff`);
    }
    await requireNoSupervisor(workspace);
    if (options.commit) await Promise.all([requireCommittable(workspace), requireIdle(workspace)]);
    const outcome = await atWork(run, async () => {
      const brought = await bringIn(run);
      const commits = options.commit && brought.conflicts.length === 0 && !run.folder.archived;
      return { ...brought, uncommitted: commits ? await commitTasks(run) : [] };
    });
    const worktree = worktreePath(run, RUN_WORKTREE);
    return { runId, state: run.state.state, ...outcome, worktree: existsSync(worktree) ? worktree : null };
  });
}

async function bringIn(run: Run): Promise<Pick<Applied, "files" | "conflicts">> {
  const { start, agreed, applied, state, checkpoints } = run.state;
  if (!start || !agreed) return { files: [], conflicts: [] };
  const final = state === "complete" ? checkpoints.findLast(({ kind }) => kind === "final") : undefined;
  const { tree } = final ?? agreed;
  const user = userCheckout(run.folder.workspace);
  const now = await user.snapshot();
  // After an earlier `apply`, what has changed since comes first. The whole then brings back what the user has undone.
  const update = applied ? await merge(gitOf(run), now, { base: applied, tree }) : undefined;
  const updated = update && "tree" in update ? update : undefined;
  const whole = await merge(gitOf(run), updated?.tree ?? now, { base: start.tree, tree });
  const merged = "tree" in whole ? whole : (updated ?? whole);
  if ("conflicts" in merged) return { files: [], conflicts: merged.conflicts };

  const changes = await changesOf(gitOf(run), { base: now, tree: merged.tree });
  // Git has not seen an ignored file, and would write over it.
  const inTheWay = changes.filter(
    ({ status, path }) => status === "added" && existsSync(join(user.dir, path)) && !isFolder(join(user.dir, path)),
  );
  if (inTheWay.length > 0) return { files: [], conflicts: inTheWay.map(({ path }) => path) };
  await user.move({ base: now, tree: merged.tree });
  if (!run.folder.archived) await run.record({ type: "tree.applied", tree });
  const ignored = final ? await leaveWorktree(run, tree) : [];
  return { files: [...changes.map(({ path }) => path), ...ignored], conflicts: [] };
}

/** A run in a worktree has no branch, so its commits are made now, in the order in which the tasks were accepted. */
async function commitTasks(run: Run): Promise<string[]> {
  const { tasks, checkpoints, options } = run.state;
  const turnOf = ({ id }: Task): number =>
    checkpoints.findLastIndex(({ kind, task }) => kind === "task" && task === id);
  const waiting = tasks.filter(({ state, work, commit }) => state === "done" && work && !commit);
  const uncommitted: string[] = [];
  for (const task of waiting.sort((a, b) => turnOf(a) - turnOf(b))) {
    const outcome = await commitWork(run, task.work!, messageFor(task));
    if ("refusal" in outcome) {
      const { message, detail } = outcome.refusal;
      return [...uncommitted, `Not committed from task ${task.id} on, as ${message}: ${oneLine(detail, 300)}`];
    }
    const leftOut = outcome.leftOut.filter((path) => path !== options.tasks);
    if (leftOut.length > 0) uncommitted.push(describeLeftOut(leftOut));
    if (outcome.commit) await run.record({ type: "tasks.committed", tasks: [task.id], commit: outcome.commit });
  }
  return uncommitted;
}

/** Copies the deliverables that git ignores, and removes the worktree unless it holds anything more. */
async function leaveWorktree(run: Run, tree: string): Promise<string[]> {
  const user = userCheckout(run.folder.workspace);
  const worktree = existingWorktree(user, worktreePath(run, RUN_WORKTREE));
  if (!worktree) return [];
  let holdsMore = (await worktree.snapshot()) !== tree;
  const unsaved = (await worktree.unsaved()).map((path) => resolve(worktree.dir, path));
  const delivered = run.state.deliverables
    .map((path) => resolve(worktree.dir, path))
    .filter(existsSync)
    .flatMap((path) => (isFolder(path) ? filesIn(path) : path));
  const copied: string[] = [];
  for (const from of delivered.filter((file) => unsaved.some((path) => isInside(path, file)))) {
    const path = relative(worktree.dir, from);
    const to = join(user.dir, path);
    if (existsSync(to)) holdsMore ||= isFolder(to) || !readFileSync(to).equals(readFileSync(from));
    else {
      cpSync(from, to, { dereference: true });
      copied.push(path);
    }
  }
  if (!holdsMore) await removeRunWorktree(run, RUN_WORKTREE);
  return copied;
}

function isFolder(path: string): boolean {
  return statSync(path).isDirectory();
}
