import { distance } from "fastest-levenshtein";
import type { TaskSpec } from "../core/task-spec.js";
import { uniqueIds } from "./ids.js";

type Known = Pick<TaskSpec, "id" | "title">;

/**
 * The tasks of a file that a run does not know yet, with free ids and with dependencies in the run's ids. `known` has
 * to hold dropped tasks too, or they come back.
 */
export function tasksAddedSince(known: Known[], now: TaskSpec[]): TaskSpec[] {
  const unmatched = new Set(known);
  const idInRun = new Map<string, string>();
  // Ids that count move when a task is put in above, so the title leads.
  const rules = [
    (old: Known, task: Known) => old.title === task.title && old.id === task.id,
    (old: Known, task: Known) => old.title === task.title,
    (old: Known, task: Known) => old.id === task.id && (!/^T?\d/i.test(task.id) || isReworded(old.title, task.title)),
  ];
  for (const isSame of rules) {
    for (const task of now.filter(({ id }) => !idInRun.has(id))) {
      const match = [...unmatched].find((old) => isSame(old, task));
      if (match && unmatched.delete(match)) idInRun.set(task.id, match.id);
    }
  }

  const added = now.filter(({ id }) => !idInRun.has(id));
  const freeIds = uniqueIds([...new Set(known.map(({ id }) => id)), ...added.map(({ id }) => id)]).slice(-added.length);
  added.forEach(({ id }, index) => idInRun.set(id, freeIds[index] ?? id));
  const inRun = (id: string) => idInRun.get(id) ?? id;
  return added.map((task) => ({ ...task, id: inRun(task.id), dependsOn: task.dependsOn.map(inRun) }));
}

/** A remark was added or a typing error mended. In doubt a task is new: doing it twice is better than losing it. */
function isReworded(before: string, after: string): boolean {
  const isRemarkAdded = after.startsWith(before) && /^\s*[^\p{L}\p{N}\s]/u.test(after.slice(before.length));
  const digits = (title: string) => title.replace(/\D/g, "");
  return isRemarkAdded || (before.length > 12 && digits(before) === digits(after) && distance(before, after) <= 1);
}
