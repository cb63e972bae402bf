import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runSession, type SessionRequest, type SessionResult } from "../agents/session.js";
import { remainingBudget } from "../core/budget.js";
import type { Who } from "../core/events.js";
import { accountOf } from "../core/limits.js";
import type { Role } from "../core/session.js";
import type { Run } from "../store/run.js";
import { redactor } from "../system/secrets.js";
import { ownerOf } from "../workspace/run-checkout.js";
import { type Report, readReport } from "./report.js";

/** What a session is to do. It is plain data with no secret in it, so it can travel. */
export type Order = Who &
  Pick<SessionRequest, "role" | "prompt" | "images" | "timeoutMs" | "idleMs" | "remaining" | "providers"> & {
    runId: string;
    task?: string;
    attempt: number;
  };

/** Where it happens. The brief and the raw output are kept in `folder`. */
export type Site = Pick<SessionRequest, "cwd" | "env" | "owner" | "now" | "onActivity"> & {
  folder: string;
  signal: AbortSignal;
};

/** `denied` says what the agent's own permissions refused it. */
export type SessionOutcome = SessionResult & { report: Report; denied?: string[] };

export const LOG_FILE = "output.log";

export async function holdSession(
  { runId, task, attempt, ...order }: Order,
  { folder, ...site }: Site,
): Promise<SessionOutcome> {
  const redact = redactor(site.env);
  // Outside the workspace, where the agent's own `git clean` cannot take it, and the run folder gets no secret.
  const mailbox = mkdtempSync(join(tmpdir(), "longrun-report-"));
  const reportFile = join(mailbox, "report.json");
  const env = {
    ...site.env,
    LONGRUN_RUN_ID: runId,
    LONGRUN_ROLE: order.role,
    LONGRUN_TASK_ID: task ?? "",
    LONGRUN_ATTEMPT: String(attempt),
    LONGRUN_REPORT: reportFile,
  };
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "brief.md"), redact(order.prompt));
    const denied: string[] = [];
    const onActivity: Site["onActivity"] = (activity) => {
      if (activity.type === "tool-error" && activity.denied && denied.length < 3) denied.push(activity.detail);
      site.onActivity(activity);
    };
    const result = await runSession({ ...order, ...site, onActivity, env, logFile: join(folder, LOG_FILE) });
    return { ...result, denied, report: readReport(reportFile, redact) };
  } finally {
    rmSync(mailbox, { recursive: true, force: true });
  }
}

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
    onActivity: (activity) => activity.type !== "text" && run.logNoise({ role, task, ...activity }),
  };
}

/** An agent that reads review comments gets no token to act on them. Copilot keeps the one that it logs in with. */
export function withholdGitHubTokens(env: NodeJS.ProcessEnv, agent: string): void {
  const login = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"].find((name) => env[name]);
  for (const name of ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]) {
    if (name !== login || accountOf(agent) !== "copilot") delete env[name];
  }
}
