import type * as z from "zod";
import { explain, offsetOf } from "./data/tree.js";
import { parseJson } from "./data/json.js";
import { problemAt, readSource } from "./source.js";

/** JSON as people save it: a BOM, CRLF, comments, trailing commas. A file with nothing in it reads as `{}`. */
export function readDataFile<T>(path: string, schema: z.ZodType<T>): T {
  const source = readSource(path);
  const root = parseJson(source);
  const result = schema.safeParse(root.value, { reportInput: true });
  if (result.success) return result.data;
  const { path: at, problem } = explain(result.error);
  throw problemAt(source, offsetOf(root, at), problem);
}
