import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { findProjectCommands, findTestCommand } from "../../checks/project-commands.js";
import { apply } from "../../core/apply.js";
import { LongRunError } from "../../core/errors.js";
import type { RunEvent } from "../../core/events.js";
import { newRun, taskSpec } from "../../core/new-run.js";
import type { Options } from "../../core/options.js";
import { deliverableChecks, runWideChecks } from "../../core/queries.js";
import { remarkMade } from "../../core/records.js";
import type { Settings } from "../../core/settings.js";
import type { RunState } from "../../core/state.js";
import { languageOf, oneLine } from "../../core/text.js";
import { iso, localTime } from "../../core/time.js";
import { languageOfLocale, speaker, type Words, words } from "../../core/words/index.js";
import { rememberWorkspace } from "../../store/known-workspaces.js";
import { Run } from "../../store/run.js";
import { nameOf, runFolder, runFolders } from "../../store/run-folder.js";
import { findWorkspace, type Workspace, workspaceAt } from "../../store/workspace.js";
import { type Clock, systemClock } from "../../system/clock.js";
import { redactor } from "../../system/secrets.js";
import type { Plan } from "../../task-files/plan.js";
import { refreshViews } from "../../views/refresh.js";
import { Git } from "../../git/git.js";
import { branchOf } from "../../git/refs.js";
import { prepareGit } from "../../engine/checkout.js";
import { refuseAgents, withFilesAtHalts } from "../../engine/open.js";
import { withTermsIn } from "./mission-terms.js";
import { optionsFrom, readConfig, requireReaders, withAgents } from "./options.js";

const MAX_MISSION_BYTES = 4 * 1024 * 1024;

export interface StartRequest {
  cwd: string;
  env: NodeJS.ProcessEnv;
  mission?: string;
  name?: string;
  settings?: Settings;
  /** A hosted run needs no worker. A dry run names one only if it finds one. */
  purpose?: "supervised" | "hosted" | "dry-run";
  /** In place of the one that `cwd` is in. */
  workspace?: Workspace;
  clock?: Clock;
}

/** A run that is sound and not yet on disk. */
export interface Draft {
  workspace: Workspace;
  mission: string;
  first: RunState;
  events: RunEvent[];
  notTaken?: Plan["notTaken"];
  clock: Clock;
}

interface Work extends Pick<Plan, "tasks" | "notTaken"> {
  mission: string;
  goal: string;
  options: Options;
  notices: Words[];
}

/** Checks everything that can be wrong with a request, and writes nothing. */
export async function draftRun(request: StartRequest): Promise<Draft> {
  const { cwd, env, settings = {}, purpose = "supervised", clock = systemClock } = request;
  refuseAgents(request, "start a run");
  const workspace = request.workspace ?? (await workspaceFor(cwd, env));
  const asked = optionsFrom(readConfig(workspace), withTermsIn(request.mission, settings), workspace, cwd, clock.now());
  const { mission, tasks, notTaken, goal, notices, options: planned } = await workOf(request, asked, workspace);
  const options = staffed(planned, env, purpose);
  if (options.commit || options.pr) await (await import("../../git/commit.js")).requireCommittable(workspace);
  const name = request.name?.trim().normalize();
  if (name !== undefined) requireFreeName(name, workspace);
  const slug = slugOf(redactor(env)(name ?? goal));
  const runId = freeId(workspace, slug, clock.now());
  const testCommand = findTestCommand(workspace.root) ?? null;
  const projectCommands = options.pr ? findProjectCommands(workspace.root) : [];
  const at = iso(clock.now());
  const first = newRun({
    runId,
    // A Chinese mission has no spaces to cut a short name at.
    name: name ?? (languageOf(goal) === "zh" ? oneLine(goal, 20) : runId.slice(16)),
    mission: goal,
    options,
    testCommand,
    // With none, the planner looks for them in the documents.
    projectCommands: projectCommands.length > 0 ? projectCommands : undefined,
    branch: branchOf(workspace),
    at,
  });
  const events: RunEvent[] = tasks.length > 0 ? [{ type: "tasks.added", tasks, origin: "file" }] : missionTask(first);
  for (const notice of notices) events.push(remarkMade("notice", notice));
  const draft = { workspace, mission, first, events, notTaken, clock };
  requireSomethingToWatch(previewOf(draft));
  return draft;
}

export function previewOf({ first, events }: Draft): RunState {
  return events.reduce((state, event) => apply(state, event, first.createdAt), first);
}

export async function createRun({ workspace, mission, first, events, clock }: Draft): Promise<Run> {
  await prepareGit(workspace);
  const run = await Run.create(runFolder(workspace, first.runId), first, mission, events, clock);
  rememberWorkspace(workspace);
  refreshViews(run);
  return withFilesAtHalts(run);
}

/** With no plan and no tasks, the mission is the one task. */
export function missionTask({ options, tasks, goal }: Pick<RunState, "options" | "tasks" | "goal">): RunEvent[] {
  if (options.plan || tasks.length > 0) return [];
  return [{ type: "tasks.added", tasks: [taskSpec("mission", oneLine(goal, 120))], origin: "mission" }];
}

