import { join } from "node:path";
import type { CommandSite } from "../checks/command.js";
import { remainingBudget } from "../core/budget.js";
import type { Who } from "../core/events.js";
import type { Role } from "../core/session.js";
import { type Order, type Site, withholdGitHubTokens } from "../roles/session.js";
import type { Run } from "../store/run.js";
import { ownerOf } from "./checkout.js";

export function orderFor(run: Run, role: Role, who: Who, prompt: string, task?: string): Order {
  const { runId, options, tasks, planning } = run.state;
  const attempts = tasks.find(({ id }) => id === task)?.attempts;
  const attempt = role === "planner" ? planning.rejections + 1 : Math.max(1, attempts ?? 1);
  const limits = {
    timeoutMs: options.attemptTimeout,
    idleMs: options.idleTimeout,
    remaining: remainingBudget(run.state),
  };
  return { ...who, runId, role, task, attempt, prompt, ...limits, providers: { openai: options.openai } };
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
    onActivity: (activity) => activity.type !== "text" && run.logActivity({ role, task, ...activity }),
  };
}

export function siteOf(run: Run, cwd: string): CommandSite {
  const { env } = run.folder.workspace;
  return { cwd, env, owner: ownerOf(run), signal: run.signal, timeoutMs: run.state.options.checkTimeout };
}
