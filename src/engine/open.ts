import type { RunState } from "../core/state.js";
import { words } from "../core/words/index.js";
import { cpSync, existsSync } from "node:fs";
import { LongRunError } from "../core/errors.js";
import { isHalfRewound } from "../core/queries.js";
import type { Task } from "../core/task.js";
import { oneLine } from "../core/text.js";
import type { Deed } from "../core/words/en/roles.js";
import { Run } from "../store/run.js";
import { archivedCopy, findRun } from "../store/run-folder.js";
import { makeFolders } from "../store/state-file.js";
import { workLockOf } from "../store/supervisor-record.js";
import type { Workspace } from "../store/workspace.js";
import type { Clock } from "../system/clock.js";
import { withLock } from "../system/lock.js";
import { refreshViews } from "../views/refresh.js";

export async function openRun(workspace: Workspace, wanted?: string, clock?: Clock): Promise<Run> {
  const folder = findRun(workspace, wanted);
  if (folder.archived && !existsSync(folder.dir)) {
    cpSync(archivedCopy(folder), folder.dir, { recursive: true });
    makeFolders(folder);
  }
  const run = withFilesAtHalts(await Run.open(folder, clock));
  if (isHalfRewound(run.state)) await takeOverRewind(run);
  return run;
}

/** If the rewind is still at work, this only waits for it, which its own commit hook must not do. */
async function takeOverRewind(run: Run): Promise<void> {
  const [{ isStartedBy }, { ownerOf }] = await Promise.all([import("../system/process.js"), import("./checkout.js")]);
  if (isStartedBy(ownerOf(run))) return;
  await withLock(workLockOf(run.folder.workspace), async () => {
    if (!isHalfRewound(await run.refresh())) return;
    await (await import("./take-over.js")).clearTheWay(run);
    await (await import("./finish-rewind.js")).finishRewind(run);
    refreshViews(run);
  });
}

/** For a change that is safe beside a live supervisor. Whatever runs checks or moves files goes through `byHand`. */
export async function withRun<T>(
  workspace: Workspace,
  wanted: string | undefined,
  work: (run: Run) => Promise<T>,
): Promise<T> {
  const run = await openRun(workspace, wanted);
  try {
    return await work(run);
  } finally {
    refreshViews(run);
  }
}

export function withFilesAtHalts(run: Run): Run {
  run.beforeHaltShows = async () => {
    refreshViews(run);
    if (run.state.state !== "paused") await (await import("./receipt.js")).writeReceipt(run);
  };
  return run;
}

/** The agent works and LongRun decides, so a session of a run may not change that run's terms or start another. */
export function refuseAgents({ env }: Pick<Workspace, "env">, deed: Deed): void {
  if (env.LONGRUN_ROLE) throw new LongRunError("forbidden", words("roles.forbidden", { deed }));
}

/** A task by its id, or by a prefix that fits only one. */
export function findTask({ state }: { state: RunState }, wanted: string, orDropped = false): Task {
  const { tasks } = state;
  const isMeant = ({ id }: Task): boolean => id.normalize() === wanted.normalize();
  const exact = tasks.find(isMeant) ?? (orDropped ? state.dropped?.findLast(isMeant) : undefined);
  if (exact) return exact;
  // `t1` is no short form of `t12`.
  const fits = tasks.filter(({ id }) => wanted !== "" && id.startsWith(wanted) && !/\d$/.test(wanted));
  if (fits.length === 1) return fits[0]!;
  const about = { name: oneLine(wanted, 60), ids: (fits.length > 0 ? fits : tasks).map(({ id }) => id) };
  throw new LongRunError("not-found", words(fits.length > 0 ? "task.ambiguous" : "task.unknown", about));
}
