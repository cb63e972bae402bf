import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { LongRunError } from "../core/errors.js";
import { liveSupervisor } from "../store/supervisor-record.js";
import { findWorkspace, type Workspace } from "../store/workspace.js";
import { isInside } from "../system/files.js";
import { liveProcesses } from "../system/process-table.js";

/** Which project a call is about. A host may start the server anywhere, such as in a plugin's own folder. */
export class Projects {
  #named: string | undefined;

  constructor(
    readonly cwd: string,
    readonly env: NodeJS.ProcessEnv,
    dir?: string,
  ) {
    if (dir !== undefined) this.#named = folderAt(resolve(cwd, dir));
  }

  /** A folder that a call names stands for the later calls too. `roots` gives the folders that the host has open. */
  async find(
    named: string | undefined,
    roots: () => Promise<string[]>,
  ): Promise<{ dir: string; workspace: Workspace }> {
    if (named?.trim()) {
      const path = named.trim().replace(/^~(?=\/|$)/, this.#home());
      this.#named = folderAt(isAbsolute(path) ? path : resolve(await this.#unnamed(roots), path));
    }
    const dir = folderAt(this.#named ?? (await this.#unnamed(roots)));
    return { dir, workspace: await withRole(findWorkspace(dir, this.env)) };
  }

  async #unnamed(roots: () => Promise<string[]>): Promise<string> {
    const { cwd, env } = this;
    const open = [...(await roots()), env.CLAUDE_PROJECT_DIR ?? ""].filter(existsSync).map((dir) => realpathSync(dir));
    if (open.some((root) => isInside(root, cwd))) return cwd;
    const fix = "Call again with `dir`, the project's absolute path.";
    if (new Set(open).size > 1)
      throw new LongRunError("bad-input", `Several folders are open: ${open.join(", ")}. ${fix}`);
    if (open[0]) return open[0];
    const hosts = [".copilot", ".claude", ".codex", ".dsh"].map((name) => join(this.#home(), name));
    const plugins = [env.PLUGIN_ROOT, env.COPILOT_PLUGIN_ROOT, env.CLAUDE_PLUGIN_ROOT, ...hosts];
    const isInHost = plugins.some((root) => root && isInside(root, cwd)) && !/\/worktrees\//.test(cwd);
    if (!isInHost && cwd !== this.#home() && cwd !== dirname(cwd)) return cwd;
    throw new LongRunError("bad-input", `The server was started in ${cwd}, which is not a project. ${fix}`);
  }

  #home(): string {
    const home = this.env.HOME || homedir();
    return existsSync(home) ? realpathSync(home) : home;
  }
}

function folderAt(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return realpathSync(path);
  throw new LongRunError("not-found", `${path} is not a folder. Give the project's absolute path as \`dir\`.`);
}

/** Some hosts hide their environment from a server. One that runs under the supervisor serves its agent all the same. */
async function withRole(workspace: Workspace): Promise<Workspace> {
  const supervisor = workspace.env.LONGRUN_ROLE ? undefined : await liveSupervisor(workspace);
  if (!supervisor) return workspace;
  const parents = new Map(liveProcesses().map(({ pid, parent }) => [pid, parent]));
  let pid: number | undefined = process.ppid;
  while (pid && pid !== supervisor.pid) pid = parents.get(pid);
  if (!pid) return workspace;
  return { ...workspace, env: { ...workspace.env, LONGRUN_ROLE: "worker", LONGRUN_RUN_ID: supervisor.runId } };
}
