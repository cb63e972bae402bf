import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, watch } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { liveProcesses } from "../../src/system/process-table.js";
import { fuzzing } from "./fuzzing.mjs";
import { LONGRUN } from "./project.mjs";

/** Seeded dice: `roll(6)` is 0 to 5. */
export function dice(salt) {
  const seed = fuzzing(1).seed + salt;
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 50_000 });
  return (sides) => numbers.pop() % sides;
}

/**
 * When to kill, and whom. Time alone seldom hits the instant in which a file is half written, and means something else
 * on a busy machine, so most moments are counted in changes to files; some of those count git's locks only.
 */
export function momentFrom(roll, mostChanges) {
  const when = [
    { changes: 1 + roll(mostChanges) },
    { changes: 1 + roll(mostChanges), ms: roll(mostChanges / 2) },
    { changes: 1 + roll(mostChanges / 4), of: /\.lock$/ },
    { changes: 0, ms: roll(mostChanges * 8) },
  ][roll(4)];
  return { ...when, reach: ["alone", "with its git", "with all it started"][roll(3)] };
}

/** Runs a command until the moment, if any. `isKilled` is false if it had ended by then. */
export async function runUntil({ root, env }, args, moment, folders = []) {
  const child = spawn(process.execPath, [LONGRUN, ...args], { cwd: root, env, detached: true });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  child.stdin.end();
  let [left, timer] = [moment?.changes, undefined];
  const kill = () => child.exitCode === null && child.signalCode === null && KILLS[moment.reach](child.pid);
  const strike = () => (moment.ms ? (timer = setTimeout(kill, moment.ms)) : kill());
  if (left === 0) strike();
  const watchers = (left ? folders : [])
    .filter((folder) => existsSync(folder))
    .map((folder) => watch(folder, (_, name) => (moment.of?.test(name) ?? true) && --left === 0 && strike()));
  const [code, signal] = await once(child, "close");
  clearTimeout(timer);
  for (const watcher of watchers) watcher.close();
  return { code, output, isKilled: signal === "SIGKILL" };
}

const KILLS = {
  alone: (pid) => send(pid, "SIGKILL"),
  "with its git": (pid) => send(-pid, "SIGKILL"),
  /** As a power cut does: agents, checks, `git commit` and the shell that would tidy up, which have groups of their own. */
  "with all it started"(pid) {
    send(-pid, "SIGSTOP");
    for (const child of liveProcesses().filter(({ parent }) => parent === pid)) send(-child.pid, "SIGKILL");
    send(-pid, "SIGKILL");
  },
};

function send(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended, or leads no group.
  }
}

/** The processes that have a project's environment. */
export function processesOf({ outside }) {
  const isOurs = ({ environment }) => environment.includes(`OUTSIDE=${outside}`);
  return liveProcesses().flatMap((one) => (isOurs(one) ? one.pid : []));
}

/** Where a run's writes show. Only a folder that is there can be watched, so they are made. */
export function foldersOf({ root }) {
  const inGit = ["", "longrun", "longrun/runs", "refs/heads", "refs/longrun", "refs/remotes/origin", "worktrees"];
  const folders = [root, ...inGit.map((folder) => join(root, ".git", folder))];
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  return folders;
}
