import { pauseAtNewPlace } from "./moved.js";
import { requirePackages } from "../fleet/packages.js";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inPlace } from "../engine/places/in-place.js";
import { inWorktrees } from "../engine/places/in-worktrees.js";
import type { Place } from "../engine/places/place.js";
import { isIsolated } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { unmarkOpenTasks } from "../engine/marks.js";
import { listModels } from "../engine/models.js";
import { takeOver } from "../engine/take-over.js";
import type { Run } from "../store/run.js";
import type { SupervisorLock } from "../store/supervisor-lock.js";
import { isInPlace, requireInPlace } from "../store/workspace.js";
import { reapOnDeath } from "../system/process.js";
import { refreshViews } from "../views/refresh.js";
import { RunningAttempts } from "../engine/running-attempts.js";
import { Halt, reasonFor, STOPPED } from "../engine/halt.js";
import { keepAwake } from "./keep-awake.js";
import { loop } from "./loop.js";
import { Notifier } from "./notify.js";
import { inSingleSession } from "../engine/places/single-session.js";

const LOOK_EVERY_MS = 250;
/** Rebuilding the views of a large run is not to take more than this share of the time. */
const VIEWS_SHARE = 0.02;
/** After these pauses the files are not the run's to change, or cannot be changed. */
const HANDS_OFF = ["branch-switched", "disk", "fault"];

/** Sees a run through until it ends or pauses. When this returns the lock is free, and none of the run's processes is left. */
export async function supervise(run: Run, lock: SupervisorLock, stop: AbortSignal): Promise<RunState> {
  const halting = new AbortController();
  const halt = (why: unknown): void => halting.abort(why);
  const stopped = (): void => halt(stop.reason instanceof Halt ? stop.reason : new Halt(STOPPED));
  if (stop.aborted) stopped();
  stop.addEventListener("abort", stopped);
  run.signal = halting.signal;
  const notifier = new Notifier(run);
  const tidyUps = [reapOnDeath(), keepAwake(run.folder.workspace.env), () => lock.release()];
  try {
    await drive(run, halt, notifier);
  } finally {
    for (const tidyUp of tidyUps) tidyUp();
  }
  await notifier.ended();
  return run.state;
}

async function drive(run: Run, halt: (why: unknown) => void, notifier: Notifier): Promise<void> {
  // On a full disk, giving this room back lets the pause itself be written.
  const reserve = join(run.folder.workspace.privateDir, "reserve");
  let attempts: RunningAttempts | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    writeFileSync(reserve, Buffer.alloc(256_000 + 3 * JSON.stringify(run.state).length));
    await takeOver(run);
    if (run.state.pullRequest) await (await import("../pr/loop.js")).catchUp(run);
    await listModels(run);
    attempts = new RunningAttempts(run, await placeFor(run), halt);
    await attempts.pickUp();
    timer = setInterval(lookAround(attempts, notifier), LOOK_EVERY_MS);
    await loop(run, attempts);
  } catch (error) {
    halt(error);
  }
  clearInterval(timer);
  rmSync(reserve, { force: true });
  await attempts?.stopAll();
  if (!isInPlace(run.folder.workspace)) await pauseAtNewPlace(run);
  requireInPlace(run.folder.workspace);
  if (run.signal.aborted) await pause(run, run.signal.reason);
  // A new run on the same task file would take a box that an agent ticked as done.
  if (run.state.state === "paused" && !HANDS_OFF.includes(run.state.reason!.code)) await unmarkOpenTasks(run);
  await attempts?.place.close();
}

async function placeFor(run: Run): Promise<Place> {
  if (run.state.options.temporal) {
    requirePackages("supervisor");
    return (await import("../fleet/on-fleet.js")).onFleet(run);
  }
  if (run.state.options.singleSession) return inSingleSession(run);
  return isIsolated(run.state) ? inWorktrees(run) : inPlace(run);
}

/** What goes on beside the loop, which may be in one check or session for hours. */
function lookAround(attempts: RunningAttempts, notifier: Notifier): () => void {
  const { run } = attempts;
  let shown: RunState | undefined;
  let showAt = 0;
  return () => {
    attempts.look().catch(attempts.halt);
    notifier.look();
    const now = performance.now();
    if (run.state === shown || now < showAt) return;
    shown = run.state;
    refreshViews(run);
    showAt = now + Math.min(5_000, (performance.now() - now) / VIEWS_SHARE);
  };
}

async function pause(run: Run, why: unknown): Promise<void> {
  const reason = reasonFor(why);
  if (reason.code === "fault")
    run.logActivity({ type: "fault", stack: why instanceof Error ? why.stack : String(why) });
  await run.update(({ state }) => (state === "running" ? [{ type: "run.paused", reason }] : []));
}
