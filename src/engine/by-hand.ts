import { LongRunError } from "../core/errors.js";
import type { Reason } from "../core/state.js";
import type { Run } from "../store/run.js";
import { requireNoSupervisor } from "../store/supervisor-lock.js";
import { workLockOf } from "../store/supervisor-record.js";
import type { Workspace } from "../store/workspace.js";
import { withLock } from "../system/lock.js";
import { reapOnDeath } from "../system/process.js";
import { keepOpenWork } from "./checkpoints.js";
import { RUN_WORKTREE, worktreePath } from "./checkout.js";
import { checkNewTasks, recordBaseline } from "./baseline.js";
import { withRun } from "./open.js";
import { takeOver } from "./take-over.js";

export const HOSTED: Reason = {
  code: "hosted",
  message: "The run is carried on by hand. Hand it to the supervisor with: longrun resume",
};

/** A person who works on a run with `--worktree` must be told where. */
export function whereToWork(run: Run): string[] {
  if (!run.state.options.worktree) return [];
  return [`Edit the run's files in ${worktreePath(run, RUN_WORKTREE)}, and call longrun from your own folder.`];
}

/** For what runs checks or moves files with no supervisor: one at a time, on a run that is explored and in one piece. */
export function byHand<T>(
  workspace: Workspace,
  wanted: string | undefined,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  return withRun(workspace, wanted, async (run) => {
    if (run.folder.archived) {
      throw new LongRunError("bad-input", `Run ${run.folder.id} is archived, and can only be read. Start a new one.`);
    }
    await requireNoSupervisor(workspace);
    return atWork(run, async () => {
      if (run.state.state === "running") await run.record({ type: "run.paused", reason: HOSTED });
      await takeOver(run);
      if (!run.state.start) await recordBaseline(run);
      const result = await work(run);
      await checkNewTasks(run);
      await keepOpenWork(run);
      return result;
    });
  });
}

/** Waits for other work by hand, and sees to it that no check outlives this process. */
export function atWork<T>(run: Run, work: () => Promise<T>): Promise<T> {
  return withLock(workLockOf(run.folder.workspace), async () => {
    const callOff = reapOnDeath();
    try {
      await run.refresh();
      return await work();
    } finally {
      callOff();
    }
  });
}
