import * as z from "zod";
import type { Outcome } from "../../core/pull-request.js";
import type { GitHub } from "./client.js";
import { isGitHubError } from "./errors.js";
import { allNodes } from "./pages.js";
import type { Repository } from "./remotes.js";
import { CHECK, Check, PAGE, pageOf } from "./wire.js";

export type Ci = Outcome["ci"];

/** The latest run of a check, or a commit status. */
export interface Job {
  name: string;
  workflow: string | undefined;
  /** `not-run`: cancelled, or waiting for a person. It is red, but says nothing about the code. */
  result: "passed" | "pending" | "failed" | "not-run";
  /** Only a job of GitHub Actions has a log on GitHub. Its id is that of its check run. */
  logId: number | undefined;
}

const RESULTS: Record<string, Job["result"]> = {
  SUCCESS: "passed",
  NEUTRAL: "passed",
  SKIPPED: "passed",
  PENDING: "pending",
  EXPECTED: "pending",
  FAILURE: "failed",
  ERROR: "failed",
  TIMED_OUT: "failed",
};

export function jobsOf(checks: Check[]): Job[] {
  return latestRuns(checks).map(({ name, conclusion, state, checkSuite, databaseId }) => ({
    name,
    workflow: checkSuite?.workflowRun?.workflow.name,
    result: RESULTS[conclusion ?? state ?? "PENDING"] ?? "not-run",
    logId: (checkSuite?.workflowRun && databaseId) ?? undefined,
  }));
}

export function isRed({ result }: Job): boolean {
  return result === "failed" || result === "not-run";
}

export function isRunning(jobs: Job[]): boolean {
  return jobs.some(({ result }) => result === "pending");
}

export function ciOf(jobs: Job[]): Ci {
  const failing = jobs.filter(isRed).map(({ name }) => name);
  if (failing.length > 0) return { state: "failing", failing };
  return { state: isRunning(jobs) ? "pending" : jobs.length > 0 ? "passing" : "none", failing };
}

/** The jobs of any commit. A token that may not list them sees none. */
export async function readJobs(github: GitHub, { owner, name }: Repository, oid: string): Promise<Job[]> {
  const query = `query Jobs($owner: String!, $name: String!, $oid: GitObjectID!, $after: String) {
    repository(owner: $owner, name: $name) { object(oid: $oid) { ... on Commit {
      statusCheckRollup { contexts(first: 100, after: $after) { ${PAGE} nodes { ${CHECK} } } } } } } }`;
  const Commit = z.object({ statusCheckRollup: z.object({ contexts: pageOf(Check) }).nullable() });
  const Reply = z.object({ repository: z.object({ object: Commit.nullable() }) });
  const none = { nodes: [], pageInfo: { hasNextPage: false, endCursor: null } };
  const read = async (after?: string) =>
    (await github.read(query, { owner, name, oid, after }, Reply)).repository.object?.statusCheckRollup?.contexts ??
    none;
  try {
    return jobsOf(await allNodes(github, "checks", await read(), read));
  } catch (error) {
    if (!isGitHubError(error, "forbidden")) throw error;
    return [];
  }
}

/** Empty if the job has no log, if the log has expired, or if the token may not read it. */
export async function readLog(github: GitHub, { owner, name }: Repository, { logId }: Job): Promise<string> {
  if (logId === undefined) return "";
  return github.get(`repos/${owner}/${name}/actions/jobs/${logId}/logs`).catch((error) => {
    if (!isGitHubError(error, "not-found", "forbidden", "rejected")) throw error;
    return "";
  });
}

/** GitHub goes on listing a run that was cancelled or failed, beside the one that replaced it. */
function latestRuns(checks: Check[]): Check[] {
  const timeOf = ({ startedAt, completedAt }: Check): number =>
    Date.parse(startedAt ?? completedAt ?? "") || Number.MAX_SAFE_INTEGER;
  const oldestFirst = checks.toSorted((a, b) => timeOf(a) - timeOf(b));
  return [...new Map(oldestFirst.map((check) => [JSON.stringify([check.name, check.checkSuite]), check])).values()];
}
