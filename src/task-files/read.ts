import { LongRunError } from "../core/errors.js";
import { locateGraphProblem } from "../core/task-graph.js";
import type { TaskSpec } from "../core/task-spec.js";
import { type Words, words } from "../core/words/index.js";
import { dataTasks } from "./data/list.js";
import { DATA_FORMATS, openPlan } from "./formats/index.js";
import type { FoundTask, Plan } from "./plan.js";
import { lineCounter, problemAt, quote, readSource, type Source } from "./source.js";

export { NativeTaskFile } from "./schema.js";

/** Reads a task file in any format. */
export function readPlan(path: string): Plan {
  const source = readSource(path);
  const { tasks, skipped = [], criteria = [], background = "" } = openPlan(source).read();
  const lineAt = lineCounter(source.text);
  const notTaken = skipped
    .toSorted((a, b) => a.start - b.start)
    .map(({ text, start, why }) => {
      const lineNumber = lineAt(start);
      return { ...words("task-file.not-taken", { lineNumber, text: quote(text), why }), text, lineNumber };
    });
  return { tasks: soundTasksIn(source, tasks), notTaken, criteria, background };
}

export function readTaskFile(path: string): TaskSpec[] {
  return readPlan(path).tasks;
}

/** The tasks of a plan that is already parsed, such as a planner's reply. */
export function tasksFromValue(value: unknown): TaskSpec[] {
  const refuse = (_: unknown, problem: Words) =>
    new LongRunError("bad-input", words("task-file.problem-in-plan", { problem }));
  return soundTasks(dataTasks(value, DATA_FORMATS, refuse).tasks, refuse);
}

/** The mission, followed by what the plan says to every task. Agents read it, so it is in English. */
export function missionWithPlan(mission: string, { criteria, background }: Plan): string {
  const list = criteria.map((criterion) => `- ${criterion.replaceAll("\n", "\n  ")}`).join("\n");
  const parts = [
    mission,
    list && `The whole job must meet these criteria:\n\n${list}`,
    background && `The plan also says this. It is background, and adds no task:\n\n${background}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function soundTasksIn(source: Source, tasks: FoundTask[]): TaskSpec[] {
  return soundTasks(tasks, (task, problem) => problemAt(source, task.start, problem));
}

function soundTasks<T extends { spec: TaskSpec }>(tasks: T[], refuse: (task: T, problem: Words) => Error): TaskSpec[] {
  const specs = tasks.map((task) => task.spec);
  const found = locateGraphProblem(specs);
  if (found) throw refuse(tasks[found.index] as T, found.problem);
  return specs;
}
