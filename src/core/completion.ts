import { failureOf, gotWorse, vouchesForNothing } from "./acceptance.js";
import type { Check, CheckResult } from "./check.js";
import { freshTaskId, NOT_VERIFIED, newTask, taskSpec } from "./new-run.js";
import { openTasks, ownChecks, resultOf, runWideChecks, sameCheck } from "./queries.js";
import type { RunState, Verification } from "./state.js";
import type { Task } from "./task.js";
import { entered, reopened } from "./task-rules.js";
import type { TaskSpec } from "./task-spec.js";
import { oneLine } from "./text.js";
import { speaker } from "./words/index.js";

/** The verdict on a whole tree. */
export function verificationOf(state: RunState, tree: string, results: CheckResult[]): Verification {
  const checks = results.map((result) => (isOldFailure(state, result) ? { ...result, tolerated: true } : result));
  // A checklist is a reminder, and shows nothing.
  const showed = checks.some((result) => result.kind !== "checklist" && !vouchesForNothing(result));
  const verdict = showed && !suiteThatNeverRan({ ...state, verification: { ...NOT_VERIFIED, checks } });
  const hidden = checks.find(({ kind }) => kind === "hidden");
  return {
    state: checks.some(isRed) ? "failed" : verdict ? "passed" : "unverified",
    forced: false,
    checks,
    tree,
    hidden: hidden && { passed: hidden.passed, failed: hidden.failed },
  };
}

/** The repository's test command, if it still fails before it reaches a test. */
export function suiteThatNeverRan({ verification, testCommand }: RunState): CheckResult | undefined {
  return verification.checks.find(
    (result) => result.name === testCommand && result.tolerated && vouchesForNothing(result),
  );
}

export function isRed(result: CheckResult): boolean {
  return !result.passed && !result.tolerated;
}

/** A red check reopens the done tasks that own it. One that no task owns becomes a repair task. */
export function withRepairs(state: RunState, now: number): RunState {
  const { verification } = state;
  let after = state.mode === "watch-until-deadline" ? watched(state, now) : state;
  for (const result of verification.checks.filter(isRed)) {
    const owners = after.tasks.filter((task) => owns(task, result) && (!task.optional || task.state === "done"));
    for (const task of owners.filter((owner) => owner.state === "done")) {
      after = reopened(after, task.id, failureOf(result));
    }
    if (owners.length > 0) continue;
    const own = result.kind === "command" ? { checks: [result.name] } : {};
    const gates = result.kind === "command" ? [] : [{ kind: result.kind, name: result.name }];
    after = withRepair(
      after,
      speaker(state.naming.language)(`repair.${result.kind}`, { name: oneLine(result.name, 120) }),
      { ...own, criteria: [oneLine(result.output, 1_000)] },
      gates,
    );
  }
  return { ...after, verification };
}

/** The last repair task that the run may have takes all the issues that remain. */
export function withReviewRepairs(state: RunState, issues: string[]): RunState {
  const say = speaker(state.naming.language);
  const room = state.options.maxRetries - state.repairs;
  const named = issues.length > 0 ? issues : [say("repair.whole-mission")];
  const groups = [...named.slice(0, Math.max(0, room - 1)).map((issue) => [issue]), named.slice(room - 1)];
  return groups
    .filter((group) => group.length > 0)
    .reduce(
      (now, group) => withRepair(now, say("repair.issue", { issue: oneLine(group[0]!, 120) }), { criteria: group }, []),
      state,
    );
}

export function isPastDeadline({ mode, options }: RunState, now: number): boolean {
  return mode === "watch-until-deadline" && now >= Date.parse(options.until ?? "");
}

/** On each beat of a watch, an open task's checks say whether it needs a session. */
function watched(state: RunState, now: number): RunState {
  const tasks = openTasks(state).map((task) => task.id);
  const fresh = entered(state, { tasks, checks: state.verification.checks });
  return isPastDeadline(state, now) ? withWatchOver(fresh) : fresh;
}

/** When a watch ends, what is green is done, with no session. */
export function withWatchOver(state: RunState): RunState {
  if (state.mode !== "watch-until-deadline") return state;
  const green = new Set(openTasks(state).filter((task) => isQuiet(task) && !task.submission?.awaits));
  const settle = (task: Task): Task =>
    green.has(task) ? { ...task, state: "done", evidence: "unverified", submission: undefined } : task;
  return { ...state, tasks: state.tasks.map(settle) };
}

/** A watched task whose checks are all green. */
export function isQuiet({ entry }: Task): boolean {
  return entry !== undefined && entry.length > 0 && entry.every((result) => result.passed);
}

function isOldFailure(state: RunState, result: CheckResult): boolean {
  const discovered = state.options.checks.length === 0 && runWideChecks(state).some((one) => sameCheck(one, result));
  if (result.passed || !discovered || state.tasks.some((task) => !task.optional && owns(task, result))) return false;
  return [state.start, state.agreed].every((then) => !gotWorse(result, resultOf(then?.checks, result)));
}

function owns(task: Task, check: Check): boolean {
  return ownChecks(task).some((own) => sameCheck(own, check));
}

function withRepair(state: RunState, title: string, spec: Partial<TaskSpec>, gates: Check[]): RunState {
  if (state.repairs >= state.options.maxRetries) return state;
  const task = { ...newTask(taskSpec(freshTaskId(state.tasks, "repair-"), title, spec), "repair"), gates };
  return { ...state, repairs: state.repairs + 1, tasks: [...state.tasks, task] };
}
