import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { redactor } from "../system/secrets.js";
import { keepActivity } from "./live-output.js";
import type { RunFolder } from "./run-folder.js";

const LONGEST_TEXT = 4_000;

/**
 * Tool calls, hooks and errors: worth keeping, but no part of the state, so a failure to write is passed over.
 * An entry with a `role` is also shown live. An agent's prose is only shown, since its session's log has it.
 */
export function logActivity(folder: RunFolder, entry: object, now = Date.now()): void {
  const redact = redactor(folder.workspace.env);
  const clean = (_key: string, field: unknown): unknown =>
    typeof field === "string" ? redact(field).slice(0, LONGEST_TEXT) : field;
  const line = JSON.stringify({ at: new Date(now), ...entry }, clean);
  const { type, role, task } = entry as Partial<Record<string, string>>;
  if (role) keepActivity(folder, { role, task }, line);
  try {
    if (type !== "text") appendFileSync(join(folder.dir, "hook-events.jsonl"), `${line}\n`);
  } catch {}
}
