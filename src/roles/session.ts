import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runSession, type SessionRequest, type SessionResult } from "../agents/session.js";
import type { Who } from "../core/events.js";
import { accountOf } from "../core/limits.js";
import { redactor } from "../system/secrets.js";
import { type Report, readReport } from "./worker-report.js";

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

/** An agent that reads review comments gets no token to act on them. Copilot keeps the one that it logs in with. */
export function withholdGitHubTokens(env: NodeJS.ProcessEnv, agent: string): void {
  const login = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"].find((name) => env[name]);
  for (const name of ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]) {
    if (name !== login || accountOf(agent) !== "copilot") delete env[name];
  }
}
