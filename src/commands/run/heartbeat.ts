import { statSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { isByHand } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import { localTime, parseDuration } from "../../core/time.js";
import { type Words, words } from "../../core/words/index.js";
import { checkoutOf } from "../../engine/checkout.js";
import { openRun } from "../../engine/open.js";
import { changesOf } from "../../git/trees.js";
import { branchOf } from "../../git/refs.js";
import type { Run } from "../../store/run.js";
import { findRun, runFolders } from "../../store/run-folder.js";
import type { Workspace } from "../../store/workspace.js";
import { readStatus } from "../inspect/status.js";
import { detach, launchAgain } from "./launch.js";
import { TERMINATED } from "../../engine/halt.js";

export interface Beat extends Words {
  action: "resumed" | "none";
  runId: string | null;
  state: RunState["state"] | null;
}

/**
 * Resumes, detached, a run whose supervisor died or went down with the machine. With `advanceAfter`, a duration, it
 * also takes up a run by hand that nobody has touched for that long. Any other run is where someone wanted it.
 */
export async function heartbeat(workspace: Workspace, wanted?: string, advanceAfter?: string): Promise<Beat> {
  const idleMs = advanceAfter === undefined ? undefined : parseDuration(advanceAfter);
  if (advanceAfter !== undefined && idleMs === undefined)
    throw new LongRunError("bad-input", words("flag.no-duration", { flag: "--advance-after", given: advanceAfter }));
  if (wanted === undefined && runFolders(workspace).every((folder) => folder.archived))
    return { action: "none", runId: null, state: null, ...words("heartbeat.no-run", { root: workspace.root }) };
  const folder = findRun(workspace, wanted);
  const status = await readStatus(folder);
  const { runId, state, reason, recoveryState, updatedAt } = status;
  const leave = (why?: Words): Beat => ({
    action: "none",
    runId,
    state,
    ...words("heartbeat.left", { runId, state, why }),
  });
  const wasShutDown = reason?.code === TERMINATED.code && Date.parse(updatedAt) < Date.now() - uptime() * 1_000;
  const byHand = isByHand(status);
  const { waitUntil } = recoveryState;
  if (waitUntil && !reason) return { ...leave(), ...words("heartbeat.waits", { runId, until: localTime(waitUntil) }) };
  if (folder.archived || !(reason?.code === "supervisor-died" || wasShutDown || byHand))
    return leave(reason ?? undefined);
  if (byHand && status.workGone) return leave(words("context.work-gone", { tasks: status.workGone }));
  const run = await openRun(workspace, runId);
  const objection = byHand ? await whyNotAdvance(run, idleMs) : undefined;
  if (objection) return leave(objection);
  try {
    const pid = await detach(await launchAgain(run, workspace.root, {}, byHand));
    const news = words(byHand ? "heartbeat.advanced" : "heartbeat.resumed", { runId, pid });
    return { action: "resumed", runId, state: "running", ...news };
  } catch (error) {
    if (!(error instanceof LongRunError && error.code === "busy")) throw error;
    return leave(words("heartbeat.busy", { why: error.words }));
  }
}

/** Handing a run over would unblock its tasks and follow a switch of branch, and only the user may do those. */
async function whyNotAdvance(run: Run, idleMs: number | undefined): Promise<Words | undefined> {
  const { tasks, branch } = run.state;
  if (idleMs === undefined) return words("heartbeat.by-hand");
  const blocked = tasks.find(({ state }) => state === "blocked");
  if (blocked) return words("heartbeat.blocked", { task: blocked.id });
  if (branch !== branchOf(run.folder.workspace)) return words("heartbeat.other-branch");
  const touchedAt = await lastTouched(run);
  return Date.now() - touchedAt < idleMs ? words("heartbeat.in-use", { at: localTime(touchedAt) }) : undefined;
}

/** Someone who is editing files is at work, though LongRun has not heard from them. */
async function lastTouched(run: Run): Promise<number> {
  const { agreed, updatedAt } = run.state;
  const checkout = checkoutOf(run);
  const edits = agreed ? await changesOf(checkout.git, { base: agreed.tree, tree: await checkout.snapshot() }) : [];
  const times = edits.map(({ path }) => statSync(join(checkout.dir, path), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return times.reduce((latest, time) => Math.max(latest, time), Date.parse(updatedAt));
}
