import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import * as z from "zod";
import { defaultAgent, isInstalled, measures, requireAgent, requireCanEdit } from "../../agents/spec.js";
import { reportedBudgets } from "../../core/budget.js";
import { LongRunError } from "../../core/errors.js";
import { Options } from "../../core/options.js";
import type { Role } from "../../core/session.js";
import { Config, flagOf, Settings, withUsualNames } from "../../core/settings.js";
import { oneLine } from "../../core/text.js";
import { iso, parseMoment } from "../../core/time.js";
import { words } from "../../core/words/index.js";
import type { Workspace } from "../../store/workspace.js";
import { isInside } from "../../system/files.js";
import { readDataFile } from "../../task-files/data-file.js";

type Parsed = z.output<typeof Settings>;

/** The configuration files that exist, the one that wins last. */
export function configFiles({ home, root }: Workspace): string[] {
  return [home, root].map((dir) => join(dir, "longrun.config.json")).filter(existsSync);
}

export function readConfig(workspace: Workspace): Parsed {
  return withPaths(Object.assign({}, ...readConfigFiles(workspace)), workspace, workspace.root);
}

export function prefersForeground(workspace: Workspace): boolean {
  const wishes = readConfigFiles(workspace).flatMap(
    ({ foreground, detach }) => foreground ?? (detach === undefined ? [] : !detach),
  );
  return wishes.at(-1) ?? false;
}

function readConfigFiles(workspace: Workspace): z.output<typeof Config>[] {
  return configFiles(workspace).map((path) => readDataFile(path, z.preprocess(withUsualNames, Config)));
}

export function parseSettings(given: Settings): Parsed {
  const { data, error } = Settings.safeParse(withUsualNames(given), { reportInput: true });
  if (!data) throw badSetting(error.issues[0]!, withUsualNames(given) as Record<string, unknown>);
  return data;
}

/** What was given replaces `defaults`. Paths in it are taken from `cwd`. */
export function optionsFrom(
  defaults: Parsed | Options,
  given: Settings,
  workspace: Workspace,
  cwd: string,
  now: number,
): Options {
  const data = parseSettings(given);
  const options = Options.parse({ ...defaults, ...withPaths(data, workspace, realpathSync(cwd)) });
  if (options.singleSession && (options.jobs > 1 || options.temporal)) {
    throw new LongRunError(
      "bad-input",
      "--single-session is one session, so it cannot go with --jobs or --temporal. Leave one out.",
    );
  }
  const ofReview = (["singleIteration", "trust", "recapEvery", "maxRounds"] as const).find((name) => data[name]);
  if (ofReview && !options.pr) {
    throw new LongRunError("bad-input", `${flagOf(ofReview)} belongs to a review. Use it with --pr or \`longrun pr\`.`);
  }
  if (options.pr && options.worktree) {
    throw new LongRunError(
      "bad-input",
      "--pr commits in your checkout, so it cannot go with --worktree. Leave one out.",
    );
  }
  if (data.approvePlan && (options.mode === "watch-until-deadline" || (!options.plan && !options.tasks))) {
    throw new LongRunError("bad-input", words("options.no-plan-to-approve"));
  }
  requireWholeFleet(options, data);
  if (options.hiddenTests && !("maxRetries" in defaults && !data.hiddenTests))
    requireHiddenTests(options.hiddenTests, workspace);
  if (options.mode === "watch-until-deadline") {
    // A watch that is resumed after its deadline has only to finalize.
    const isKept = "maxRetries" in defaults && "until" in defaults && data.until === undefined;
    return {
      ...options,
      plan: false,
      until: deadlineOf(options.until, isKept && /^\d{4}-.*Z$/.test(options.until!) ? 0 : now),
    };
  }
  const ofWatch = (["until", "every"] as const).find((name) => data[name]);
  if (!ofWatch) return { ...options, until: undefined };
  const fix = "Add --mode watch-until-deadline, or bound the run with --max-time 2h.";
  throw new LongRunError("bad-input", `${flagOf(ofWatch)} belongs to a watch. ${fix}`);
}

