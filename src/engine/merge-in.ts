import { isOnlyTicks } from "../checks/changed.js";
import type { Task, Work } from "../core/task.js";
import { someOf } from "../core/text.js";
import type { Run } from "../store/run.js";
import { keepAside } from "./checkpoints.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { changesOf, merge, withChanges } from "../git/trees.js";

/** Lays work from elsewhere over the run's own files, and gives their tree. A conflict sends the task back, at no cost. */
export async function mergeIn(run: Run, { id }: Task, work: Work): Promise<string | undefined> {
  const base = await checkoutOf(run).snapshot();
  let merged = await merge(gitOf(run), base, work);
  if ("conflicts" in merged) merged = await merge(gitOf(run), base, await withoutTicks(run, work, merged.conflicts));
  if ("tree" in merged) {
    const move = { base, tree: merged.tree };
    await run.record({ type: "task.merged", task: id, ...move }, { type: "tree.moving", move });
    const tree = await checkoutOf(run).move(move, { isJustSeen: true });
    await run.record({ type: "tree.moved" });
    return tree;
  }
  const edits = { base: work.tree, tree: work.base };
  await keepAside(run, edits, "It conflicts with work that was accepted first", id);
  const handover = `Your last work conflicts with another task's in ${someOf(merged.conflicts)}. Redo it on the files as they are now. To see it: git diff ${work.base} ${work.tree}`;
  await run.record({ type: "task.continued", task: id, why: "conflict", tree: work.tree, handover });
  return undefined;
}

/** A worker's tick decides nothing, and git takes it for a conflict with LongRun's own on the next line. */
async function withoutTicks(run: Run, work: Work, conflicts: string[]): Promise<Work> {
  const back = { base: work.tree, tree: work.base };
  const ledger = (await changesOf(gitOf(run), back)).find(({ path }) => path === run.state.options.tasks);
  if (!ledger || !conflicts.includes(ledger.path) || !(await isOnlyTicks(run, back, ledger))) return work;
  return { base: work.base, tree: await withChanges(gitOf(run), work.tree, [ledger]) };
}
