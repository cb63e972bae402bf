import { LongRunError } from "../../core/errors.js";
import type { Task, Work } from "../../core/task.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { currentTask } from "../../views/facts.js";
import { checkoutOf, gitOf } from "../../engine/checkout.js";
import { type Change, changesOf } from "../../git/trees.js";
import { findTask, openRun } from "../../engine/open.js";

export interface Diff extends Work {
  task?: string;
  files: Pick<Change, "path" | "status">[];
  /** As git wrote it, so that `git apply` takes it. */
  patch: Buffer;
}

/** What the whole run has changed so far, or one task. */
export async function diffOf(
  workspace: Workspace,
  wanted: string | undefined,
  { task: name, stat = false }: { task?: string; stat?: boolean } = {},
): Promise<Diff> {
  const run = await openRun(workspace, wanted);
  const task = name === undefined ? undefined : findTask(run, name);
  const nothing = await gitOf(run).run(["mktree"]);
  const { base, tree } = (await (task ? workOf(run, task) : wholeWork(run))) ?? { base: nothing, tree: nothing };
  const form = stat ? "--stat" : "--binary";
  const { exitCode, stdout } = await gitOf(run).try(["diff-tree", "-r", "-M", form, "--no-ext-diff", base, tree]);
  if (exitCode !== 0) {
    const why = run.folder.archived ? "was archived, and git has cleared its code away" : "has no code in this clone";
    throw new LongRunError("not-found", `Run ${run.folder.id} ${why}. Its account is in ${run.folder.dir}`);
  }
  const files = (await changesOf(gitOf(run), { base, tree })).map(({ path, status }) => ({ path, status }));
  return { task: task?.id, base, tree, files, patch: stdout };
}

async function wholeWork(run: Run): Promise<Work | undefined> {
  const { start, state, checkpoints } = run.state;
  // What was edited after a run ended is not its work.
  const last =
    state === "complete" || run.folder.archived ? checkpoints.findLast(({ kind }) => kind === "final") : undefined;
  return start ? { base: start.tree, tree: last?.tree ?? (await checkoutOf(run).snapshot()) } : undefined;
}

/** Accepted work; or else what is in the tree, or was set aside, for it. */
async function workOf(run: Run, task: Task): Promise<Work | undefined> {
  const { leftovers, agreed } = run.state;
  if (task.state === "done") return task.work;
  const elsewhere = task.submission?.work ?? task.carry;
  const isInTree = leftovers ? leftovers.task === task.id : !elsewhere && currentTask(run.state) === task;
  if (!isInTree || !agreed || run.folder.archived) return elsewhere ?? task.work;
  return { base: leftovers?.base ?? agreed.tree, tree: await checkoutOf(run).snapshot() };
}
