import { type Words, words } from "./words/index.js";

export interface GraphTask {
  readonly id: string;
  readonly dependsOn: readonly string[];
}

/** Why these tasks cannot be put in an order, with the fix; undefined when they can. */
export function graphProblem(tasks: readonly GraphTask[]): string | undefined {
  return locateGraphProblem(tasks)?.problem.message;
}

/** The same, with the position of the task at fault. */
export function locateGraphProblem(tasks: readonly GraphTask[]): { index: number; problem: Words } | undefined {
  const byId = new Map<string, GraphTask>();
  for (const [index, task] of tasks.entries()) {
    if (byId.has(task.id)) return { index, problem: words("task-file.repeated-id", { id: task.id }) };
    byId.set(task.id, task);
  }
  for (const [index, task] of tasks.entries()) {
    const unknown = task.dependsOn.find((id) => !byId.has(id));
    if (unknown === undefined) continue;
    const known = shorten([...byId.keys()]).join(", ");
    return { index, problem: words("task-file.unknown-dependency", { id: task.id, unknown, known }) };
  }
  const cycle = findCycle(byId);
  if (!cycle) return undefined;
  return {
    index: tasks.findIndex((task) => task.id === cycle[0]),
    problem: words("task-file.cycle", { cycle: shorten(cycle).join(" -> ") }),
  };
}

/** Depth first, on a stack of our own: a chain may be thousands of tasks long. */
function findCycle(byId: ReadonlyMap<string, GraphTask>): string[] | undefined {
  const seen = new Map<string, "on-path" | "cleared">();
  for (const root of byId.keys()) {
    const path = [{ id: root, next: 0 }];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      seen.set(step.id, "on-path");
      const id = byId.get(step.id)?.dependsOn[step.next++];
      if (id === undefined) {
        seen.set(step.id, "cleared");
        path.pop();
      } else if (seen.get(id) === "on-path") {
        const ids = path.map((each) => each.id);
        return [...ids.slice(ids.indexOf(id)), id];
      } else if (!seen.has(id)) path.push({ id, next: 0 });
    }
  }
  return undefined;
}

function shorten(ids: string[]): string[] {
  return ids.length <= 12 ? ids : [...ids.slice(0, 8), `(${ids.length - 10} more)`, ...ids.slice(-2)];
}