/** What git ignores cannot be checkpointed, so an ignored folder is a workspace of its own. */
async function workspaceFor(cwd: string, env: NodeJS.ProcessEnv): Promise<Workspace> {
  const [found, here] = [findWorkspace(cwd, env), realpathSync(cwd)];
  const git = new Git(here, env);
  const { exitCode, stderr } = await git.try(found.isRepository ? ["check-ignore", "--quiet", "."] : ["--version"]);
  if (exitCode > 1)
    throw new LongRunError("missing-prerequisite", words("start.git-broken", { folder: here, said: stderr.trim() }));
  return found.isRepository && found.root !== here && exitCode === 0 ? workspaceAt(here, env) : found;
}

export function requireMissionSize(bytes: number): void {
  if (bytes > MAX_MISSION_BYTES) throw new LongRunError("bad-input", words("start.mission-too-large"));
}

/** What is to be done: the user's words, a task file, or GitHub issues. */
async function workOf(request: StartRequest, asked: Options, workspace: Workspace): Promise<Work> {
  requireMissionSize(Buffer.byteLength(request.mission ?? ""));
  const typed = (request.mission ?? "")
    .replaceAll("\r\n", "\n")
    .trim()
    .replace(/^\/longrun(\s+|$)/, "");
  // What the command line names outranks the issues that the configuration names.
  const { issue, issues, tasks: file } = request.settings ?? {};
  const isNamed = Boolean(typed || file || issue || issues);
  const options = isNamed
    ? { ...asked, issue: issue ? asked.issue : undefined, issues: issues && asked.issues }
    : asked;
  if (options.issue || options.issues) {
    // An issue is never read as a mission file, whose checks are commands.
    const work = await (await import("../../pr/issues.js")).workFromIssues(workspace, options, typed);
    return { ...work, notTaken: [], options: { ...options, plan: options.plan && work.tasks.length === 0 } };
  }
  if (!typed && !options.tasks) throw new LongRunError("bad-input", words("start.mission-empty"));
  const say = speaker(options.language ?? languageOfLocale(request.env));
  const mission = typed || say("start.do-tasks", { file: options.tasks! });
  return { notices: [], ...(await planIn(mission, options, workspace)) };
}

/** The tasks of a task file, or of a mission that `longrun prompt` wrote. Either makes planning needless. */
async function planIn(mission: string, options: Options, { root }: Workspace): Promise<Omit<Work, "notices">> {
  const reader = mission.includes("LONGRUN:MISSION") ? await import("../../task-files/mission-file.js") : undefined;
  const written = reader?.readMissionFile(mission);
  const goal = (written && reader?.goalInMissionFile(mission)) || mission;
  const files = options.tasks ? await import("../../task-files/read.js") : undefined;
  const plan = files?.readPlan(resolve(root, options.tasks!));
  const tasks = plan?.tasks ?? written?.tasks ?? [];
  const checks = [...new Set([...options.checks, ...(written?.checks ?? [])])];
  const deliverables = [...new Set([...options.deliverables, ...(written?.deliverables ?? [])])];
  return {
    tasks,
    notTaken: plan?.notTaken ?? [],
    mission: (plan && files?.missionWithPlan(mission, plan)) ?? mission,
    goal,
    options: { ...options, checks, deliverables, plan: options.plan && tasks.length === 0 },
  };
}

function staffed(options: Options, env: NodeJS.ProcessEnv, purpose: StartRequest["purpose"]): Options {
  if (purpose === "hosted") {
    requireReaders(options, env);
    return options;
  }
  try {
    return withAgents(options, env);
  } catch (error) {
    const lacksOnlyAgent =
      error instanceof LongRunError && error.code === "missing-prerequisite" && options.agents.length === 0;
    if (purpose === "dry-run" && lacksOnlyAgent) return options;
    throw error;
  }
}

function requireSomethingToWatch(state: RunState): void {
  const hasCheck =
    [...runWideChecks(state), ...deliverableChecks(state)].length > 0 ||
    state.tasks.some((task) => task.checks.length > 0);
  if (state.mode !== "watch-until-deadline" || hasCheck) return;
  throw new LongRunError("bad-input", words("start.nothing-to-watch"));
}

function requireFreeName(name: string, workspace: Workspace): void {
  if (name === "" || name === "latest" || name.length > 200 || /\p{Cc}/u.test(name))
    throw new LongRunError("bad-input", words("start.bad-name"));
  const taken = runFolders(workspace).find((folder) => !folder.archived && nameOf(folder) === name);
  if (taken) throw new LongRunError("bad-input", words("start.name-taken", { id: taken.id, name }));
}

/** Only plain letters, digits and Han characters reach a path or a ref. */
function slugOf(text: string): string {
  const parts = text
    .slice(0, 500)
    .replace(/<!--.*?-->/g, "")
    .toLowerCase()
    .match(/[a-z\d]+|[\u4e00-\u9fff]{1,8}/g) ?? ["run"];
  return parts.slice(0, 5).join("-").slice(0, 32).replace(/-$/, "");
}

function freeId(workspace: Workspace, slug: string, now: number): string {
  const stamp = `${localTime(now).replace(/[-:]/g, "").replace(" ", "-")}${iso(now).slice(17, 19)}`;
  const taken = new Set(runFolders(workspace).map((folder) => folder.id));
  let id = `${stamp}-${slug}`;
  for (let number = 2; taken.has(id); number += 1) id = `${stamp}-${slug}-${number}`;
  return id;
}
