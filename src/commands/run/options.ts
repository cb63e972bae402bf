import { existsSync, realpathSync, statSync } from "node:fs";
import type * as z from "zod";
import { defaultAgent, isInstalled, measures, parseAgent, requireAgent, requireCanEdit } from "../../agents/spec.js";
import { reportedBudgets } from "../../core/budget.js";
import { LongRunError } from "../../core/errors.js";
import { Options } from "../../core/options.js";
import type { Role } from "../../core/session.js";
import { complaintOf, flagOf, Settings, withUsualNames } from "../../core/settings.js";
import { oneLine } from "../../core/text.js";
import { iso, parseMoment } from "../../core/time.js";
import { type Words, words } from "../../core/words/index.js";
import type { SandboxOptions } from "../../engine/sandbox.js";
import type { Workspace } from "../../store/workspace.js";
import { isInside } from "../../system/files.js";
import { hostOf } from "../../system/sandbox/network.js";
import { type Parsed, readConfig, usersOwn, withPaths } from "./config.js";

export { configFiles, prefersForeground, readConfig } from "./config.js";

/** Claude Code only warns of a level that it does not know, so a slip of the pen would pass unseen. */
const EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

export function parseSettings(given: Settings): Parsed {
  const { data, error } = Settings.safeParse(withUsualNames(given), { reportInput: true });
  return data ?? refuse(badSetting(error.issues[0]!, withUsualNames(given) as Record<string, unknown>));
}

/** What was given replaces `defaults`: the configuration, or the options of a run that resumes. Paths are taken from `cwd`. */
export function optionsFrom(
  defaults: Parsed | Options,
  given: Settings,
  workspace: Workspace,
  cwd: string,
  now: number,
): Options {
  const data = withPaths(parseSettings(given), workspace, realpathSync(cwd));
  const isResumed = !("isConfig" in defaults);
  const own = !isResumed && (data.sandbox ?? defaults.sandbox) ? usersOwn(workspace) : {};
  const merged = Options.parse({ ...defaults, ...own, ...data });
  const options = {
    ...merged,
    ...checkedSandbox(merged, data),
    ...(merged.escalate === "none" && { escalate: undefined }),
  };
  if (options.effort && !EFFORTS.includes(options.effort))
    refuse(words("options.bad-effort", { effort: oneLine(options.effort, 80), levels: EFFORTS }));
  requireNoClash(options, data);
  requireWholeFleet(options, data);
  if (options.hiddenTests) requireHiddenTests(options.hiddenTests, workspace);
  if (options.mode === "watch-until-deadline") {
    // A watch that is resumed after its deadline has only to finalize.
    const isKept = isResumed && data.until === undefined && /^\d{4}-.*Z$/.test(options.until ?? "");
    return { ...options, plan: false, until: deadlineOf(options.until, isKept ? 0 : now) };
  }
  const ofWatch = (["until", "every"] as const).find((name) => data[name]);
  if (ofWatch) refuse(words("options.needs-watch", { flag: flagOf(ofWatch) }));
  return { ...options, until: undefined };
}

/** The sandbox alone, for a command that starts no run. */
export function sandboxOptions(workspace: Workspace, given: Settings, cwd: string): SandboxOptions {
  const data = withPaths(parseSettings(given), workspace, realpathSync(cwd));
  return checkedSandbox({ ...readConfig(workspace), ...data }, data);
}

/** The options with a worker, once every agent in them can be started and can measure the budgets. */
export function withAgents(options: Options, env: NodeJS.ProcessEnv): Options {
  const agents = options.agents.length > 0 ? options.agents : [defaultAgent(env) ?? noAgent()];
  // A fleet's workers have agents of their own.
  const runsHere = (agent: string): boolean =>
    !options.temporal || (options.plan && !options.planner) || isInstalled(agent, env);
  const workers = agents.concat(options.escalate ?? []);
  for (const agent of workers.filter(runsHere)) requireAgent(agent, "worker", env, options);
  if (options.agentArgs?.length && parseAgent(agents[0]!).command) refuse(words("options.argument-for-command"));
  requireReaders(options, env);
  for (const agent of workers) requireMeasures(agent, "worker", options, env);
  return { ...options, agents };
}

