import { statSync } from "node:fs";
import * as z from "zod";
import { jsonObjectsIn } from "../agents/reply.js";
import { shorten } from "../core/text.js";
import { readText } from "../system/text.js";

const REPORT_BYTES = 1_000_000;
const text = z
  .string()
  .trim()
  .min(1)
  .transform((written) => shorten(written, 2_000));
// One field of the wrong shape does not cost the worker its other words.
const maybe = text.optional().catch(undefined);

/** What a worker may tell LongRun. None of it completes anything. */
export const Report = z.object({
  status: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["done", "partial", "blocked"]))
    .catch("done"),
  summary: maybe,
  question: maybe,
  decisions: listOf(z.object({ text, why: maybe }).or(text.transform((one) => ({ text: one })))),
  failedApproaches: listOf(
    z.object({ tried: text, result: maybe, lesson: maybe }).or(text.transform((tried) => ({ tried }))),
  ),
});
export type Report = z.infer<typeof Report>;

/** With no report, or none that can be read, the work is simply checked. */
export function readReport(path: string, redact: (text: string) => string): Report {
  const stats = statSync(path, { throwIfNoEntry: false });
  const written = stats?.isFile() && stats.size <= REPORT_BYTES ? jsonObjectsIn(redact(readText(path))).at(-1) : {};
  return Report.safeParse(written).data ?? Report.parse({});
}

function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  const readable = (items: unknown[]): T[] => items.slice(0, 20).flatMap((one) => item.safeParse(one).data ?? []);
  return z.array(z.unknown()).catch([]).transform(readable);
}
