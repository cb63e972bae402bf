import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import { ensureFolder, isInside, readIfThere } from "../system/files.js";
import { homeOf } from "./home.js";

export { homeOf };

/** Where things are. Finding them starts no process, because `status` and the hooks do it on every call. */
export interface Workspace {
  root: string;
  /** `.longrun`, unless `LONGRUN_STATE_DIR` moves it. */
  stateDir: string;
  /** The user's git directory, or our own when the folder is no repository. */
  gitDir: string;
  isRepository: boolean;
  /** Locks, the private index and copies of the state: out of the reach of `git clean`. */
  privateDir: string;
  /** `LONGRUN_HOME`. */
  home: string;
  env: NodeJS.ProcessEnv;
}

export function findWorkspace(cwd: string, env: NodeJS.ProcessEnv): Workspace {
  const start = realpathSync(cwd);
  // An agent that works in a worktree of ours is told which workspace that belongs to.
  const told = env.LONGRUN_WORKSPACE;
  if (told && isInside(join(homeOf(env), "worktrees"), start)) return workspaceAt(told, env);
  for (let dir = start; ; dir = dirname(dir)) {
    if (gitDirOf(dir) || isPlainWorkspace(dir, env)) return workspaceAt(dir, env);
    if (dir === dirname(dir)) return workspaceAt(start, env);
  }
}

export function workspaceAt(root: string, env: NodeJS.ProcessEnv): Workspace {
  const stateDir = stateDirOf(root, env);
  // A run that began in a plain folder keeps its own git directory, even after a later `git init`.
  const theirs = isPlainWorkspace(root, env) ? undefined : gitDirOf(root);
  const gitDir = theirs ?? ownGitDir(stateDir);
  const isRepository = theirs !== undefined;
  return { root, stateDir, gitDir, isRepository, privateDir: join(gitDir, "longrun"), home: homeOf(env), env };
}

export function gitDirOf(dir: string): string | undefined {
  const dotGit = join(dir, ".git");
  const isFile = statSync(dotGit, { throwIfNoEntry: false })?.isFile();
  const gitDir = isFile ? resolve(dir, readIfThere(dotGit)!.replace("gitdir:", "").trim()) : dotGit;
  return existsSync(join(gitDir, "HEAD")) ? gitDir : undefined;
}

/** Where the refs and the list of worktrees are, which for a linked worktree is not its own git directory. */
export function commonDirOf(gitDir: string): string {
  return resolve(gitDir, readIfThere(join(gitDir, "commondir"))?.trim() ?? "");
}

export function isInPlace({ root, gitDir, isRepository }: Workspace): boolean {
  return existsSync(root) && (!isRepository || existsSync(join(gitDir, "HEAD")));
}

/** With the folders above it, but never the workspace's own, which may have been moved this instant. */
export function makeFolder(workspace: Workspace, path: string): void {
  if (path === workspace.root || existsSync(path)) return;
  makeFolder(workspace, dirname(path));
  ensureFolder(path);
}

/** To write on after a move would build a ghost of the workspace at its old path. */
export function requireInPlace(workspace: Workspace): void {
  if (!isInPlace(workspace)) throw new LongRunError("not-found", words("find.moved", { root: workspace.root }));
}

/** The orchestrator's variable counts too, but it must not hide the runs that a workspace already has. */
function stateDirOf(root: string, env: NodeJS.ProcessEnv): string {
  const orchestrators = env.ORCHESTRATE_STATE_DIR && !existsSync(join(root, ".longrun", "runs"));
  return resolve(root, env.LONGRUN_STATE_DIR || (orchestrators ? env.ORCHESTRATE_STATE_DIR! : ".longrun"));
}

// Named `.git`, so that `git clean` takes it for a nested repository and spares it.
function ownGitDir(stateDir: string): string {
  return join(stateDir, "private", ".git");
}

function isPlainWorkspace(dir: string, env: NodeJS.ProcessEnv): boolean {
  const stateDir = stateDirOf(dir, env);
  const madeFor = readIfThere(join(ownGitDir(stateDir), "longrun", "root"));
  // A state folder inside the workspace moves with it; one elsewhere says whose it is.
  return madeFor !== undefined && (madeFor === dir || stateDir === join(dir, ".longrun"));
}
