import { join } from "node:path";
import type { CommandSite } from "../checks/command.js";
import type { Who } from "../core/events.js";
import { remarkMade } from "../core/records.js";
import type { Role } from "../core/session.js";
import { type Order, type Site, termsFor, withholdGitHubTokens } from "../roles/session.js";
import type { Run } from "../store/run.js";
import { watchCheck } from "../store/live-output.js";
import type { Denial, Sandbox } from "../system/sandbox/sandbox.js";
import { ownerOf } from "./checkout.js";
import { sandboxFor, withArtifacts, wordsFor } from "./sandbox.js";

const MOST_DENIALS = 20;

export function orderFor(run: Run, role: Role, who: Who, prompt: string, task?: string): Order {
  const { runId, tasks, planning } = run.state;
  const attempts = tasks.find(({ id }) => id === task)?.attempts;
  const attempt = role === "planner" ? (planning.sessions ?? planning.rejections) + 1 : Math.max(1, attempts ?? 1);
  return { ...who, runId, role, task, attempt, prompt, ...termsFor(run.state, role, who, run.clock.now()) };
}

/** The folder of the run's next session, from the run folder. Ids are the user's text, so only their plain part is used. */
export function nextSessionFolder(run: Run, role: Role, task?: string): string {
  const number = String(run.state.usage.sessions + 1).padStart(4, "0");
  return join("attempts", [number, role, task?.replace(/[^\w-]+/g, "_").slice(0, 40)].filter(Boolean).join("-"));
}

export function siteFor(
  run: Run,
  { role, task, agent }: Order,
  cwd: string,
  folder: string,
  signal: AbortSignal,
): Site {
  const { env: callers, root } = run.folder.workspace;
  const env: NodeJS.ProcessEnv = { ...callers, LONGRUN_WORKSPACE: root, PWD: cwd };
  if (run.state.options.pr) withholdGitHubTokens(env, agent);
  return {
    cwd,
    env,
    folder: join(run.folder.dir, folder),
    signal,
    owner: ownerOf(run),
    now: () => run.clock.now(),
    sandbox: sandboxOf(run, cwd, { role, task, agent }),
    onActivity: (activity) => run.logActivity({ role, task, ...activity }),
  };
}

export function siteOf(run: Run, cwd: string): CommandSite {
  return {
    cwd,
    workspace: run.folder.workspace.root,
    env: run.folder.workspace.env,
    owner: ownerOf(run),
    signal: run.signal,
    timeoutMs: run.state.options.checkTimeout,
    sandbox: sandboxOf(run, cwd),
    watch: (command) => watchCheck(run.folder, command),
  };
}

/** Tells the user, once each, what the sandbox refused. */
export function recordDenials(run: Run, denials: Denial[], task?: string): Promise<unknown> {
  return run.update(({ options, remarks }) => {
    const told = remarks.filter(({ kind }) => kind === "sandbox");
    return denials
      .filter(({ target }) => target !== options.hiddenTests)
      .map((denial) => wordsFor(denial, options))
      .filter(({ message }) => !told.some((remark) => remark.message === message))
      .slice(0, Math.max(0, MOST_DENIALS - told.length))
      .map((said) => remarkMade("sandbox", said, task));
  });
}

function sandboxOf(run: Run, cwd: string, session?: Pick<Order, "agent" | "role" | "task">): Sandbox | undefined {
  const { workspace, dir } = run.folder;
  const usual = sandboxFor(run.state.options, workspace, cwd, session);
  if (!usual) return undefined;
  const hasChannel = session?.role === "worker";
  const sandbox = hasChannel && run.state.profile !== "coding" ? withArtifacts(usual, workspace.stateDir, dir) : usual;
  return { ...sandbox, hasChannel, onDenials: (denials) => recordDenials(run, denials, session?.task) };
}
