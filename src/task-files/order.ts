import type { TaskSpec } from "../core/task-spec.js";

/**
 * Makes each task wait for the step before its own. Neighbours with the same `step` may run side by side, and a task
 * with none is left as it is.
 */
export function addImpliedOrder(tasks: { spec: TaskSpec; step?: unknown }[]): void {
  // Nothing is made to wait for a task that itself waits for a later one, which could close a cycle.
  const safe = new Set<string>();
  let previous: TaskSpec[] = [];
  let current: TaskSpec[] = [];
  let currentStep: unknown;
  for (const { spec, step } of tasks) {
    if (spec.dependsOn.every((id) => safe.has(id))) safe.add(spec.id);
    if (step === undefined || spec.optional) continue;
    if (step !== currentStep) {
      // A step that is done holds nothing up, so what was open before it still has to.
      const passedOn = current.every((task) => task.done) ? previous.filter((task) => !task.done) : [];
      [previous, current, currentStep] = [[...passedOn, ...current], [], step];
    }
    spec.dependsOn = [...new Set([...spec.dependsOn, ...previous.map(({ id }) => id)])];
    if (safe.has(spec.id)) current.push(spec);
  }
}
