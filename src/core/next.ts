import { failureOf } from "./acceptance.js";
import { remainingBudget, runningSince } from "./budget.js";
import { isPastDeadline, isQuiet, isRed } from "./completion.js";
import type { Who } from "./events.js";
import { namedJudge, type Turn, turnFor } from "./limits.js";
import { stuckTask } from "./plan-rules.js";
import { editsAreWork, isIsolated, isSupervised, openTasks, readyTasks, taskInTree, taskOf } from "./queries.js";
import type { Role } from "./session.js";
import type { Reason, RunState } from "./state.js";
import type { Task } from "./task.js";
import { oneLine, withFullStop } from "./text.js";
import { iso } from "./time.js";
import { type Words, words } from "./words/index.js";

/** What the engine does itself, whoever drives the run. */
export type Step =
  | { type: "record-baseline" | "reconcile" | "check-new-tasks" | "plan" | "commit" | "verify" | "review" }
  | { type: "assess" | "set-aside" | "take-out"; task: string }
  | { type: "pause" | "block"; reason: Reason }
  | { type: "complete" };

export type Action =
  | Step
  | { type: "attempt"; task: string; who: Who }
  /** Until a session ends, the state changes, or `until` comes. A watch wakes for its `beat` too. */
  | { type: "wait"; until?: string; said?: Words; beat?: string }
  | { type: "pull-request" }
  | { type: "end" };

/** What the supervisor does next. */
export function next(state: RunState, now: number): Action {
  if (state.state !== "running") return { type: "end" };
  // A pull request is never pushed unchecked while its documents name a test command.
  const seeksChecks = state.options.pr && state.options.checks.length === 0 && !state.projectCommands;
  if (!state.start)
    return seeksChecks ? inTurn(state, "planner", now, { type: "pull-request" }) : { type: "record-baseline" };
  const action = watch(state, now, plan(state, now) ?? execute(state, now)) ?? finalize(state, now);
  // Sessions in flight are paid for, so they are seen out first.
  const halts = action.type === "pause" || action.type === "block";
  return halts && state.tasks.some((task) => task.session) ? { type: "wait" } : action;
}

/** What has to be done before and for the decision on one task, when a command or a single session asks for it. */
export function nextFor(state: RunState, id?: string): Step | undefined {
  if (!state.start) return { type: "record-baseline" };
  const task = id === undefined ? undefined : taskOf(state, id);
  return upkeep(state) ?? (task?.submission && (makeRoomFor(state, task) ?? { type: "assess", task: task.id }));
}

/** Takes out of the files what no longer belongs there, and runs the checks of tasks that are new. */
function upkeep(state: RunState): Step | undefined {
  const { tasks, dropped = [] } = state;
  const isInTheWay = ({ openWork, submission, session, state: stands, origin }: Task): boolean => {
    if (!openWork || submission || session) return false;
    if (!openWork.inTree) return stands === "blocked" && !openWork.named;
    return isSupervised(state) && (isIsolated(state) || (origin === "finding" && stands === "blocked"));
  };
  const inTheWay = dropped.find((task) => task.openWork && !task.session) ?? tasks.find(isInTheWay);
  if (inTheWay) return { type: "set-aside", task: inTheWay.id };
  const rejected = tasks.find((task) => task.rejected?.isPending && !task.session);
  if (rejected) return makeRoomFor(state) ?? { type: "take-out", task: rejected.id };
  const isNew = !awaitsApproval(state) && openTasks(state).some((task) => !task.entry);
  return isNew ? { type: "check-new-tasks" } : undefined;
}

/** The files hold one task's open work at a time. By hand, whatever is there goes to the task that is claimed. */
function makeRoomFor(state: RunState, task?: Task): Step | undefined {
  const other = taskInTree(state);
  return other && other !== task && !(task && editsAreWork(state)) ? { type: "set-aside", task: other.id } : undefined;
}

function plan(state: RunState, now: number): Action | undefined {
  const { planning } = state;
  if (!planning.done) return askPlanner(state, now);
  if (!awaitsApproval(state) || state.tasks.some((task) => task.session)) return undefined;
  if (planning.revise) return askPlanner(state, now);
  return { type: "pause", reason: { code: "plan-approval", ...words("run.plan-approval") } };
}

/** No check that a planner wrote runs before the user has seen it. */
function awaitsApproval({ options, planning, tasks, driver }: RunState): boolean {
  return options.approvePlan === true && !planning.approved && tasks.length > 0 && driver !== "hand";
}

function askPlanner(state: RunState, now: number): Action {
  const { rejections, problem = "" } = state.planning;
  if (rejections <= state.options.maxRetries) return inTurn(state, "planner", now, { type: "plan" });
  return block("no-plan", words("run.no-plan", { problem: withFullStop(oneLine(problem, 1_000)) }));
}

