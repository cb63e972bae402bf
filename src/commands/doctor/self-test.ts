import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.js";
import type { Say } from "../../core/words/index.js";
import { replaceFile } from "../../system/files.js";
import { isLocked, tryLock } from "../../system/lock.js";
import type { Finding, Probe } from "./probe.js";

const TESTS: Record<string, (file: string, say: Say) => string | Promise<string>> = {
  locking,
  "atomic writes": atomicWrites,
  detaching,
};
const PATIENCE_MS = 15_000;

/** Tries what a run relies on, on the disk where its locks and state would be. */
export const selfTest: Probe = ({ workspace: { gitDir, stateDir, root }, say }) => {
  const place = [gitDir, stateDir].find((folder) => existsSync(folder)) ?? root;
  const attempt = async ([name, test]: [string, (typeof TESTS)[string]]): Promise<Finding> => {
    let folder: string | undefined;
    try {
      folder = mkdtempSync(join(place, ".longrun-doctor-"));
      return { name, state: "ok", detail: await test(join(folder, "file"), say) };
    } catch (error) {
      const fix = say("doctor.use-local-disk", { place });
      return { name, state: "failed", detail: messageOf(error), fix };
    } finally {
      if (folder) rmSync(folder, { recursive: true, force: true });
    }
  };
  return Promise.all(Object.entries(TESTS).map(attempt));
};

function locking(file: string, say: Say): string {
  const lock = take(file, say);
  const keepsOut = isLocked(file);
  closeSync(lock);
  if (!keepsOut) throw new Error(say("doctor.lock-lets-in"));
  if (isLocked(file)) throw new Error(say("doctor.lock-stays"));
  return say("doctor.lock-works");
}

function atomicWrites(file: string, say: Say): string {
  replaceFile(file, "old");
  const reader = openSync(file, "r");
  try {
    replaceFile(file, "new");
    if (readFileSync(reader, "utf8") !== "old") throw new Error(say("doctor.file-changed"));
    if (readFileSync(file, "utf8") !== "new") throw new Error(say("doctor.write-lost"));
    return say("doctor.write-works");
  } finally {
    closeSync(reader);
  }
}

/** As a supervisor is started: in a session of its own, with the lock handed down. */
async function detaching(file: string, say: Say): Promise<string> {
  const lock = take(file, say);
  const child = spawn(process.execPath, ["-e", "console.log(); process.stdin.resume()"], {
    detached: true,
    stdio: ["pipe", "pipe", "ignore", lock],
    timeout: PATIENCE_MS,
    killSignal: "SIGKILL",
  });
  closeSync(lock);
  const gone = once(child, "exit");
  const started = await Promise.race([once(child.stdout!, "data").then(() => true), gone.then(() => false)]);
  if (!started) throw new Error(say("doctor.detach-failed"));
  const holds = isLocked(file);
  process.kill(-child.pid!, "SIGKILL");
  await gone;
  if (!holds) throw new Error(say("doctor.lock-not-inherited"));
  if (isLocked(file)) throw new Error(say("doctor.lock-outlived"));
  return say("doctor.detach-works");
}

function take(file: string, say: Say): number {
  const lock = tryLock(file);
  if (lock === undefined) throw new Error(say("doctor.lock-not-taken"));
  return lock;
}
