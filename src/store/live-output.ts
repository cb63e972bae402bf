import { appendFileSync, closeSync, fstatSync, openSync, readSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Activity } from "../core/session.js";
import { shortDigest } from "../system/digest.js";
import { ensureFolder, namesIn, readIfThere, replaceFile } from "../system/files.js";
import { redactingSink, redactor } from "../system/secrets.js";
import type { RunFolder } from "./run-folder.js";

// The end of what each agent and each check is saying now, in `live/`. No run depends on it, so no write may fail one.

interface Author {
  role: string;
  task?: string;
}

export interface RunningCheck {
  command: string;
  startedAt: number;
  output: string;
}

const TAIL_BYTES = 32 * 1024;
const WRITE_EVERY_MS = 400;
/** A check's file that is older than this was left by a process that was killed. */
const STALE_MS = 10_000;

let checksWatched = 0;

/** `line` is JSON, with no secret in it. */
export function keepActivity(folder: RunFolder, author: Author, line: string): void {
  const path = activityFile(folder, author);
  quietly(() => {
    ensureFolder(liveFolder(folder));
    appendFileSync(path, `${line}\n`);
    if (statSync(path).size > 4 * TAIL_BYTES) replaceFile(path, tailOf(path));
  });
}

/** What an agent has said and done lately, in its session that began at `since`. */
export function recentActivity(folder: RunFolder, author: Author, since: string): Activity[] {
  return tailOf(activityFile(folder, author))
    .split("\n")
    .flatMap((line) => quietly(() => JSON.parse(line)) ?? [])
    .filter(({ at }) => at >= since);
}

/** Keeps the end of a check's output until `close`. A quick check is over before anything is written. */
export function watchCheck(folder: RunFolder, command: string): { write(chunk: Buffer): void; close(): void } {
  const { env } = folder.workspace;
  const path = join(liveFolder(folder), `check-${process.pid}-${(checksWatched += 1)}.json`);
  const about = { command: redactor(env)(command), startedAt: Date.now() };
  let tail = Buffer.alloc(0);
  const sink = redactingSink(env, (chunk) => (tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES)));
  const save = (): void => {
    ensureFolder(liveFolder(folder));
    replaceFile(path, JSON.stringify({ ...about, output: tail.toString(), savedAt: Date.now() }));
  };
  const timer = setInterval(() => quietly(save), WRITE_EVERY_MS).unref();
  return {
    write: (chunk) => sink.write(chunk),
    close() {
      clearInterval(timer);
      quietly(() => rmSync(path));
    },
  };
}

export function runningChecks(folder: RunFolder): RunningCheck[] {
  return namesIn(liveFolder(folder))
    .filter((name) => /^check-.*\.json$/.test(name))
    .flatMap((name) => quietly(() => JSON.parse(readIfThere(join(liveFolder(folder), name))!)) ?? [])
    .filter(({ savedAt }) => Date.now() - savedAt < STALE_MS);
}

/** The end of a file, which may begin in the middle of a line. Empty if there is no such file. */
export function tailOf(path: string, most = TAIL_BYTES): string {
  const file = quietly(() => openSync(path, "r"));
  if (file === undefined) return "";
  try {
    const bytes = Buffer.alloc(most);
    return bytes.toString("utf8", 0, readSync(file, bytes, 0, most, Math.max(0, fstatSync(file).size - most)));
  } finally {
    closeSync(file);
  }
}

function liveFolder({ dir }: RunFolder): string {
  return join(dir, "live");
}

function activityFile(folder: RunFolder, { role, task = "" }: Author): string {
  return join(liveFolder(folder), `${role}-${shortDigest(task, 8)}.jsonl`);
}

function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
