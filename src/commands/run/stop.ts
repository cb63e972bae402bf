import { isByHand } from "../../core/queries.js";
import { STOPPED, TERMINATED } from "../../engine/halt.js";
import { closeSync } from "node:fs";
import type { RunState, RunStatus } from "../../core/state.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor, type Supervisor, supervisorFiles, workLockOf } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { systemClock } from "../../system/clock.js";
import { isLocked, tryLock } from "../../system/lock.js";
import { endProcessesOf } from "../../system/process.js";
import { liveProcesses } from "../../system/process-table.js";
import { ownerOf } from "../../engine/checkout.js";
import { openRun, refuseAgents } from "../../engine/open.js";
import { readStatus } from "../inspect/status.js";

const PATIENCE_MS = 15_000;

/** Pauses a run, and returns when its processes are gone. With no name, it is the one that is running. */
export async function stopRun(workspace: Workspace, wanted?: string): Promise<RunStatus> {
  refuseAgents(workspace, "stop a run");
  const supervisor = await liveSupervisor(workspace);
  const run = await openRun(workspace, wanted ?? supervisor?.runId);
  if (supervisor?.runId === run.folder.id) await endSupervisor(workspace, supervisor);
  await endProcessesOf(ownerOf(run));
  // The hooks hold an open session to its run for as long as that is driven by hand.
  const isAtWork = (state: RunState): boolean =>
    state.state === "running" || state.reason?.code === TERMINATED.code || (isByHand(state) && state.host !== null);
  if (isAtWork(await run.refresh()))
    await run.update((state) => (isAtWork(state) ? [{ type: "run.paused", reason: STOPPED }] : []));
  await tidyUp(run);
  return readStatus(run.folder);
}

/** What a killed supervisor could not do on its way out, unless someone else is at work here by now. */
async function tidyUp(run: Run): Promise<void> {
  const { workspace, archived } = run.folder;
  const lock = archived ? undefined : tryLock(workLockOf(workspace));
  if (lock === undefined) return;
  try {
    if (isLocked(supervisorFiles(workspace).lock)) return;
    await (await import("../../engine/take-over.js")).clearTheWay(run);
    await (await import("../../engine/places/in-worktrees.js")).clearWorktrees(run);
  } finally {
    closeSync(lock);
  }
}

async function endSupervisor(workspace: Workspace, { pid }: Supervisor): Promise<void> {
  const hasLetGo = async (): Promise<boolean> => (await liveSupervisor(workspace))?.pid !== pid;
  for (const signal of ["SIGINT", "SIGKILL"]) {
    try {
      process.kill(pid, signal);
      // One that was suspended with Ctrl-Z hears nothing until it runs again.
      process.kill(pid, "SIGCONT");
    } catch {
      // It has just left.
    }
    if (await within(PATIENCE_MS, hasLetGo)) break;
  }
  // It sends its notifications after it has let go.
  await within(3_000, async () => !liveProcesses().some((alive) => alive.pid === pid));
}

async function within(ms: number, isSo: () => Promise<boolean>): Promise<boolean> {
  for (const end = performance.now() + ms; performance.now() < end; await systemClock.sleep(20)) {
    if (await isSo()) return true;
  }
  return false;
}
