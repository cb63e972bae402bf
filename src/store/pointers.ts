import { rmSync } from "node:fs";
import { join } from "node:path";
import type { RunState } from "../core/state.js";
import { readIfThere, replaceFile } from "../system/files.js";
import { copiesDir, findRun, type RunFolder } from "./run-folder.js";
import { makeFolder } from "./workspace.js";

export function markLatest(folder: RunFolder, state: RunState): void {
  claimLatest(folder);
  markActive(folder, state);
}

/** A new run does this before it appears, or after a kill `resume` would take the run before it. */
export function claimLatest({ workspace, id }: RunFolder): void {
  makeFolder(workspace, copiesDir(workspace));
  point(join(copiesDir(workspace), "latest-run-id"), id);
}

/** `state/active-run-id` and `state/latest-run-id`, for scripts. A run is active until it is complete or blocked. */
export function markActive({ workspace, id }: RunFolder, { state }: RunState): void {
  const folder = join(workspace.stateDir, "state");
  const active = join(folder, "active-run-id");
  const latest = findRun(workspace).id;
  makeFolder(workspace, folder);
  point(join(folder, "latest-run-id"), latest);
  if (state === "running" || (state === "paused" && id === latest)) point(active, id);
  else if (readIfThere(active)?.trim() === id) rmSync(active);
}

function point(path: string, id: string): void {
  if (readIfThere(path) !== `${id}\n`) replaceFile(path, `${id}\n`);
}
