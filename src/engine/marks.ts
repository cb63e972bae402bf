import type { TaskSpec } from "../core/task-spec.js";
import { readFileAt } from "../git/trees.js";
import { oneLine } from "../core/text.js";
import { type Words, words } from "../core/words/index.js";
import { overlay } from "../git/overlay.js";
import { resultCacheOf } from "./checking.js";
import { resolve } from "node:path";
import { LongRunError } from "../core/errors.js";
import { remarkMade } from "../core/records.js";
import type { Task } from "../core/task.js";
import type { Run } from "../store/run.js";
import { isInside, readIfThere } from "../system/files.js";
import { checkoutOf } from "./checkout.js";

/** Ticks a task in the user's file. Gives the tree with that mark, for which the checks' results still hold. */
export async function markDone(run: Run, task: Task, tree: string): Promise<string> {
  const { tasks } = run.state.options;
  if (!tasks || task.origin !== "file") return tree;
  const { markTask } = await import("../task-files/mark.js");
  const checkout = checkoutOf(run);
  const path = resolve(checkout.dir, tasks);
  const base = isInside(checkout.dir, path) ? await checkout.snapshotOf(tasks, tree) : undefined;
  if (!markTask(path, task, true) || !base) return tree;
  // Only the mark joins the work: the user may have written in this file since the worker ended.
  const mark = { base, tree: await checkout.snapshotOf(tasks, base) };
  const { tree: marked } = await overlay(checkout.git, tree, mark, { keep: true });
  resultCacheOf(run).carryOver(tree, marked);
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
    const ticked = new Set(tasksIn(run, readTaskFile(path)).flatMap((task) => (task.done ? task.title : [])));
    const wrong = tasks.filter((task) => open.has(task.id) && ticked.has(task.title));
    return wrong.filter((task) => markTask(path, task, false)).length > 0;
  } catch (error) {
    // The state holds the tasks, so a file that is gone or broken costs only its marks.
    if (error instanceof LongRunError) return false;
    throw error;
  }
}

/** Takes in the tasks that were added to the user's file during the run. True if there is now more to do. */
export async function takeInNewTasks(run: Run): Promise<boolean> {
  const { options, tasks, planning } = run.state;
  if (!options.tasks || !(await mayHaveGrown(run, options.tasks))) return false;
  // The journal has the tasks as the file had them, before any was edited or dropped.
  const known = run.journal().flatMap((entry) => (entry.type === "tasks.added" ? entry.tasks : []));
  const [{ tasksAddedSince }, { readTaskFile }] = await Promise.all([
    import("../task-files/added.js"),
    import("../task-files/read.js"),
  ]);
  const tell = async (said: Words): Promise<false> => {
    await run.record(remarkMade("notice", said));
    return false;
  };
  try {
    const found = tasksAddedSince(
      [...known, ...tasks.filter(({ id }) => !known.some((one) => one.id === id))],
      tasksIn(run, readTaskFile(resolve(checkoutOf(run).dir, options.tasks))),
    );
    // A worker's tick decides nothing.
    const added = found.map((task) => ({ ...task, done: false }));
    if (added.length === 0) return false;
    // A worker may add boxes too, and must not keep the run going for ever.
    if ((planning.additions ?? 0) > options.maxRetries)
      return tell(
        words("remark.tasks-not-taken", { file: options.tasks, titles: added.map(({ title }) => oneLine(title, 80)) }),
      );
    const ids = new Set([...tasks, ...added].map(({ id }) => id));
    const linked = added.map((task) => ({ ...task, dependsOn: task.dependsOn.filter((id) => ids.has(id)) }));
    await run.record({ type: "tasks.added", tasks: linked, origin: "file" });
    return true;
  } catch (error) {
    if (!(error instanceof LongRunError)) throw error;
    return tell(words("remark.task-file-unreadable", { problem: error.words }));
  }
}

async function mayHaveGrown(run: Run, file: string): Promise<boolean> {
  const { git, dir } = checkoutOf(run);
  const atStart = isInside(dir, resolve(dir, file)) ? await readFileAt(git, run.state.start!.tree, file) : undefined;
  const now = readIfThere(resolve(dir, file));
  const { withoutTicks } = await import("../task-files/mark.js");
  return now !== undefined && (!atStart || withoutTicks(file, String(atStart)) !== withoutTicks(file, now));
}

/** The state holds titles without their secrets. */
function tasksIn({ redact }: Run, specs: TaskSpec[]): TaskSpec[] {
  return specs.map((spec) => ({ ...spec, title: redact(spec.title) }));
}
