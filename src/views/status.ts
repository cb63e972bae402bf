import { failureOf } from "../core/acceptance.js";
import { BUDGETS, remainingBudget } from "../core/budget.js";
import { decisionAnswering } from "../core/drift.js";
import type { Language } from "../core/options.js";
import { isByHand, openTasks, progressOf } from "../core/queries.js";
import type { Remark, RunState, RunStatus } from "../core/state.js";
import type { Task } from "../core/task.js";
import { localTime } from "../core/time.js";
import { commandsIn, type Say, speaker } from "../core/words/index.js";
import {
  aboutTask,
  capitalized,
  currentTask,
  evidenceCounts,
  firstOf,
  modelOf,
  placeOf,
  taskName,
  unverifiedTasks,
  verdictOf,
  warningsOf,
} from "./facts.js";
import { plainLine } from "./plain.js";
import { spendingOf } from "./spending.js";

export interface Reader {
  language?: Language;
  /** The run that commands have to name. */
  run?: string;
  /** The folder of a run that is archived. */
  archivedIn?: string;
}

const MOST_ROWS = 9;
const FIRST_TO_GO = ["related", "spent", "fleet"];

/** At most ten lines: the verdict first, and last what to do next. */
export function statusLines(
  status: RunStatus,
  now: number,
  { language = "en", run, archivedIn }: Reader = {},
): string[] {
  const say = speaker(language, run);
  const isLive = isAtWork(status);
  const all = [
    ["evidence", evidenceOf(status, say)],
    ["active", activeOf(status, now, say)],
    ["fleet", fleetOf(status, say)],
    isLive ? (["waiting", waitOf(status, now, say)] as const) : (["reason", reasonOf(status, say)] as const),
    ["blocked", questionsOf(status, say)],
    ["related", relatedNoteOf(status, say)],
    ["spent", spentOf(status, isLive ? now : undefined, say)],
    ["aside", setAsideOf(status, say)],
    ["note", doubtsOf(status, say)],
    ["pr", pullRequestOf(status, say)],
    archivedIn ? (["archived", archivedIn] as const) : (["next", adviceOf(status, say, run)] as const),
  ] as const;
  const rows = FIRST_TO_GO.reduce(
    (kept, spare) => (kept.length > MOST_ROWS ? kept.filter(([name]) => name !== spare) : kept),
    all.filter(([, text]) => text),
  );
  const lines = rows.map(([name, text]) =>
    say("status.row", { label: say(`status.row.${name}`), text: plainLine(text) }),
  );
  return [headline(status, say), ...lines];
}

export function headline(state: RunState, say: Say): string {
  const { done, total } = progressOf(state);
  const verdict = capitalized(verdictOf(state, say));
  const hasPhase = isAtWork(state) && !state.recoveryState.waitUntil;
  const opening = hasPhase ? say("text.aside", [verdict, say(`phase.${state.phase}`)]) : verdict;
  const progress = total > 0 ? say("doc.tasks-done", [done, total]) : say("status.no-tasks");
  const facts = [progress, ...warningsOf(state, say)].join(say("text.semicolon"));
  const named = state.runId.endsWith(state.name) ? state.runId : `${plainLine(state.name, 40)} (${state.runId})`;
  return `${say("text.labelled", [opening, facts])} · ${named}`;
}

function isAtWork({ state, reason }: RunState): boolean {
  return state === "running" && reason?.code !== "supervisor-died";
}

function evidenceOf(state: RunState, say: Say): string {
  const { checks, forced, state: result } = state.verification;
  const red = checks.flatMap((check) => (check.passed || check.tolerated ? [] : say.text(failureOf(check))));
  const count = say("status.final", { passed: checks.filter((check) => check.passed).length, total: checks.length });
  const final = {
    pending: forced ? say("status.final-not-run") : "",
    passed: count,
    failed: firstOf(red, 1, say),
    unverified: checks.some(({ kind }) => kind !== "checklist") ? count : say("status.no-check"),
  };
  return joined([evidenceCounts(state, say), final[result]], say);
}

function activeOf(state: RunState, now: number, say: Say): string {
  if (state.reason?.code === "supervisor-died") return "";
  const describe = (task: Task): string => {
    const { session, submission, attempts: attempt } = task;
    const name = taskName(task, 50);
    if (!session) return submission ? say("text.aside", [name, say("status.being-checked")]) : name;
    const ms = Math.max(1_000, now - Date.parse(session.startedAt));
    return say("text.aside", [
      name,
      say("status.attempt", { attempt }) + say("text.comma") + say("spent.span", { ms }),
    ]);
  };
  return firstOf(state.tasks.filter((task) => task.state === "active").map(describe), 2, say);
}

/** `a, b on 412@build-2: working; c on the queue: no worker is polling`. */
function fleetOf({ tasks }: RunState, say: Say): string {
  const places = new Map<string, string[]>();
  for (const { id, session } of tasks) {
    const place = session && placeOf(session, say);
    if (place) places.set(place, [...(places.get(place) ?? []), id]);
  }
  const groups = [...places].map(([place, ids]) => `${say.list(ids, 8)} ${place}`);
  return firstOf(groups, 8, say);
}

