import type { TaskSpec } from "../../core/task-spec.js";
import { type Words, words } from "../../core/words/index.js";
import { uniqueIds } from "../ids.js";
import { addImpliedOrder } from "../order.js";
import { countProblem } from "../schema.js";
import { quote } from "../source.js";
import { type DataRecord, keyNamed, keysFor, textOf, without } from "./keys.js";
import { readTask } from "./task.js";
import { type DataPath, isRecord, type Refuse } from "./tree.js";

/** A format in JSON, JSON Lines or YAML. */
export interface DataFormat {
  /** Where its list of tasks is, if the file is in this format. */
  find(value: unknown): string[] | undefined;
  /** The key that says a task is done, where no task has one yet. */
  doneKey: string;
  /** What to write in a `status`. By default "done" and "pending". */
  statuses?: { done: string; open: string };
  /** Puts the entries in order, and turns what only this format says into the usual keys. */
  arrange?(entries: Entry[], skip: (entry: Entry, why: Words) => void): Entry[];
}

export interface Entry {
  record: DataRecord;
  index: number;
  headings?: string[];
  /** Neighbours with the same step may run side by side, after the step before. */
  step?: unknown;
}

export interface DataTasks {
  format: DataFormat;
  listPath: string[];
  /** In the order to run them. */
  tasks: { spec: TaskSpec; path: DataPath; hasOwnId: boolean }[];
  skipped: { text: string; path: DataPath; why: Words }[];
}

/** The dependencies are not looked at yet. */
export function dataTasks(value: unknown, formats: DataFormat[], refuse: Refuse): DataTasks {
  const format = formats.find((each) => each.find(value));
  const listPath = format?.find(value) ?? [];
  const items = listPath.reduce<unknown>((outer, key) => (outer as DataRecord)[key], value) ?? [];
  if (format && !Array.isArray(items))
    throw refuse(listPath, words("task-file.not-a-list", { key: quote(listPath.join(".")) }));
  if (!format || !Array.isArray(items) || items.length === 0)
    throw refuse(listPath, words("task-file.no-tasks-in-data"));
  const tooMany = countProblem(items.length);
  if (tooMany) throw refuse(listPath, tooMany);

  const written = items.map((item, index): Entry => {
    if (isRecord(item) || typeof item === "string") return { record: isRecord(item) ? item : { title: item }, index };
    throw refuse([...listPath, index], words("task-file.not-a-task", { number: index + 1 }));
  });
  const skipped: DataTasks["skipped"] = [];
  const skip = ({ record, index }: Entry, why: Words) =>
    skipped.push({ text: textOf(record, "title"), path: [...listPath, index], why });
  const ids = uniqueIds(written.map(({ record }) => textOf(record, "id")));
  const tasks = (format.arrange?.(written, skip) ?? written).map(({ record, index, headings = [], step }) => {
    const path = [...listPath, index];
    const task = readTask(record, (at, problem) =>
      refuse([...path, ...at], words("task-file.problem-in-task", { number: index + 1, problem })),
    );
    // A repeated id stays as it is, to be refused: dependsOn could mean either task.
    const id = task.id || (textOf(record, "id") ? `t${index + 1}` : (ids[index] as string));
    return { spec: { ...task, id, ...(headings.length > 0 && { headings }) }, path, hasOwnId: Boolean(task.id), step };
  });
  if (tasks.length === 0) throw refuse(listPath, words("task-file.no-tasks-in-data"));
  addImpliedOrder(tasks);
  return { format, listPath, tasks, skipped };
}

export function listUnder(value: unknown, spelling: string): string[] | undefined {
  const key = isRecord(value) ? keyNamed(value, spelling) : undefined;
  return key === undefined ? undefined : [key];
}

/** Entries without a usable priority come last. */
export function byPriority(entries: Entry[]): Entry[] {
  const rankOf = ({ record }: Entry) => {
    const priority = textOf(record, "priority").toLowerCase();
    const named = ["critical", "high", "medium", "low"].indexOf(priority);
    return named >= 0 ? named : Number(/-?\d+(\.\d+)?/.exec(priority)?.[0] ?? Number.MAX_SAFE_INTEGER);
  };
  return entries
    .map((entry) => ({
      ...entry,
      rank: rankOf(entry),
      record: without(entry.record, keysFor(entry.record, "priority")),
    }))
    .sort((a, b) => a.rank - b.rank);
}