function execute(state: RunState, now: number): Action | undefined {
  const running = [...state.tasks, ...(state.dropped ?? [])].filter((task) => task.session).length;
  if (running > 0 && !isIsolated(state)) return { type: "wait" };
  if (state.recoveryState.reconcile) return { type: "reconcile" };
  const due = upkeep(state) ?? (owesCommits(state) ? { type: "commit" as const } : undefined);
  if (due) return due;

  const inTree = taskInTree(state);
  const submitted = [inTree, ...state.tasks].find((task) => task && isSubmitted(task));
  const revision = revise(state, now);
  const stops = state.mode === "checkpoint-and-stop";
  const slots = stops ? 1 : state.options.jobs;
  const ready = isPastDeadline(state, now) ? [] : readyTasks(withoutQuietTasks(state));
  const candidate = ready.find((task) => !task.session && !isSubmitted(task));
  const turn = turnFor(state, "worker", now, candidate);
  // With several jobs, free slots are filled first: accepting a result can take minutes. A redo waits for the new base.
  const isFresh = candidate?.attempts === 0 && !candidate.submission;
  const fillsSlot =
    isFresh && slots > 1 && running < slots && !inTree && !revision && !awaitsApproval(state) && turn.type === "go";
  if (submitted && !fillsSlot) return assess(state, submitted, now);
  if (revision) return revision;
  if (awaitsApproval(state)) return { type: "wait" };
  if (!candidate || running >= slots) return running > 0 ? { type: "wait" } : undefined;

  if (stops && state.progressed) return { type: "pause", reason: { code: "checkpoint", ...words("run.checkpoint") } };
  if (candidate.submission) return assess(state, candidate, now);
  return (
    makeRoomFor(state, candidate) ??
    (turn.type === "go" ? { type: "attempt", task: candidate.id, who: whoOf(turn) } : turn)
  );
}

/** The user's words reach the plan before the next worker starts. A stuck task waits for no planner that is out. */
function revise(state: RunState, now: number): Action | undefined {
  if (state.planning.revise) return askPlanner(state, now);
  const action = stuckTask(state) && inTurn(state, "planner", now, { type: "plan" });
  return action?.type === "pause" ? undefined : action;
}

/** Work that was accepted before `--commit` or `--pr` was given. */
function owesCommits({ recoveryState }: RunState): boolean {
  return recoveryState.owesCommits === true;
}

function isSubmitted({ submission }: Task): boolean {
  return submission !== undefined && submission.outcome !== "recheck";
}

/** Work is checked at once, whatever holds the worker. Only work that has passed waits, for those who look at it. */
function assess(state: RunState, task: Task, now: number): Action {
  const action = makeRoomFor(state, task) ?? { type: "assess", task: task.id };
  return task.submission?.awaits ? inTurn(state, task.submission.awaits, now, action) : action;
}

/** In a watch, a task that is green needs no session and holds up no other. */
function withoutQuietTasks(state: RunState): RunState {
  if (state.mode !== "watch-until-deadline") return state;
  return { ...state, tasks: state.tasks.filter((task) => !isQuiet(task)) };
}

/** A watch keeps its beat, and its deadline, while it has no other work or that work waits on a limit. */
function watch(state: RunState, now: number, work: Action | undefined): Action | undefined {
  const limit = work?.type === "wait" && work.until ? work : undefined;
  if (state.mode !== "watch-until-deadline" || work !== limit) return work;
  if (state.tasks.some((task) => task.session)) return work;
  const lastBeat = Date.parse(state.recoveryState.lastBeat ?? iso(0));
  if (isPastDeadline(state, lastBeat)) return undefined;
  if (state.tasks.some((task) => task.state === "blocked") && !limit) return undefined;
  const due = Math.min(lastBeat + state.options.every, Date.parse(state.options.until ?? ""));
  if (now >= due) return { type: "verify" };
  return limit ? { ...limit, beat: iso(due) } : { type: "wait", until: iso(due), said: words("run.next-beat") };
}

function finalize(state: RunState, now: number): Action {
  const { verification, review, options, pullRequest } = state;
  const open = openTasks(state);
  const [blocked, ...others] = open.filter((task) => task.state === "blocked");
  if (blocked) {
    const question = blocked.blockedBy ?? oneLine(blocked.question ?? "", 1_000);
    const about = { task: blocked.id, question, others: others.map(({ id }) => id) };
    return block("task-blocked", words(blocked.approvable ? "run.task-to-approve" : "run.task-blocked", about));
  }
  if (open.length > 0) return block("deadline", words("run.deadline", { tasks: open.map(({ id }) => id) }));
  if (verification.state === "pending") return { type: "verify" };
  const most = options.maxRetries;
  const red = verification.checks.find(isRed);
  if (red) return block("verification-failed", words("run.no-repair", { failure: failureOf(red), most }));
  if (namedJudge(options) && !pullRequest) {
    if (review?.tree !== verification.tree) return inTurn(state, "final-judge", now, { type: "review" });
    const failure = words("run.not-approved", { issues: oneLine(review?.issues.join("; ") ?? "", 500) });
    if (!review?.approved) return block("review-failed", words("run.no-repair", { failure, most }));
  }
  return options.pr ? inReview(state, now) : { type: "complete" };
}

function inReview(state: RunState, now: number): Action {
  const { outcome, step } = state.pullRequest ?? {};
  if (outcome) return outcome.blocks ? block(outcome.code, outcome) : { type: "complete" };
  const action: Action = { type: "pull-request" };
  // Only triage and recap need an agent. Any step takes time.
  const isOutOfTime = (remainingBudget(state).timeMs ?? Infinity) <= runningSince(state, now);
  return step === "triage" || step === "recap" || isOutOfTime ? inTurn(state, "planner", now, action) : action;
}

function inTurn(state: RunState, role: Role, now: number, action: Action): Action {
  const turn = turnFor(state, role, now);
  return turn.type === "go" ? action : turn;
}

function whoOf({ agent, model }: Extract<Turn, { type: "go" }>): Who {
  return { agent, model };
}

function block(code: Reason["code"], { message, line }: Words): Action {
  return { type: "block", reason: { code, message, line } };
}
