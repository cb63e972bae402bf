import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RunState } from "../core/state.js";
import { readIfThere } from "../system/files.js";
import { copiesDir, findRun, type RunFolder } from "./run-folder.js";

export function markLatest(folder: RunFolder, state: RunState): void {
  const { workspace, id } = folder;
  mkdirSync(copiesDir(workspace), { recursive: true });
  writeFileSync(join(copiesDir(workspace), "latest-run-id"), `${id}\n`);
  markActive(folder, state);
}

/** `state/active-run-id` and `state/latest-run-id`, for scripts. A run is active until it is complete or blocked. */
export function markActive({ workspace, id }: RunFolder, { state }: RunState): void {
  const folder = join(workspace.stateDir, "state");
  const active = join(folder, "active-run-id");
  const latest = findRun(workspace).id;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "latest-run-id"), `${latest}\n`);
  if (state === "running" || (state === "paused" && id === latest)) writeFileSync(active, `${id}\n`);
  else if (readIfThere(active)?.trim() === id) rmSync(active);
}
