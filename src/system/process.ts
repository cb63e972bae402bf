import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { codeOf } from "../core/errors.js";
import { awakeMs } from "./clock.js";
import { type Reaper, startReaper } from "./process-reaper.js";
import type { ProcessRequest, ProcessResult } from "./process-request.js";
import { endFamily } from "./process-sweep.js";
import { listPids, outputPipesOf } from "./process-table.js";

export type { ProcessRequest, ProcessResult };

const MARK = "LONGRUN_MARK_";
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Over a longer time the system may have given an old process's id to one of ours. */
const PIDS_STAY_UNIQUE_MS = 2000;
const MOMENT_MS = 1000;

const instance = `${process.pid}x${Math.random().toString(16).slice(2)}`;
const groupsAtWork = new Set<number>();
const reapers = new Set<Reaper>();
let calls = 0;

/** Runs a program. However it ends, nothing that it started is alive when this resolves. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  if (request.signal?.aborted) return { ending: "stopped", exitCode: null };
  if (request.sandbox) return (await import("./sandbox/run.js")).runInSandbox(request, request.sandbox, runProcess);
  // The mark is a variable's name, not its value, so a LongRun inside a LongRun adds to the marks and hides none.
  const name = `${MARK}${request.owner}_${instance}_${++calls}`;
  const marks = { ...inheritedMarks(), [name]: "1" };
  const older = new Set(listPids());
  const began = performance.now();
  const child = spawn(request.command, request.args, {
    cwd: request.cwd,
    env: { ...request.env, ...marks },
    detached: true,
    stdio: request.talk ? ["pipe", "pipe", "pipe", "ipc"] : "pipe",
  }) as ChildProcessWithoutNullStreams;
  const leader = child.pid;
  if (leader === undefined) {
    const [error] = await once(child, "error");
    if (codeOf(error) === "ENOENT" || codeOf(error) === "EACCES") return { ending: "not-found", exitCode: null };
    throw error;
  }
  request.talk?.(child, marks);
  const pipes = outputPipesOf(leader);
  groupsAtWork.add(leader);
  tellReapers();

  const closed = new Promise((resolve) => child.once("close", resolve));
  const faults: unknown[] = [];
  const result = await firstEnding(child, request, faults);
  if (request.interruptFirst && result.ending !== "exited" && child.kill("SIGINT")) await within(MOMENT_MS, closed);
  const brief = performance.now() - began < PIDS_STAY_UNIQUE_MS;
  await endFamily({ mark: `${name}=`, leader, pipes, older: brief ? older : undefined });
  groupsAtWork.delete(leader);
  tellReapers();

  // The pipes still hold the last output; only a process that we could not end keeps them open.
  await within(MOMENT_MS, closed);
  for (const pipe of child.stdio) pipe?.destroy();
  child.unref();
  if (faults.length > 0) throw faults[0];
  return result;
}

/** Ends whatever an earlier supervisor of this owner left running. */
export function endProcessesOf(owner: string): Promise<void> {
  return endFamily({ mark: `${MARK}${owner}_` });
}

/** For a program that is started without `runProcess`, so that `reapOnDeath` covers it too. */
export const REAPED: NodeJS.ProcessEnv = { [`${MARK}_${instance}_0`]: "1" };

/** Whether this process is itself one of the owner's, as a check or a commit hook is. */
export function isStartedBy(owner: string): boolean {
  return Object.keys(inheritedMarks()).some((name) => name.startsWith(`${MARK}${owner}_`));
}

/** Sees to it that what `runProcess` started ends even if this process is killed. Returns the way to call that off. */
export function reapOnDeath(): () => void {
  const reaper = startReaper(`_${instance}_[0-9]*=`);
  reapers.add(reaper);
  tellReapers();
  return () => {
    reapers.delete(reaper);
    reaper.dismiss();
  };
}

/** Calls back once `dueInMs` is no longer positive, however far off that is. Returns the way to cancel. */
export function alarm(dueInMs: () => number, ring: () => void): () => void {
  let timer: NodeJS.Timeout;
  const set = () => {
    timer = setTimeout(() => (dueInMs() > 0 ? set() : ring()), Math.max(1, Math.min(dueInMs(), LONGEST_TIMER_MS)));
  };
  set();
  return () => clearTimeout(timer);
}

/** Feeds and reads the process until it exits or has to be ended. What a listener throws is put in `faults`. */
function firstEnding(
  child: ChildProcessWithoutNullStreams,
  { input = "", signal, timeoutMs = Infinity, idleMs = Infinity, onStdout, onStderr }: ProcessRequest,
  faults: unknown[],
): Promise<ProcessResult> {
  return new Promise((resolve) => {
    const began = awakeMs();
    let heard = began;
    const end = (ending: ProcessResult["ending"], exitCode: number | null = null) => {
      for (const cancel of alarms) cancel();
      signal?.removeEventListener("abort", stop);
      resolve({ ending, exitCode });
    };
    const stop = () => end("stopped");
    const alarms = [
      alarm(
        () => began + timeoutMs - awakeMs(),
        () => end("timed-out"),
      ),
      alarm(
        () => heard + idleMs - awakeMs(),
        () => end("idle"),
      ),
    ];
    const passTo = (listener?: (chunk: Buffer) => void) => (chunk: Buffer) => {
      heard = awakeMs();
      try {
        if (faults.length === 0) listener?.(chunk);
      } catch (fault) {
        faults.push(fault);
        stop();
      }
    };
    signal?.addEventListener("abort", stop);
    child.once("exit", (code) => end("exited", code));
    child.stdout.on("data", passTo(onStdout));
    child.stderr.on("data", passTo(onStderr));
    // A program is free to exit without reading its input.
    child.stdin.on("error", () => {});
    if (typeof input === "string") child.stdin.end(input);
    else input.pipe(child.stdin);
  });
}

/** Timers run before input is read, so after a busy spell the input gets one more turn. */
async function within(ms: number, event: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([event, new Promise((resolve) => (timer = setTimeout(() => setImmediate(resolve), ms)))]);
  clearTimeout(timer);
}

function inheritedMarks(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.keys(process.env).flatMap((name) => (name.startsWith(MARK) ? [[name, "1"]] : [])));
}

function tellReapers(): void {
  for (const reaper of reapers) reaper.watch(groupsAtWork);
}
