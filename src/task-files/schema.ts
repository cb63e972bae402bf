import * as z from "zod";
import { type Words, words } from "../core/words/index.js";

const MAX_TASKS = 5000;

export function countProblem(count: number): Words | undefined {
  return count > MAX_TASKS ? words("task-file.too-many-tasks", { count }) : undefined;
}

const texts = (description: string) => z.array(z.string()).default([]).describe(description);

export const NativeTask = z.object({
  id: z.string().optional().describe("Names the task in commands and in dependsOn. By default t1, t2… by position."),
  title: z.string().trim().min(1, "it is empty").describe("What to do."),
  details: z.string().optional().describe("Further text for the worker, as Markdown."),
  criteria: texts("What must be true when the task is done."),
  dependsOn: texts("Ids of the tasks that must be done first."),
  checks: texts("Shell commands that must exit 0. One that fails before the work and passes after it is proof."),
  mayEdit: texts("Globs of the existing tests and check definitions that this task may change."),
  images: texts("Pictures that the assistant compares with the criteria."),
  optional: z.boolean().default(false).describe("Listed, but not run."),
  done: z.boolean().default(false).describe("Taken as done, and not run."),
});

/** The native form of a task file. The readers also take looser spellings of it. */
export const NativeTaskFile = z.object({ tasks: z.array(NativeTask).min(1).max(MAX_TASKS) });
