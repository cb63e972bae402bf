import { resolve } from "node:path";
import { rememberedFor } from "../checks/result-cache.js";
import { LongRunError } from "../core/errors.js";
import type { Task } from "../core/task.js";
import type { Run } from "../store/run.js";
import { isInside } from "../system/files.js";
import { checkoutOf } from "./checkout.js";

/** Ticks a task in the user's file. Gives the tree with that mark, for which the checks' results still hold. */
export async function markDone(run: Run, task: Task, tree: string): Promise<string> {
  const { tasks } = run.state.options;
  if (!tasks || task.origin !== "file") return tree;
  const { markTask } = await import("../task-files/mark.js");
  const { dir } = checkoutOf(run);
  const path = resolve(dir, tasks);
  if (!markTask(path, task, true) || !isInside(dir, path)) return tree;
  const marked = await checkoutOf(run).snapshotOf(tasks, tree);
  rememberedFor(run).carryOver(tree, marked);
  return marked;
}

/** Unticks what is not done after all, whether it was reopened or an agent ticked it. True if the file was changed. */
export async function unmarkOpenTasks(run: Run): Promise<boolean> {
  const { options, tasks } = run.state;
  const open = new Set(tasks.filter((task) => task.origin === "file" && task.state !== "done").map(({ id }) => id));
  if (!options.tasks || open.size === 0) return false;
  const path = resolve(checkoutOf(run).dir, options.tasks);
  const [{ markTask }, { readTaskFile }] = await Promise.all([
    import("../task-files/mark.js"),
    import("../task-files/read.js"),
  ]);
  try {
    const ticked = new Set(readTaskFile(path).flatMap((task) => (task.done ? task.title : [])));
    const wrong = tasks.filter((task) => open.has(task.id) && ticked.has(task.title));
    return wrong.filter((task) => markTask(path, task, false)).length > 0;
  } catch (error) {
    // The state holds the tasks, so a file that is gone or broken costs only its marks.
    if (error instanceof LongRunError) return false;
    throw error;
  }
}
