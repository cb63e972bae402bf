import { appendFileSync, closeSync, cpSync, existsSync, fsyncSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LongRunError } from "../core/errors.js";
import { FORMAT_VERSION } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { words } from "../core/words/index.js";
import { readIfThere, replaceFile } from "../system/files.js";
import { parseJson, type RunFolder } from "./run-folder.js";
import { makeFolder } from "./workspace.js";

const lines = new WeakMap<object, string>();

/** One line a field, and one for each task, note or checkpoint. Lines are kept, so a long run writes no slower. */
export function serialize(state: RunState): string {
  const line = (item: unknown): string => {
    if (typeof item !== "object" || item === null) return JSON.stringify(item);
    if (!lines.has(item)) lines.set(item, JSON.stringify(item));
    return lines.get(item)!;
  };
  const present = Object.entries(state).filter(([, value]) => value !== undefined);
  const fields = present.map(([key, value]) => {
    const isTable = Array.isArray(value) && typeof value[0] === "object";
    return `  "${key}": ${isTable ? `[\n    ${value.map(line).join(",\n    ")}\n  ]` : line(value)}`;
  });
  return `{\n${fields.join(",\n")}\n}\n`;
}

/** Once this returns, the change has happened, whatever becomes of the process or the power. */
export function writeCopy({ copyDir }: RunFolder, text: string): void {
  replaceFile(join(copyDir, "status.json"), text, { flush: true });
  const folder = openSync(copyDir, "r");
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

/** Not synced: a torn file is restored from the copy. */
export function writeStatus({ dir }: RunFolder, text: string): void {
  replaceFile(join(dir, "status.json"), text);
}

/** What people and agents write in the run folder. The copy of each is only for when it has been cleaned away. */
export const DOCUMENTS = ["artifacts", "task-list.md"];

export function keepDocuments({ dir, copyDir }: RunFolder): void {
  if (!existsSync(join(dir, "status.json"))) return;
  for (const name of DOCUMENTS) {
    if (existsSync(join(dir, name))) cpSync(join(dir, name), join(copyDir, name), { recursive: true });
    else if (name !== "artifacts") rmSync(join(copyDir, name), { force: true });
  }
}

export function makeFolders({ workspace, dir, copyDir }: RunFolder): void {
  makeFolder(workspace, workspace.stateDir);
  const ignore = join(workspace.stateDir, ".gitignore");
  if (!readIfThere(ignore)) writeFileSync(ignore, "*\n");
  for (const folder of [copyDir, join(dir, "artifacts"), join(dir, "attempts")]) makeFolder(workspace, folder);
  appendFileSync(join(dir, "hook-events.jsonl"), "");
}

/** The copy wins over a `status.json` that differs. With no copy, as on another machine, `status.json` must be valid. */
export async function lastGoodState(folder: RunFolder): Promise<RunState> {
  const path = join(folder.dir, "status.json");
  const [copy, status] = [join(folder.copyDir, "status.json"), path].map((file) => parseJson(readIfThere(file)));
  const version = Math.max(...[copy, status].map((state) => Number(state?.formatVersion) || 0));
  if (version > FORMAT_VERSION)
    throw new LongRunError("too-new", words("git.state-too-new", { path, version, known: FORMAT_VERSION }));
  if (copy?.runId === folder.id) return copy;
  const { RunState } = await import("../core/state.js");
  const { data } = RunState.safeParse(status);
  if (data) return data;
  throw new LongRunError("damaged", words("git.state-damaged", { path, isThere: existsSync(path), id: folder.id }));
}
