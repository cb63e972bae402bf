export interface GraphTask {
  readonly id: string;
  readonly dependsOn: readonly string[];
}

/** Why these tasks cannot be put in an order, with the fix; undefined when they can. */
export function graphProblem(tasks: readonly GraphTask[]): string | undefined {
  return locateGraphProblem(tasks)?.message;
}

/** The same, with the position of the task at fault. */
export function locateGraphProblem(tasks: readonly GraphTask[]): { index: number; message: string } | undefined {
  const byId = new Map<string, GraphTask>();
  for (const [index, task] of tasks.entries()) {
    if (byId.has(task.id)) return { index, message: `Two tasks have the id "${task.id}". Give each its own.` };
    byId.set(task.id, task);
  }
  for (const [index, task] of tasks.entries()) {
    const unknown = task.dependsOn.find((id) => !byId.has(id));
    if (unknown === undefined) continue;
    const known = shorten([...byId.keys()]).join(", ");
    const message = `Task "${task.id}" depends on "${unknown}", which is unknown. Remove it or name one of: ${known}.`;
    return { index, message };
  }
  const cycle = findCycle(byId);
  if (!cycle) return undefined;
  return {
    index: tasks.findIndex((task) => task.id === cycle[0]),
    message: `The dependencies form a cycle: ${shorten(cycle).join(" -> ")}. Remove one of them.`,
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
