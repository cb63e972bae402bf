import { existsSync, lstatSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runSession, type SessionRequest, type SessionResult } from "../agents/session.js";
import { remainingBudget } from "../core/budget.js";
import type { Who } from "../core/events.js";
import { accountOf } from "../core/limits.js";
import type { Role } from "../core/session.js";
import type { RunState } from "../core/state.js";
import { alsoWriting } from "../system/sandbox/sandbox.js";
import { redactor } from "../system/secrets.js";
import { type Report, readReport } from "./worker-report.js";

type Terms = Pick<SessionRequest, "timeoutMs" | "idleMs" | "remaining" | "providers" | "effort" | "agentArgs">;

/** What a session is to do. It is plain data with no secret in it, so it can travel. */
export type Order = Who &
  Terms &
  Pick<SessionRequest, "role" | "prompt" | "images"> & {
    runId: string;
    task?: string;
    attempt: number;
  };

/** Where it happens. The brief and the raw output are kept in `folder`. */
export type Site = Pick<SessionRequest, "cwd" | "env" | "owner" | "sandbox" | "now" | "onActivity"> & {
  folder: string;
  signal: AbortSignal;
};

/** `denied` says what the agent's own permissions refused it. */
export type SessionOutcome = SessionResult & { report: Report; denied?: string[] };

export const LOG_FILE = "output.log";

/** What the run's options and budgets mean for one session. */
export function termsFor(state: RunState, role: Role, { agent }: Who, now: number): Terms {
  const { attemptTimeout, idleTimeout, openai, effort, agentArgs, agents } = state.options;
  // Another CLI would refuse these arguments, and in another role they could undo the read-only mode.
  const takesArgs = role === "worker" && accountOf(agent) === accountOf(agents[0] ?? "");
  return {
    timeoutMs: attemptTimeout,
    idleMs: idleTimeout,
    remaining: remainingBudget(state, now),
    providers: { openai },
    effort,
    agentArgs: takesArgs ? agentArgs : undefined,
  };
}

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
    const sandbox = alsoWriting(site.sandbox, mailbox);
    const result = await runSession({ ...order, ...site, sandbox, onActivity, env, logFile: join(folder, LOG_FILE) });
    // A link would have us read what the agent may not, and a pipe would never end.
    if (!lstatSync(reportFile, { throwIfNoEntry: false })?.isFile())
      rmSync(reportFile, { recursive: true, force: true });
    // An agent that wrote a report did get to the task.
    const ifUnchanged =
      existsSync(reportFile) && result.ifUnchanged?.class === "unknown" ? undefined : result.ifUnchanged;
    return { ...result, ifUnchanged, denied, report: readReport(reportFile, redact) };
  } finally {
    rmSync(mailbox, { recursive: true, force: true });
  }
}

/** An agent that reads review comments gets no token to act on them. Copilot keeps the one that it logs in with. */
export function withholdGitHubTokens(env: NodeJS.ProcessEnv, agent: string): void {
  const login = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"].find((name) => env[name]);
  for (const name of ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]) {
    if (name !== login || accountOf(agent) !== "copilot") delete env[name];
  }
}
