import { editsAreWork, taskInTree } from "../../core/queries.js";
import { words } from "../../core/words/index.js";
import { overlay } from "../../git/overlay.js";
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
  const task = name === undefined ? undefined : findTask(run, name, true);
  const nothing = await gitOf(run).run(["mktree"]);
  const { base, tree } = (await (task ? workOf(run, task) : wholeWork(run))) ?? { base: nothing, tree: nothing };
  const form = stat ? "--stat" : "--binary";
  const { exitCode, stdout } = await gitOf(run).try(["diff-tree", "-r", "-M", form, "--no-ext-diff", base, tree]);
  if (exitCode !== 0) {
    const line = run.folder.archived ? "diff.archived" : "diff.not-here";
    throw new LongRunError("not-found", words(line, { run: run.folder.id, dir: run.folder.dir }));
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

/** All of a task's work: what was accepted, across reopenings, and then what is open. */
async function workOf(run: Run, task: Task): Promise<Work | undefined> {
  const { state, folder } = run;
  const [first, ...later] = [...(task.history ?? []), ...(folder.archived ? [] : await openWorkOf(run, task))];
  if (!first || !state.agreed) return task.work;
  let { tree } = first;
  for (const work of later) tree = (await overlay(gitOf(run), tree, work)).tree;
  return { base: first.base, tree };
}

/** While a worker or a person is at it, that is the files as they are now. */
async function openWorkOf(run: Run, task: Task): Promise<Work[]> {
  const { state } = run;
  const { openWork } = task;
  if (task.state === "done" || !state.agreed) return [];
  const isAtHand = editsAreWork(state) && (openWork?.inTree ?? (!taskInTree(state) && currentTask(state) === task));
  if (isAtHand || openWork?.unseen) return [{ base: state.agreed.tree, tree: await checkoutOf(run).snapshot() }];
  return openWork ? [openWork] : [];
}
