import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { replaceFile } from "../../system/files.js";
import { isLocked, tryLock } from "../../system/lock.js";
import type { Finding, Probe } from "./probe.js";

const TESTS: Record<string, (file: string) => string | Promise<string>> = {
  locking,
  "atomic writes": atomicWrites,
  detaching,
};
const PATIENCE_MS = 15_000;

/** Tries what a run relies on, on the disk where its locks and state would be. */
export const selfTest: Probe = ({ workspace: { gitDir, stateDir, root } }) => {
  const place = [gitDir, stateDir].find((folder) => existsSync(folder)) ?? root;
  const attempt = async ([name, test]: [string, (typeof TESTS)[string]]): Promise<Finding> => {
    let folder: string | undefined;
    try {
      folder = mkdtempSync(join(place, ".longrun-doctor-"));
      return { name, state: "ok", detail: await test(join(folder, "file")) };
    } catch (error) {
      const fix = `Keep the workspace on a local disk that you can write to and that has room: ${place} will not do.`;
      return { name, state: "failed", detail: messageOf(error), fix };
    } finally {
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  };
  return Promise.all(Object.entries(TESTS).map(attempt));
};

function locking(file: string): string {
  const lock = take(file);
  const keepsOut = isLocked(file);
  closeSync(lock);
  if (!keepsOut) throw new Error("a lock lets a second holder in");
  if (isLocked(file)) throw new Error("a lock stays after it is let go");
  return "a second holder is kept out";
}

function atomicWrites(file: string): string {
  replaceFile(file, "old");
  const reader = openSync(file, "r");
  try {
    replaceFile(file, "new");
    if (readFileSync(reader, "utf8") !== "old") throw new Error("a file changed under its reader");
    if (readFileSync(file, "utf8") !== "new") throw new Error("a write was lost");
    return "a file is replaced whole";
  } finally {
    closeSync(reader);
  }
}

/** As a supervisor is started: in a session of its own, with the lock handed down. */
async function detaching(file: string): Promise<string> {
  const lock = take(file);
  const child = spawn(process.execPath, ["-e", "console.log(); process.stdin.resume()"], {
    detached: true,
    stdio: ["pipe", "pipe", "ignore", lock],
    timeout: PATIENCE_MS,
    killSignal: "SIGKILL",
  });
  closeSync(lock);
  const gone = once(child, "exit");
  const started = await Promise.race([once(child.stdout!, "data").then(() => true), gone.then(() => false)]);
  if (!started) throw new Error("a detached process did not start");
  const holds = isLocked(file);
  process.kill(-child.pid!, "SIGKILL");
  await gone;
  if (!holds) throw new Error("a detached process did not inherit the lock");
  if (isLocked(file)) throw new Error("a lock outlived its holder");
  return "a detached process holds the lock until it dies";
}

function take(file: string): number {
  const lock = tryLock(file);
  if (lock === undefined) throw new Error("a free lock could not be taken");
  return lock;
}
