import { NOT_ACCEPTED } from "../core/queries.js";
import type { Run } from "../store/run.js";
import { setAside } from "./checkpoints.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { changesOf, withChanges } from "../git/trees.js";

/** Takes a task's unaccepted edits out of the tree, so that others can go on. Its next attempt gets them back. */
export async function setLeftoversAside(run: Run): Promise<void> {
  const { task, base, tree } = run.state.leftovers!;
  const now = await checkoutOf(run).snapshot();
  const without = await withChanges(gitOf(run), now, await changesOf(gitOf(run), { base: tree ?? now, tree: base }));
  await setAside(run, { base: now, tree: without }, NOT_ACCEPTED, task, [
    { type: "task.merged", task, base: without, tree: now },
    { type: "task.set-aside", task },
  ]);
}
