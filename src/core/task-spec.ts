import * as z from "zod";
import { Words } from "./words/schema.js";

/** A task as a task file, a planner or `task add` describes it, with every default filled in. */
export const TaskSpec = z.object({
  id: z.string(),
  title: z.string(),
  /** All further text of the task, as Markdown: steps, notes, subtasks, prose and code. */
  details: z.string().optional(),
  /** The headings that it stands under in its plan, the outermost first. */
  headings: z.array(z.string()).optional(),
  criteria: z.array(z.string()),
  dependsOn: z.array(z.string()),
  checks: z.array(z.string()),
  mayEdit: z.array(z.string()),
  /** Pictures that the assistant compares with the criteria. */
  images: z.array(z.string()),
  optional: z.boolean(),
  /** Why an optional task was set aside, such as the heading that it stands under. */
  optionalBecause: z.string().optional(),
  /** The same, in the form that can be shown in another language. */
  optionalReason: Words.optional(),
  done: z.boolean(),
});
export type TaskSpec = z.infer<typeof TaskSpec>;
