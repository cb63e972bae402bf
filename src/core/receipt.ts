import * as z from "zod";
import { Check } from "./check.js";
import { Evidence, Proof } from "./task.js";

const Id = z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/);
const Form = z.string().regex(/^\d{6} [\da-f]{40,64}$/);
const Outcome = z.object({ passed: z.boolean(), failed: z.array(z.string()) }).nullable();

/** What a run claims, in a form that can be repeated with nothing but the code. */
export const Receipt = z.object({
  formatVersion: z.literal(1),
  runId: z.string(),
  goal: z.string(),
  endedAt: z.string(),
  state: z.enum(["complete", "blocked"]),
  forced: z.boolean(),
  tree: Id,
  start: z.object({
    commit: Id.nullable(),
    tree: Id,
    /** Where the tree differed from the commit. A form is git's mode and blob id; all zeros is no file. */
    uncommitted: z.array(z.object({ path: z.string(), form: Form })),
  }),
  /** `original` is the file as it was, in base64, when the starting commit does not hold it. */
  changes: z.array(z.object({ path: z.string(), before: Form, after: Form, original: z.string().optional() })),
  /** `null` is a check that was not run. With `late`, `before` is from the middle of the run. */
  checks: z.array(Check.extend({ before: Outcome, after: Outcome, late: z.boolean(), tolerated: z.boolean() })),
  yardstick: z.object({
    /** The tests, and what defines the checks, at the start. */
    files: z.array(z.string()).optional(),
    edited: z.array(z.string()),
    allowed: z.array(z.string()),
    added: z.array(z.string()),
    protect: z.array(z.string()).optional(),
  }),
  tasks: z.array(
    z.object({ id: z.string(), title: z.string(), evidence: Evidence.nullable(), proof: Proof.optional() }),
  ),
  openTasks: z.array(z.string()),
  taskFile: z.string().nullable(),
  setup: z.string().nullable(),
  checkTimeoutMs: z.number().positive(),
});
export type Receipt = z.infer<typeof Receipt>;
