import { describeFailure } from "./acceptance.js";
import { remainingBudget, runningSince } from "./budget.js";
import { isPastDeadline, isQuiet, isRed } from "./completion.js";
import type { Who } from "./events.js";
import { type Turn, turnFor } from "./limits.js";
import { isIsolated, openTasks, readyTasks } from "./queries.js";
import type { Role } from "./session.js";
import type { Reason, RunState } from "./state.js";
import type { Task } from "./task.js";
import { oneLine, someOf, withFullStop } from "./text.js";
import { iso } from "./time.js";

export type Action =
  | { type: "explore" | "reconcile" | "plan" | "enter" | "set-aside" | "verify" | "review" | "pull-request" }
  | { type: "attempt"; task: string; who: Who }
  | { type: "assess"; task: string }
  /** Until a session ends, the state changes, or `until` comes. A watch wakes for its `beat` too. */
  | { type: "wait"; until?: string; why?: string; beat?: string }
  | { type: "pause" | "block"; reason: Reason }
  | { type: "complete" | "end" };

export const NEXT_BEAT = "the next beat of the watch";

/** What the supervisor does next. */
export function next(state: RunState, now: number): Action {
  if (state.state !== "running") return { type: "end" };
  // A pull request is never pushed unchecked while its documents name a test command.
  const seeksChecks = state.options.pr && state.options.checks.length === 0 && !state.projectCommands;
  if (!state.start) return seeksChecks ? inTurn(state, "planner", now, { type: "pull-request" }) : { type: "explore" };
  const action = watch(state, now, plan(state, now) ?? execute(state, now)) ?? finalize(state, now);
  // Sessions in flight are paid for, so they are seen out first.
  const halts = action.type === "pause" || action.type === "block";
  return halts && state.tasks.some((task) => task.session) ? { type: "wait" } : action;
}

function plan(state: RunState, now: number): Action | undefined {
  const { done, rejections, problem } = state.planning;
  if (done) return undefined;
  if (rejections <= state.options.maxRetries) return inTurn(state, "planner", now, { type: "plan" });
  return block(
    "no-plan",
    `The planner gave no usable plan: ${sentence(problem ?? "")} Try again with \`longrun resume\`, or start over with --tasks or --no-plan.`,
  );
}

function execute(state: RunState, now: number): Action | undefined {
  const inFlight = state.tasks.filter((task) => task.session).length;
  const ready = readyTasks(withoutQuietTasks(state)).filter((task) => !task.session);
  const owner = state.tasks.find((task) => task.id === state.leftovers?.task);
  const treeIsBusy = inFlight > 0 && !isIsolated(state);
  if (treeIsBusy) return { type: "wait" };
  const isGivenUp = owner?.origin === "finding" && owner.state === "blocked";
  if (isGivenUp || (owner && !owner.submission && isIsolated(state))) return { type: "set-aside" };
  if (state.recoveryState.reconcile) return { type: "reconcile" };
  if (openTasks(state).some((task) => !task.entry)) return { type: "enter" };

  const submitted = [owner, ...state.tasks].find((task) => task && isSubmitted(task));
  const stops = state.mode === "checkpoint-and-stop";
  const slots = stops ? 1 : state.options.jobs;
  const candidate = isPastDeadline(state, now) ? undefined : ready.find((task) => !isSubmitted(task));
  const turn = turnFor(state, "worker", now);
  // With several jobs, free slots are filled first: accepting a result can take minutes. A redo waits for the new base.
  const fillsSlot =
    candidate?.attempts === 0 && !candidate.submission && slots > 1 && inFlight < slots && !owner && turn.type === "go";
  if (submitted && !fillsSlot) return assess(state, submitted, now);
  if (!candidate || inFlight >= slots) return inFlight > 0 ? { type: "wait" } : undefined;

  if (stops && state.progressed) {
    return {
      type: "pause",
      reason: { code: "checkpoint", message: "A task is done. Do the next with: longrun resume" },
    };
  }
  if (owner?.state === "blocked") return { type: "set-aside" };
  if (candidate.submission) return assess(state, candidate, now);
  return turn.type === "go" ? { type: "attempt", task: candidate.id, who: whoOf(turn) } : turn;
}

function isSubmitted({ submission }: Task): boolean {
  return submission !== undefined && submission.outcome !== "recheck";
}

/** Work is checked at once, whatever holds the worker. Only work that has passed waits, for those who look at it. */
function assess(state: RunState, task: Task, now: number): Action {
  const action: Action = { type: "assess", task: task.id };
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
  return limit ? { ...limit, beat: iso(due) } : { type: "wait", until: iso(due), why: NEXT_BEAT };
}

function finalize(state: RunState, now: number): Action {
  const { verification, review, options, pullRequest } = state;
  const open = openTasks(state);
  const blocked = open.filter((task) => task.state === "blocked");
  if (blocked[0]) {
    const { id, question = "" } = blocked[0];
    const others = blocked.length > 1 ? ` Also blocked: ${someOf(blocked.slice(1).map((task) => task.id))}.` : "";
    const advice = `Answer with \`longrun steer --task ${id} "…"\`, then: longrun resume`;
    return block("task-blocked", `Task ${id} is blocked: ${sentence(question)}${others} ${advice}`);
  }
  if (open.length > 0) {
    const ids = someOf(open.map((task) => task.id));
    return block("deadline", `The deadline came with work open (${ids}). Go on with: longrun resume --until 1h`);
  }
  if (verification.state === "pending") return { type: "verify" };
  const noRepairLeft = `no repair task is left (--max-retries ${options.maxRetries}). Allow more with: longrun resume`;
  const red = verification.checks.find(isRed);
  if (red) return block("verification-failed", `${describeFailure(red)}, and ${noRepairLeft}`);
  if (options.judge && !pullRequest) {
    if (review?.tree !== verification.tree) return inTurn(state, "final-judge", now, { type: "review" });
    const issues = oneLine(review?.issues.join("; ") ?? "", 500);
    if (!review?.approved)
      return block("review-failed", `The final judge did not approve (${issues}), and ${noRepairLeft}`);
  }
  return options.pr ? inReview(state, now) : { type: "complete" };
}

function inReview(state: RunState, now: number): Action {
  const { outcome, step } = state.pullRequest ?? {};
  if (outcome) return outcome.blocks ? block(outcome.code, outcome.message) : { type: "complete" };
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

function block(code: Reason["code"], message: string): Action {
  return { type: "block", reason: { code, message } };
}

function sentence(text: string): string {
  return withFullStop(oneLine(text, 1_000));
}
