import { STOPPED } from "./halt.js";
import { LongRunError } from "../core/errors.js";
import type { Reason } from "../core/state.js";
import { type Words, words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { requireNoSupervisor } from "../store/supervisor-lock.js";
import { liveSupervisor, workLockOf } from "../store/supervisor-record.js";
import type { Workspace } from "../store/workspace.js";
import { withLock } from "../system/lock.js";
import { reapOnDeath } from "../system/process.js";
import { recordBaseline } from "./baseline.js";
import { RUN_WORKTREE, worktreePath } from "./checkout.js";
import { withRun } from "./open.js";
import { settle } from "./step.js";
import { takeOver } from "./take-over.js";

export const HOSTED: Reason = { code: "hosted", ...words("run.by-hand") };

/** A person who works on a run with `--worktree` must be told where. */
export function whereToWork(run: Run): Words[] {
  return run.state.options.worktree ? [words("run.where-to-work", { dir: worktreePath(run, RUN_WORKTREE) })] : [];
}

/** For what runs checks or moves files with no supervisor: one at a time, on a run that is in one piece. */
export function byHand<T>(
  workspace: Workspace,
  wanted: string | undefined,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  return withRun(workspace, wanted, async (run) => {
    if (run.folder.archived) throw new LongRunError("bad-input", words("run.archived", { run: run.folder.id }));
    await requireNoSupervisor(workspace);
    return atWork(run, async () => {
      if (run.state.state === "running") await run.record({ type: "run.paused", reason: STOPPED });
      await takeOver(run);
      if (!run.state.start) await recordBaseline(run);
      const result = await work(run);
      await settle(run);
      return result;
    });
  });
}

/** For a change of terms. A live supervisor does what follows from it; with none, that is done now. */
export async function besideOrByHand<T>(
  workspace: Workspace,
  wanted: string | undefined,
  work: (run: Run, isLive: boolean) => Promise<T>,
): Promise<T> {
  const isLive = (await liveSupervisor(workspace)) !== undefined;
  return (isLive ? withRun : byHand)(workspace, wanted, (run) => work(run, isLive));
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
