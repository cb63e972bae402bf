import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { redactor } from "../system/secrets.js";
import type { RunFolder } from "./run-folder.js";

const LONGEST_TEXT = 4_000;

/** Tool calls, hooks and errors: worth keeping, but no part of the state, so a failure to write is passed over. */
export function logActivity({ dir, workspace }: RunFolder, entry: object, now = Date.now()): void {
  const redact = redactor(workspace.env);
  const clean = (_key: string, field: unknown): unknown =>
    typeof field === "string" ? redact(field).slice(0, LONGEST_TEXT) : field;
  try {
    appendFileSync(join(dir, "hook-events.jsonl"), `${JSON.stringify({ at: new Date(now), ...entry }, clean)}\n`);
  } catch {}
}
