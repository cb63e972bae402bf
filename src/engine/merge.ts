import { isOnlyTicks } from "../checks/changed.js";
import type { Work } from "../core/task.js";
import { words } from "../core/words/index.js";
import { reversed } from "../git/overlay.js";
import { changesOf, merge, withChanges } from "../git/trees.js";
import type { Run } from "../store/run.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { keepAside } from "./checkpoints.js";
import { takeInEdits } from "./reconcile.js";

/** Lays a task's work from elsewhere over the run's own files. Gives the files in which it conflicts, if it does. */
export async function mergeIn(run: Run, id: string, work: Work): Promise<string[]> {
  const base = await takeInEdits(run);
  let merged = await merge(gitOf(run), base, work);
  if ("conflicts" in merged) merged = await merge(gitOf(run), base, await withoutTicks(run, work, merged.conflicts));
  if ("conflicts" in merged) {
    await keepAside(run, reversed(work), words("aside.conflict"), id);
    return merged.conflicts;
  }
  const move = { base, tree: merged.tree };
  const inTree = { type: "task.merged", task: id, base: run.state.agreed!.tree, tree: merged.tree } as const;
  await run.record(inTree, { type: "tree.moving", move });
  await checkoutOf(run).move(move);
  await run.record({ type: "tree.moved" });
  return [];
}

/** A worker's tick decides nothing, and git takes it for a conflict with LongRun's own on the next line. */
async function withoutTicks(run: Run, work: Work, conflicts: string[]): Promise<Work> {
  const [git, back, { tasks }] = [gitOf(run), reversed(work), run.state.options];
  const ticks = (await changesOf(git, back)).find(({ path }) => path === tasks);
  if (!ticks || !conflicts.includes(ticks.path) || !(await isOnlyTicks(git, back, ticks, tasks))) return work;
  return { base: work.base, tree: await withChanges(git, work.tree, [ticks]) };
}
