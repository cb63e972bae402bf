import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Run } from "../store/run.js";
import { plainLine } from "./plain.js";

const TAIL_BYTES = 64 * 1024;

/** For each task with a session in flight, the last tool call of that session, as one safe line. */
export function currentActions(run: Pick<Run, "state" | "folder">): Map<string, string> {
  const starts = new Map(run.state.tasks.flatMap(({ id, session }) => (session ? [[id, session.startedAt]] : [])));
  const actions = new Map<string, string>();
  if (starts.size === 0) return actions;
  for (const line of tailOf(join(run.folder.dir, "hook-events.jsonl")).split("\n")) {
    try {
      const { at, task, type, name, detail = "" } = JSON.parse(line);
      if (type === "tool" && at >= starts.get(task)!) actions.set(task, plainLine(`${name} ${detail}`, 200));
    } catch {
      // The tail begins in the middle of a line, and its last line may be half written.
    }
  }
  return actions;
}

function tailOf(path: string): string {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const bytes = Buffer.alloc(TAIL_BYTES);
    return bytes.toString("utf8", 0, readSync(fd, bytes, 0, TAIL_BYTES, Math.max(0, fstatSync(fd).size - TAIL_BYTES)));
  } catch {
    return "";
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
