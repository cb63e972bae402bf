import { closeSync, rmSync } from "node:fs";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import { systemClock } from "../system/clock.js";
import { replaceFile } from "../system/files.js";
import { tryLock } from "../system/lock.js";
import { peekState, runFolder } from "./run-folder.js";
import { liveSupervisor, type Supervisor, supervisorFiles } from "./supervisor-record.js";
import type { Workspace } from "./workspace.js";

/** The right to supervise a workspace. A detached supervisor inherits the descriptor, so the lock is never let go. */
export class SupervisorLock {
  constructor(
    readonly workspace: Workspace,
    readonly fd: number,
  ) {}

  static async take(workspace: Workspace): Promise<SupervisorLock> {
    await requireNoSupervisor(workspace);
    // Someone who only asks whether a supervisor is alive holds the lock for an instant.
    for (let tries = 0; tries < 20; tries += 1) {
      const fd = tryLock(supervisorFiles(workspace).lock);
      if (fd !== undefined) return new SupervisorLock(workspace, fd);
      await systemClock.sleep(10);
    }
    throw busyError(await liveSupervisor(workspace));
  }

  announce({ pid, runId }: Supervisor): void {
    replaceFile(supervisorFiles(this.workspace).record, `${pid} ${runId}\n`);
  }

  release(): void {
    rmSync(supervisorFiles(this.workspace).record, { force: true });
    closeSync(this.fd);
  }
}

/** One whose run has just ended is given a moment to leave. */
export async function requireNoSupervisor(workspace: Workspace): Promise<void> {
  for (let waitedMs = 0; ; waitedMs += 20) {
    const supervisor = await liveSupervisor(workspace);
    if (!supervisor) return;
    const isLeaving = peekState(runFolder(workspace, supervisor.runId))?.state !== "running";
    if (!isLeaving || waitedMs >= 5_000) throw busyError(supervisor);
    await systemClock.sleep(20);
  }
}

function busyError(supervisor: Supervisor | undefined): LongRunError {
  if (!supervisor) return new LongRunError("busy", words("reply.starting"));
  return new LongRunError("busy", words("reply.busy", { run: supervisor.runId, pid: supervisor.pid }));
}
