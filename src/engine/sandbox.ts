import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { askProgram } from "../agents/ask-program.js";
import { programOf } from "../agents/spec.js";
import type { Options } from "../core/options.js";
import { flagOf } from "../core/settings.js";
import { type Words, words } from "../core/words/index.js";
import type { Order } from "../roles/session.js";
import { commonDirOf, type Workspace } from "../store/workspace.js";
import { shortDigest } from "../system/digest.js";
import { isInside, namesIn } from "../system/files.js";
import { runProcess } from "../system/process.js";
import { agentNeeds, agentPaths, PROJECT_SETTINGS } from "../system/sandbox/agent-needs.js";
import { credentialPaths } from "../system/sandbox/credentials.js";
import { packageManagerNeeds } from "../system/sandbox/package-managers.js";
import type { Denial, Sandbox } from "../system/sandbox/sandbox.js";
import { RUN_WORKTREE } from "./checkout.js";

export type SandboxOptions = Pick<
  Options,
  "sandbox" | "allowWrite" | "allowRead" | "allowHost" | "allowEnv" | "hiddenTests"
>;

const CONFIG_FILE = "longrun.config.json";
const WIDENED_BY = {
  write: "allowWrite",
  read: "allowRead",
  host: "allowHost",
  socket: "allowHost",
  env: "allowEnv",
} as const;
const PROBE_MS = 30_000;

/** The sandbox of a session, or with no `session` that of a check. There is none unless the options ask for it. */
export function sandboxFor(
  options: SandboxOptions,
  { root, stateDir, gitDir, home: longrunHome, env }: Workspace,
  cwd: string,
  session?: Pick<Order, "agent" | "role">,
): Sandbox | undefined {
  if (!options.sandbox) return undefined;
  const { allowWrite = [], allowRead = [], allowHost = [], allowEnv = [], hiddenTests } = options;
  const home = real(env.HOME || homedir());
  const cache = join(longrunHome, "sandbox-cache", shortDigest(root));
  mkdirSync(cache, { recursive: true });
  const packages = packageManagerNeeds(home, env, cache);
  const agent = session && agentNeeds(session.agent, home, env);
  const mayEdit = !session || session.role === "worker";

  // The hidden tests are also in the scratch copy where they run.
  const hidden = hiddenTests ? [hiddenTests, join(longrunHome, "worktrees")] : [];
  const secret = [...hidden, join(longrunHome, "secrets"), join(longrunHome, "kept")];
  const allowed = (paths: string[]) => paths.filter((path) => !secret.some((folder) => isInside(folder, path)));
  const credentials = credentialPaths(home, env).filter(
    (path) => !allowRead.some((each) => isInside(each, real(path))),
  );
  const settings = [CONFIG_FILE, ".git", ...PROJECT_SETTINGS].map((name) => join(cwd, name));
  const ours = [gitDir, commonDirOf(gitDir), stateDir, join(longrunHome, CONFIG_FILE), join(root, CONFIG_FILE)];
  const program = fileURLToPath(new URL(".", import.meta.url));
  return {
    write: [...(mayEdit ? [cwd] : []), ...packages.write, ...(agent?.write ?? []), ...allowed(allowWrite)].map(real),
    neverWrite: [...settings, ...ours, program].map(real),
    hide: [...credentials, ...agentPaths(home, env), ...secret],
    // A scratch copy borrows its dependencies from the run's worktree, which is beside it.
    read: [cwd, join(dirname(cwd), RUN_WORKTREE), ...(agent?.read ?? []), ...allowed(allowRead)],
    hosts: [...packages.hosts, ...(agent?.hosts ?? []), ...allowHost],
    keepEnv: [...(agent?.keepEnv ?? []), ...allowEnv],
    // `git status` would try to refresh the index, and be reported for it.
    setEnv: { ...packages.setEnv, ...agent?.setEnv, GIT_OPTIONAL_LOCKS: "0" },
  };
}

/** A worker on documents keeps its notes in `artifacts`, the one part of the run's folder that it may write to. */
export function withArtifacts(sandbox: Sandbox, stateDir: string, runDir: string): Sandbox {
  // A hidden folder is never written on Linux, and unlike a read-only one it can have a writable one inside it.
  if (process.platform !== "linux") return sandbox;
  const artifacts = real(join(runDir, "artifacts"));
  mkdirSync(artifacts, { recursive: true });
  return {
    ...sandbox,
    write: [...sandbox.write, artifacts],
    neverWrite: sandbox.neverWrite.filter((path) => !isInside(real(stateDir), path)),
    hide: [...sandbox.hide, stateDir],
    read: [...sandbox.read, join(stateDir, "private"), ...namesIn(runDir).map((name) => join(runDir, name))],
  };
}

/** A list that is given again replaces the old one, so the advice repeats what was allowed before. */
export function wordsFor({ kind, target, allow = target }: Denial, options: SandboxOptions): Words {
  const option = kind === "forbidden" ? undefined : WIDENED_BY[kind];
  const flags = option ? [...(options[option] ?? []), allow].flatMap((value) => [flagOf(option), value]) : [];
  return words(`sandbox.denied-${kind}`, { target, flags });
}

/** Throws, with the cause and the fix, unless the sandbox that the options ask for can start here. */
export async function requireSandbox(options: Partial<Options>, workspace: Workspace): Promise<void> {
  const sandbox = sandboxFor(options, workspace, workspace.root);
  if (!sandbox) return;
  await start(sandbox, workspace);
  const { agents, planner, judge, assistant, escalate } = options;
  if (/copilot/i.test([agents, planner, judge, assistant, escalate].join())) await unpackCopilot(workspace.env);
}

/** On its first start Copilot unpacks its own code into the user's cache, where no sandbox may write. */
export async function unpackCopilot(env: NodeJS.ProcessEnv): Promise<void> {
  const command = programOf("copilot", env);
  if (command) await askProgram({ command, args: ["--no-auto-update", "--version"], env });
}

/** Why no sandbox can start on this machine, if none can. */
export async function sandboxProblem(workspace: Workspace): Promise<{ cause: Words; fix: Words } | undefined> {
  const { SandboxError } = await import("../system/sandbox/run.js");
  try {
    await start({ write: [], neverWrite: [], hide: [], read: [], hosts: [], keepEnv: [], setEnv: {} }, workspace);
    return undefined;
  } catch (error) {
    if (error instanceof SandboxError) return error.problem;
    throw error;
  }
}

function start(sandbox: Sandbox, { root, env }: Workspace): Promise<unknown> {
  const [command, args] = ["/bin/sh", ["-c", ":"]];
  return runProcess({ command, args, cwd: root, env, owner: "0", timeoutMs: PROBE_MS, sandbox });
}

/** The library skips a writable path that is reached through a link. The last part may not exist yet. */
function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(real(dirname(path)), basename(path));
}
