import {
  appendFileSync,
  closeSync,
  copyFileSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  statSync,
} from "node:fs";
import { join } from "node:path";
import type { JournalEntry } from "../core/events.js";
import type { RunFolder } from "./run-folder.js";

const FILE = "journal.jsonl";

/** Whatever stands past `bytes` was written for a change that never happened. */
export function appendToCopy({ copyDir }: RunFolder, bytes: number, lines: string): number {
  const fd = openSync(join(copyDir, FILE), "a");
  try {
    const kept = Math.min(bytes, fstatSync(fd).size);
    ftruncateSync(fd, kept);
    appendFileSync(fd, lines);
    return kept + Buffer.byteLength(lines);
  } finally {
    closeSync(fd);
  }
}

export function appendToJournal({ dir, copyDir }: RunFolder, bytes: number, lines: string): void {
  const path = join(dir, FILE);
  if (statSync(path, { throwIfNoEntry: false })?.size === bytes) appendFileSync(path, lines);
  else copyFileSync(join(copyDir, FILE), path);
}

/** The entries between two values of `journal.bytes`. */
export function readJournal({ dir, copyDir, archived }: RunFolder, from: number, to: number): JournalEntry[] {
  if (to <= from) return [];
  const bytes = Buffer.alloc(to - from);
  const fd = openSync(join(archived ? dir : copyDir, FILE), "r");
  try {
    const lines = bytes.toString("utf8", 0, readSync(fd, bytes, 0, bytes.length, from)).split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  } finally {
    closeSync(fd);
  }
}
