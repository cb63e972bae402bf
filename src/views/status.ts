import { commandsIn } from "../core/words/index.js";
import { describeFailure } from "../core/acceptance.js";
import { isByHand, openTasks, progressOf } from "../core/queries.js";
import type { Remark, RunState, RunStatus } from "../core/state.js";
import type { Task } from "../core/task.js";
import { someOf } from "../core/text.js";
import { formatDuration, localTime } from "../core/time.js";
import { currentTask, evidenceCounts, firstOf, modelOf, placeOf, spendingOf, taskName, verdictOf } from "./facts.js";
import { plainLine } from "./plain.js";
import { english as say } from "./words.js";

export { nextStep } from "./facts.js";

/** At most ten lines: the verdict first, and last what to do next. */
export function statusLines(status: RunStatus, now: number): string[] {
  const isLive = isAtWork(status);
  const rows = [
    ["Evidence", evidenceOf(status)],
    ["Active", activeOf(status, now)],
    ["Fleet", fleetOf(status)],
    isLive ? ["Waiting", waitOf(status, now)] : ["Reason", reasonOf(status)],
    ["Blocked", questionsOf(status)],
    ["Spent", spentOf(status, isLive ? now : undefined)],
    ["Set aside", setAsideOf(status)],
    ["Note", doubtsOf(status)],
    ["PR", pullRequestOf(status)],
    ["Next", adviceOf(status, isLive)],
  ];
  const lines = rows.flatMap(([label, text]) => (text ? `${`${label}:`.padEnd(11)}${plainLine(text)}` : []));
  return [headline(status), ...lines];
}

export function headline(state: RunState): string {
  const { done, total } = progressOf(state);
  const verdict = verdictOf(state, say);
  const phase = isAtWork(state) && !state.recoveryState.waitUntil ? ` (${state.phase})` : "";
  const progress = total > 0 ? say("tasksDone", done, total) : "no tasks";
  const named = state.runId.endsWith(state.name) ? state.runId : `${plainLine(state.name, 40)} (${state.runId})`;
  return `${verdict[0]!.toUpperCase()}${verdict.slice(1)}${phase}: ${progress} · ${named}`;
}

function isAtWork({ state, reason }: RunState): boolean {
  return state === "running" && reason?.code !== "supervisor-died";
}

function evidenceOf(state: RunState): string {
  const { verification } = state;
  const red = verification.checks.filter((check) => !check.passed && !check.tolerated);
  const passed = verification.checks.filter((check) => check.passed).length;
  const final = {
    pending: verification.forced ? "the final checks were not run" : "",
    passed: `final checks: ${passed} of ${verification.checks.length} pass`,
    failed: firstOf(
      red.map((check) => describeFailure(check)),
      1,
      say,
    ),
    unverified: "there was no check to run",
  };
  return [evidenceCounts(state, say), final[verification.state]].filter(Boolean).join("; ");
}

function activeOf(state: RunState, now: number): string {
  if (state.reason?.code === "supervisor-died") return "";
  const describe = (task: Task): string => {
    if (task.submission && !task.session) return `${taskName(task, 50)} (being checked)`;
    if (!task.session) return taskName(task, 50);
    const elapsedMs = Math.max(1_000, now - Date.parse(task.session.startedAt));
    return `${taskName(task, 50)} (attempt ${task.attempts}, ${formatDuration(elapsedMs)})`;
  };
  return firstOf(state.tasks.filter((task) => task.state === "active").map(describe), 2, say);
}

/** `a, b on 412@build-2: working; c on the queue: no worker is polling`. */
function fleetOf({ tasks }: RunState): string {
  const places = new Map<string, string[]>();
  for (const { id, session } of tasks) {
    const place = session && placeOf(session, say);
    if (place) places.set(place, [...(places.get(place) ?? []), id]);
  }
  const groups = [...places].map(([place, ids]) => `${someOf(ids, 8)} ${place}`);
  return firstOf(groups, 8, say);
}

function waitOf({ recoveryState: { waitUntil, waitingFor } }: RunState, now: number): string {
  if (!waitUntil) return "";
  const leftMs = Date.parse(waitUntil) - now;
  const left = leftMs >= 1_000 ? ` (in ${formatDuration(leftMs)})` : "";
  return `until ${localTime(waitUntil)}${left}${waitingFor ? `: ${plainLine(waitingFor, 200)}` : ""}`;
}

function reasonOf({ reason }: RunState): string {
  return reason && reason.code !== "hosted" ? plainLine(reason.message, 700) : "";
}

