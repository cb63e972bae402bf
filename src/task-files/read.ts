import { LongRunError } from "../core/errors.js";
import { locateGraphProblem } from "../core/task-graph.js";
import type { TaskSpec } from "../core/task-spec.js";
import { dataTasks, keysFor, type Refuse } from "./data-tasks.js";
import { isRecord, offsetOf } from "./data-tree.js";
import { parseData } from "./form.js";
import { markdownTasks } from "./markdown-tasks.js";
import { type Item, outlineOf } from "./outline.js";
import { problemAt, readSource, type Source } from "./source.js";

export { NativeTaskFile } from "./schema.js";

/** The tasks of a file in any form, in the order to run them, with unique ids and sound dependencies. */
export function readTaskFile(path: string): TaskSpec[] {
  const source = readSource(path);
  const root = parseData(source);
  if (!root) return tasksFromChecklist(source, outlineOf(source.text).items);
  const refuse: Refuse = (at, message) => problemAt(source, offsetOf(root, at), message);
  const [stray] = isRecord(root.value) ? keysFor(root.value, "checks") : [];
  if (stray) throw refuse([stray], "These checks belong to no task. Move them into one, or pass them with --check.");
  return tasksFromData(root.value, refuse);
}

/** The same for JSON that is already parsed, such as a planner's reply. `source` opens the message of a refusal. */
export function tasksFromValue(value: unknown, source: string): TaskSpec[] {
  return tasksFromData(value, (_, message) => new LongRunError("bad-input", `${source}: ${message}`));
}

export function tasksFromChecklist(source: Source, items: readonly Item[]): TaskSpec[] {
  return soundTasks(markdownTasks(source, items), (task, message) => problemAt(source, task.start, message));
}

function tasksFromData(value: unknown, refuse: Refuse): TaskSpec[] {
  return soundTasks(dataTasks(value, refuse).tasks, (task, message) => refuse(task.path, message));
}

function soundTasks<T extends { spec: TaskSpec }>(tasks: T[], refuse: (task: T, message: string) => Error): TaskSpec[] {
  const specs = tasks.map((task) => task.spec);
  const problem = locateGraphProblem(specs);
  if (problem) throw refuse(tasks[problem.index] as T, problem.message);
  return specs;
}
