import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import { shortDigest } from "../system/digest.js";
import { isInside, namesIn, readIfThere } from "../system/files.js";
import { runsCalled } from "./run-folder.js";
import { type Workspace, workspaceAt } from "./workspace.js";

/** A file for each workspace, so that no two writers meet. A home that cannot be written costs only `list --all`. */
export function rememberWorkspace({ home, root, stateDir }: Workspace): void {
  const entry = `${stateDir}\0${root}`;
  try {
    mkdirSync(join(home, "workspaces"), { recursive: true });
    writeFileSync(join(home, "workspaces", shortDigest(entry)), entry);
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}

/** Those that are still there, by path. */
export function knownWorkspaces({ home, env }: Workspace): Workspace[] {
  const found = namesIn(join(home, "workspaces")).flatMap((name) => {
    const [stateDir, root] = readIfThere(join(home, "workspaces", name))?.split("\0") ?? [];
    if (!root || !existsSync(root)) return [];
    const usual = workspaceAt(root, env);
    return usual.stateDir === stateDir ? usual : workspaceAt(root, { ...env, LONGRUN_STATE_DIR: stateDir });
  });
  return found.sort((one, other) => one.root.localeCompare(other.root));
}

/** The projects in its subfolders, such as `init --dir` makes. */
export function workspacesBelow(top: Workspace): Workspace[] {
  return knownWorkspaces(top).filter(({ root }) => root !== top.root && isInside(top.root, root));
}

/** The workspace that has the run: this one, or else a project in one of its subfolders. */
export function workspaceOfRun(top: Workspace, wanted: string | undefined): Workspace {
  if (wanted === undefined || wanted === "latest" || runsCalled(top, wanted).length > 0) return top;
  const holders = workspacesBelow(top).filter((below) => runsCalled(below, wanted).length > 0);
  if (holders.length <= 1) return holders[0] ?? top;
  const folders = holders.map(({ root }) => root);
  throw new LongRunError("not-found", words("find.in-several-folders", { wanted, folders }));
}