function questionsOf(state: RunState): string {
  const told = plainLine(state.reason?.message ?? "", 700);
  const questions = blockedTasks(state).map(({ id, question = "" }) => ({ id, question: plainLine(question, 500) }));
  const untold = questions.filter(({ question }) => !question || !told.includes(question));
  return firstOf(
    untold.map(({ id, question }) => `${id}: ${question}`),
    1,
    say,
  );
}

function spentOf(state: RunState, now: number | undefined): string {
  const model = modelOf(state, say);
  return [spendingOf(state, say, now), model && `model: ${model}`].filter(Boolean).join("; ");
}

function setAsideOf(state: RunState): string {
  const optional = state.tasks.filter((task) => task.optional && task.state !== "done").length;
  const tasks = optional > 0 ? `${optional} optional task${optional === 1 ? "" : "s"} (longrun task list)` : "";
  const edits = state.remarks.flatMap(({ kind, task, message }) =>
    kind === "set-aside" ? plainLine(task ? `${task}: ${message}` : message, 300) : [],
  );
  return [firstOf(edits.reverse(), 1, say), tasks].filter(Boolean).join("; ");
}

function doubtsOf(state: RunState): string {
  const { checks } = state.verification;
  const old = checks.filter((check) => check.tolerated).map((check) => `${describeFailure(check)}, as before the run`);
  const flaky = checks.filter((check) => check.flaky).map((check) => `\`${plainLine(check.name, 80)}\` is flaky`);
  const remarked = remarksOf(state, "flaky");
  const kinds = [
    old,
    remarked.length > 0 ? remarked : flaky,
    remarksOf(state, "assistant"),
    remarksOf(state, "sandbox"),
    remarksOf(state, "notice"),
  ];
  return kinds.flatMap((doubts) => firstOf(doubts, 1, say) || []).join("; ");
}

const REVIEW_STEPS = {
  begin: "asking for a review",
  request: "asking for a review",
  wait: "waiting for Copilot",
  triage: "triage",
  push: "fixing",
  reply: "replying",
  settle: "looking at what is left",
  recap: "recap",
};

function pullRequestOf({ pullRequest, reason }: RunState): string {
  if (!pullRequest) return "";
  const { url, outcome, rounds, step } = pullRequest;
  if (!outcome) return `${url}: in review, round ${rounds.length + 1} (${REVIEW_STEPS[step]})`;
  return outcome.message === reason?.message ? url : `${url}: ${plainLine(outcome.message, 700)}`;
}

function adviceOf(state: RunState, isLive: boolean): string {
  if (isLive) return "watch with `longrun status --watch`, or stop with `longrun stop`";
  if (state.state === "complete") {
    const isAway = state.options.worktree && state.applied !== state.verification.tree;
    const take = isAway ? "bring the work in with `longrun apply`" : (readingOf(state) ?? "review with `longrun diff`");
    return `${take}; \`longrun report\` has the evidence`;
  }
  const [task, blocked] = [currentTask(state), blockedTasks(state)[0]];
  if (blocked?.approvable && !task)
    return `longrun diff ${blocked.id}, then longrun task approve ${blocked.id} or longrun steer --task ${blocked.id} "YOUR ANSWER", then longrun resume`;
  if (blocked && !task) return `longrun steer --task ${blocked.id} "YOUR ANSWER", then longrun resume`;
  if (isByHand(state)) {
    if (task) return `${taskName(task)}, then longrun task done ${task.id}`;
    return state.tasks.length > 0
      ? "longrun finalize --status complete"
      : 'longrun task add "TITLE", or longrun resume';
  }
  // A reason may ask for more than a bare resume, such as a higher budget.
  return (state.reason && commandsIn(state.reason).at(-1)) ?? "longrun resume";
}

function blockedTasks(state: RunState): Task[] {
  return openTasks(state).filter((task) => task.state === "blocked");
}

/** The latest first. */
function remarksOf({ remarks }: RunState, kind: Remark["kind"]): string[] {
  return remarks.flatMap((remark) => (remark.kind === kind ? plainLine(remark.message, 300) : [])).reverse();
}

/** Research and office work ends in documents. */
function readingOf({ profile, deliverables, sources, naming, runId }: RunState): string | undefined {
  if (profile === "coding" || deliverables.length === 0) return undefined;
  const appendix = sources.length > 0 ? `, and its sources in ${naming.sources} (in the folder of run ${runId})` : "";
  return `read ${firstOf(deliverables, 3, say)}${appendix}`;
}
