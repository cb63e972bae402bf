import * as z from "zod";
import { Words } from "./words/schema.js";

/** Something that LongRun evaluates itself. `name` is the shell command, or the file that is looked at. */
export const Check = z.object({
  kind: z.enum(["command", "deliverable", "checklist", "sources", "hidden"]),
  name: z.string(),
});
export type Check = z.infer<typeof Check>;

export const CheckResult = Check.extend({
  passed: z.boolean(),
  /** The lines worth reading. */
  output: z.string(),
  /** Why a command gave no verdict of its own: it timed out, or was not found. */
  cause: z.string().optional(),
  /** The same, or why the test guard does not believe a pass, for any language. */
  said: Words.optional(),
  /** Failing tests by name, where the runner prints them. */
  failed: z.array(z.string()),
  /** How many tests ran, where the runner says. */
  ran: z.number().nullable(),
  skipped: z.number().optional(),
  /** Two runs on one tree disagreed. */
  flaky: z.boolean().optional(),
  /** The test guard's finding: this is the result with these files as they were. */
  withOriginals: z.array(z.string()).optional(),
  /** Red from the start and nobody's task: reported, not repaired. */
  tolerated: z.boolean().optional(),
});
export type CheckResult = z.infer<typeof CheckResult>;