/** The read-only roles, which a run by hand may have too. */
export function requireReaders(options: Options, env: NodeJS.ProcessEnv): void {
  for (const agent of options.agents.concat(options.escalate ?? [])) requireCanEdit(agent);
  for (const role of ["planner", "judge", "assistant"] satisfies Role[]) {
    if (!options[role] || (role === "judge" && options.judge === "none")) continue;
    requireAgent(options[role], role, env, options);
    requireMeasures(options[role], role, options, env);
  }
}

/** A budget holds across roles, so one agent that does not report its figure would break it unseen. */
function requireMeasures(agent: string, role: Role, options: Options, env: NodeJS.ProcessEnv): void {
  const blind = reportedBudgets(options).find(({ figure }) => !measures(agent, env).includes(figure));
  if (!blind) return;
  const isOwnProvider = measures(agent, {}).includes(blind.figure);
  refuse(words("options.unmeasured", { flag: blind.flag, role, agent: oneLine(agent, 60), isOwnProvider }));
}

function requireNoClash(options: Options, given: Parsed): void {
  if (options.singleSession && (options.jobs > 1 || options.temporal)) refuse(words("options.single-session"));
  if (options.pr && options.worktree) refuse(words("options.pr-in-worktree"));
  const readsComments = (name: string) => options.pr || (name === "trust" && (options.issue ?? options.issues));
  const ofReview = (["singleIteration", "trust", "recapEvery", "maxRounds"] as const).find(
    (name) => given[name] && !readsComments(name),
  );
  if (ofReview) refuse(words("options.needs-review", { flag: flagOf(ofReview) }));
  const hasPlan = options.mode !== "watch-until-deadline" && (options.plan || options.tasks || options.issues);
  if (given.approvePlan && !hasPlan) refuse(words("options.no-plan-to-approve"));
}

function checkedSandbox(
  { sandbox, allowWrite, allowRead, allowHost, allowEnv }: SandboxOptions,
  given: Parsed,
): SandboxOptions {
  const widening = (["allowWrite", "allowRead", "allowHost", "allowEnv"] as const).find((name) => given[name]?.length);
  if (widening && !sandbox) refuse(words("options.needs-sandbox", { flag: flagOf(widening) }));
  // A folder in the user's configuration may be missing on one of their machines.
  const path = given.allowWrite?.find((each) => !existsSync(each));
  if (path) refuse(words("options.nothing-to-write", { path }));
  if (allowEnv?.some((name) => name.includes("="))) refuse(words("options.bad-variable"));
  return {
    sandbox,
    allowWrite,
    allowRead,
    allowHost: allowHost?.flatMap(commas).map((host) => hostOf(host) ?? refuse(words("options.bad-host", { host }))),
    allowEnv: allowEnv?.flatMap(commas),
  };
}

function commas(written: string): string[] {
  return written.split(/[,\s]+/).filter(Boolean);
}

function requireHiddenTests(folder: string, { root }: Workspace): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    refuse(words("options.hidden-tests-missing", { folder }));
  if (isInside(root, folder) || isInside(folder, root)) refuse(words("options.hidden-tests-inside", { folder }));
}

function requireWholeFleet({ temporal, remote }: Options, given: Parsed): void {
  if (temporal ? !remote : (given.remote ?? given.namespace ?? given.queue)) refuse(words("options.half-a-fleet"));
  if (/^\w+:\/\/[^/@]*:[^/]*@/.test(remote ?? "")) refuse(words("options.remote-password"));
}

function deadlineOf(until: string | undefined, now: number): string {
  if (until === undefined) refuse(words("options.no-deadline"));
  const moment = parseMoment(until, now);
  const isTime = moment !== undefined && !Number.isNaN(new Date(moment).getTime());
  return isTime && moment > now ? iso(moment) : refuse(words("options.bad-deadline", { until, isPast: isTime }));
}

function badSetting(issue: z.core.$ZodIssue, given: Record<string, unknown>): Words {
  if (issue.code === "unrecognized_keys") return words("options.unknown", { names: issue.keys });
  const name = String(issue.path[0]);
  const value = oneLine(JSON.stringify(given[name]) ?? "", 80);
  return words("options.bad-value", { flag: flagOf(name), value, expected: complaintOf(issue.message) });
}

function refuse(said: Words): never {
  throw new LongRunError("bad-input", said);
}

function noAgent(): never {
  throw new LongRunError("missing-prerequisite", words("options.no-agent"));
}
