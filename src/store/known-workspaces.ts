import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../core/errors.js";
import { shortDigest } from "../system/digest.js";
import { namesIn, readIfThere } from "../system/files.js";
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
    return root && existsSync(root) ? workspaceAt(root, { ...env, LONGRUN_STATE_DIR: stateDir }) : [];
  });
  return found.sort((one, other) => one.root.localeCompare(other.root));
}
