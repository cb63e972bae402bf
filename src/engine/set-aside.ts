import { taskInTree, taskOf } from "../core/queries.js";
import { words } from "../core/words/index.js";
import { overlay, reversed, withFilesOf } from "../git/overlay.js";
import type { Run } from "../store/run.js";
import { gitOf } from "./checkout.js";
import { keepAside, setAside } from "./checkpoints.js";
import { takeInEdits } from "./reconcile.js";

/** Takes a task's open work out of the files, and tells the user where it is. Its next attempt gets it back. */
export async function setOpenWorkAside(run: Run, id: string): Promise<void> {
  const done = { type: "task.set-aside", task: id } as const;
  const why = words(taskOf(run.state, id) ? "aside.not-accepted" : "aside.dropped");
  if (taskInTree(run.state)?.id !== id) {
    const work = (taskOf(run.state, id) ?? run.state.dropped!.findLast((task) => task.id === id))!.openWork!;
    if (work.base !== work.tree) await keepAside(run, reversed(work), why, id);
    await run.record(done);
    return;
  }
  const now = await takeInEdits(run);
  const work = taskInTree(run.state)?.openWork ?? { base: now, tree: now };
  const { tree } = await overlay(gitOf(run), now, reversed(work), { keep: true });
  await setAside(run, { base: now, tree }, why, id, [done]);
}

/** Undoes a refused attempt's edits of the test baseline. A blocked task keeps them, since the user may approve them. */
export async function putTestsBack(run: Run, id: string, files: string[]): Promise<void> {
  const task = taskOf(run.state, id);
  if (files.length === 0 || !task?.openWork?.inTree || (task.state === "blocked" && task.approvable)) return;
  const now = await takeInEdits(run);
  const { tree: base } = run.state.agreed!;
  const tree = await withFilesOf(gitOf(run), now, base, files);
  await setAside(run, { base: now, tree }, words("aside.tests-back"), id, [
    { type: "task.merged", task: id, base, tree },
  ]);
}
