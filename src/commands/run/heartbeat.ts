import { uptime } from "node:os";
import { LongRunError } from "../../core/errors.js";
import type { RunState } from "../../core/state.js";
import { localTime } from "../../core/time.js";
import { openRun } from "../../engine/open.js";
import { readStatus } from "../inspect/status.js";
import { TERMINATED } from "./stop.js";
import { findRun, runFolders } from "../../store/run-folder.js";
import type { Workspace } from "../../store/workspace.js";
import { detach, launchAgain } from "./launch.js";

export interface Beat {
  action: "resumed" | "none";
  runId: string | null;
  state: RunState["state"] | null;
  message: string;
}

/** Resumes, detached, a run whose supervisor died or went down with the machine. Any other run is where someone wanted it. */
export async function heartbeat(workspace: Workspace, wanted?: string): Promise<Beat> {
  if (wanted === undefined && runFolders(workspace).every((folder) => folder.archived)) {
    return { action: "none", runId: null, state: null, message: `There is no run in ${workspace.root}.` };
  }
  const folder = findRun(workspace, wanted);
  const { runId, state, reason, recoveryState, updatedAt } = await readStatus(folder);
  const wasShutDown = reason?.code === TERMINATED.code && Date.parse(updatedAt) < Date.now() - uptime() * 1_000;
  const beat = (action: Beat["action"], now: RunState["state"], news: string): Beat => ({
    action,
    runId,
    state: now,
    message: `Run ${runId} ${news}`,
  });
  if ((reason?.code !== "supervisor-died" && !wasShutDown) || folder.archived) {
    const wait = recoveryState.waitUntil ? `, and waits until ${localTime(recoveryState.waitUntil)}` : "";
    return beat("none", state, reason ? `is ${state}, and is left alone: ${reason.message}` : `is ${state}${wait}.`);
  }
  try {
    const pid = await detach(await launchAgain(await openRun(workspace, runId), workspace.root, {}, false));
    return beat("resumed", "running", `had lost its supervisor, and is resumed (process ${pid}).`);
  } catch (error) {
    if (!(error instanceof LongRunError && error.code === "busy")) throw error;
    return beat("none", state, `is left for the next beat. ${error.message}`);
  }
}