function waitOf({ recoveryState: { waitUntil, waitingFor, waitingSaid } }: RunState, now: number, say: Say): string {
  if (!waitUntil) return "";
  const ms = Date.parse(waitUntil) - now;
  const until = say("status.until", { time: localTime(waitUntil), left: ms >= 1_000 ? say("spent.span", { ms }) : "" });
  return waitingFor ? say("text.labelled", [until, plainLine(say.text(waitingSaid ?? waitingFor), 200)]) : until;
}

/** For a blocked task it leaves the commands to the last line. */
function reasonOf(state: RunState, say: Say): string {
  const { reason } = state;
  if (!reason || reason.code === "hosted") return "";
  const [task] = blockedTasks(state);
  if (reason.code !== "task-blocked" || !task) return plainLine(say.text(reason), 700);
  return say("status.task-blocked", { task: task.id, question: questionOf(task, say) });
}

function questionsOf(state: RunState, say: Say): string {
  const untold = blockedTasks(state).slice(state.reason?.code === "task-blocked" ? 1 : 0);
  const questions = untold.map((task) => aboutTask(task.id, questionOf(task, say), say));
  return firstOf(questions, 1, say);
}

function questionOf({ blockedBy, question = "" }: Task, say: Say): string {
  return plainLine(say.text(blockedBy ?? question), 700);
}

/** A note on the subject of a worker's question. It is shown, and never taken for the answer. */
function relatedNoteOf(state: RunState, say: Say): string {
  const [task] = blockedTasks(state);
  const note = task?.question && !task.blockedBy ? decisionAnswering(state, task.question) : undefined;
  return note ? say("status.related", { id: note.id, text: plainLine(note.text, 300) }) : "";
}

function spentOf(state: RunState, now: number | undefined, say: Say): string {
  const model =
    state.modelControlMode === "launcher-enforced" ? say("spent.model", { model: modelOf(state, say) }) : "";
  return joined([spendingOf(state, say, now), model], say);
}

function setAsideOf(state: RunState, say: Say): string {
  const count = state.tasks.filter((task) => task.optional && task.state !== "done").length;
  const edits = state.remarks.flatMap((remark) =>
    remark.kind === "set-aside" ? plainLine(aboutTask(remark.task, say.text(remark), say), 700) : [],
  );
  return joined([firstOf(edits.reverse(), 1, say), count > 0 ? say("status.optional", { count }) : ""], say);
}

function doubtsOf({ verification: { checks }, remarks }: RunState, say: Say): string {
  const latestFirst = (kind: Remark["kind"]): string[] =>
    remarks.flatMap((remark) => (remark.kind === kind ? plainLine(say.text(remark), 500) : [])).reverse();
  const old = checks.flatMap((check) =>
    check.tolerated ? say("status.as-before", { failure: failureOf(check) }) : [],
  );
  const flaky = checks.flatMap(({ flaky: is, name }) => (is ? say("status.flaky", { name: plainLine(name, 80) }) : []));
  const remarked = latestFirst("flaky");
  const kinds = [
    old,
    remarked.length > 0 ? remarked : flaky,
    ...(["assistant", "sandbox", "notice"] as const).map(latestFirst),
  ];
  const firsts = kinds.map((doubts) => firstOf(doubts, 1, say));
  return joined(firsts, say);
}

function pullRequestOf({ pullRequest, reason }: RunState, say: Say): string {
  if (!pullRequest) return "";
  const { url, outcome, rounds, step } = pullRequest;
  if (!outcome) return `${url}: ${say("status.in-review", { round: rounds.length + 1, step: say(`pr.step.${step}`) })}`;
  return outcome.code === reason?.code ? url : `${url}: ${plainLine(say.text(outcome), 700)}`;
}

function adviceOf(state: RunState, say: Say, run: string | undefined): string {
  if (isAtWork(state)) return say("advice.watch");
  if (state.state === "complete") return joined([reviewOf(state, say), say("advice.report")], say);
  const [task, blocked] = [currentTask(state), blockedTasks(state)[0]];
  if (blocked && !task) return say(blocked.approvable ? "advice.approve" : "advice.answer", { task: blocked.id });
  if (isByHand(state)) {
    if (task) return say("next.task", { name: taskName(task), task: task.id });
    return state.tasks.length > 0 ? say.command("finalize", "--status", "complete") : say("advice.add-task");
  }
  // A reason may ask for more than a bare resume, such as a higher budget.
  return (state.reason && commandsIn(state.reason, run).at(-1)) ?? say.command("resume", ...budgetToRaise(state));
}

/** For a reason that 0.1 stored, which is only text. */
function budgetToRaise(state: RunState): string[] {
  const left = remainingBudget(state);
  const spent = BUDGETS.find(({ figure }) => (left[figure] ?? 1) <= 0);
  return spent ? [spent.flag, "MORE"] : [];
}

/** Research and office work ends in documents, and other work in a diff. */
function reviewOf(state: RunState, say: Say): string {
  const { options, applied, verification, profile, deliverables: files, sources, naming, runId: run } = state;
  if (options.worktree && applied !== verification.tree) return say("advice.apply");
  const unread = unverifiedTasks(state);
  if (profile === "coding" || files.length === 0)
    return say("advice.diff", { task: unread.length === 1 ? unread[0] : undefined });
  return say("advice.read", { files, sources: sources.length > 0 ? naming.sources : undefined, run });
}

function blockedTasks(state: RunState): Task[] {
  return openTasks(state).filter((task) => task.state === "blocked");
}

function joined(parts: string[], say: Say): string {
  return parts.filter(Boolean).join(say("text.semicolon"));
}