/** The options with a worker, once every agent in them can be started and can measure the budgets. */
export function withAgents(options: Options, env: NodeJS.ProcessEnv): Options {
  const agents = options.agents.length > 0 ? options.agents : [defaultAgent(env) ?? noAgent()];
  // A fleet's workers have agents of their own.
  const runsHere = (agent: string): boolean =>
    !options.temporal || (options.plan && !options.planner) || isInstalled(agent, env);
  const workers = options.escalate ? [...agents, options.escalate] : agents;
  for (const agent of workers.filter(runsHere)) requireAgent(agent, "worker", env, options);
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
  const here = measures(agent, {}).includes(blind.figure) ? " with a provider of your own" : "";
  const problem = `${blind.flag} cannot be measured: the ${role}, ${oneLine(agent, 60)}, does not report that figure${here}`;
  const fix = `Use another agent, or another budget: ${blind.flag} none --max-sessions 40 --max-time 8h`;
  throw new LongRunError("bad-input", `${problem}. ${fix}`);
}

/** From the workspace where it is inside it, so that the run can be moved. */
function workspacePath({ root }: Workspace, cwd: string, path: string): string {
  const full = resolve(cwd, path);
  const real = existsSync(dirname(full)) ? join(realpathSync(dirname(full)), relative(dirname(full), full)) : full;
  return isInside(root, real) ? relative(root, real) || "." : full;
}

/** No shell expands the `~` of a path in a configuration file. */
function absolutePath({ env }: Workspace, cwd: string, path: string): string {
  const full = resolve(
    cwd,
    path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir()),
  );
  return existsSync(full) ? realpathSync(full) : full;
}

function requireHiddenTests(folder: string, { root }: Workspace): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new LongRunError("bad-input", words("options.hidden-tests-missing", { folder }));
  if (isInside(root, folder) || isInside(folder, root))
    throw new LongRunError("bad-input", words("options.hidden-tests-inside", { folder }));
}

function requireWholeFleet({ temporal, remote }: Options, given: Parsed): void {
  const example = "--temporal HOST:PORT --remote GIT_URL";
  if (temporal ? !remote : (given.remote ?? given.namespace ?? given.queue))
    throw new LongRunError("bad-input", `A fleet needs both a server and a git remote. Give ${example}.`);
  if (/^\w+:\/\/[^/@]*:[^/]*@/.test(remote ?? ""))
    throw new LongRunError(
      "bad-input",
      "--remote holds a password, which would be saved. Leave it to git's credential helper.",
    );
}

function withPaths(settings: Parsed, workspace: Workspace, cwd: string): Parsed {
  const { tasks, deliverables, hiddenTests } = settings;
  return {
    ...settings,
    ...(tasks && { tasks: workspacePath(workspace, cwd, tasks) }),
    ...(hiddenTests && { hiddenTests: absolutePath(workspace, cwd, hiddenTests) }),
    ...(deliverables && { deliverables: deliverables.map((path) => workspacePath(workspace, cwd, path)) }),
  };
}

function deadlineOf(until: string | undefined, now: number): string {
  const example = "such as --until 8h, --until 07:30 or --until 2030-01-31T07:30";
  if (until === undefined) throw new LongRunError("bad-input", `A watch needs a deadline, ${example}.`);
  const moment = parseMoment(until, now);
  const isUsable = moment !== undefined && !Number.isNaN(new Date(moment).getTime());
  if (isUsable && moment > now) return iso(moment);
  const problem = isUsable ? "is in the past" : "is no duration or time";
  throw new LongRunError("bad-input", `--until ${JSON.stringify(until)} ${problem}. Give one ${example}.`);
}

function badSetting(issue: z.core.$ZodIssue, given: Record<string, unknown>): LongRunError {
  if (issue.code === "unrecognized_keys") {
    return new LongRunError("bad-input", `The option ${issue.keys.join(", ")} is unknown. See: longrun run --help`);
  }
  const name = String(issue.path[0]);
  return new LongRunError(
    "bad-input",
    `${flagOf(name)} ${oneLine(JSON.stringify(given[name]) ?? "", 80)}: ${issue.message}.`,
  );
}

function noAgent(): never {
  const fix = 'Install one (npm install -g @github/copilot), or name your own with --agent "cmd:COMMAND".';
  throw new LongRunError(
    "missing-prerequisite",
    `No agent is installed: copilot, codex and claude are not on PATH. ${fix}`,
  );
}
