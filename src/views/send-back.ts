import { describeFailure } from "../core/acceptance.js";
import { isPastDeadline, isRed } from "../core/completion.js";
import { openTasks, progressOf, readyTasks } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { taskName } from "./facts.js";
import { plain, plainLine } from "./plain.js";

const DETAIL_CHARACTERS = 1_500;

/** What to tell a hosted run's agent that wants to stop. Nothing, when it may. */
export function reasonToGoOn(state: RunState, now: number): string | undefined {
  const { host, options, mode, progressed } = state;
  const isSpent = (host?.sentBack ?? 0) >= Math.min(options.maxRetries, options.maxIterations);
  if (isSpent || isPastDeadline(state, now) || (mode === "checkpoint-and-stop" && progressed)) return undefined;
  const [task] = readyTasks(state);
  if (!task && openTasks(state).length > 0) return undefined;
  const { done, total } = progressOf(state);
  const opening = `LongRun: run ${state.runId} is not finished (${done} of ${total} tasks accepted).`;
  return plain([opening, ...(task ? aboutTask(task) : aboutRun(state))].join("\n"));
}

function aboutTask(task: Task): string[] {
  const { id, criteria, checks, refusal } = task;
  return [
    `Next task: ${taskName(task, 300)}`,
    ...criteria.slice(0, 10).map((criterion) => `- ${plainLine(criterion, 300)}`),
    ...checks.slice(0, 10).map((check) => `- This must pass: ${plainLine(check, 300)}`),
    ...(refusal ? [`It was refused: ${refusal.message}`, refusal.detail.slice(-DETAIL_CHARACTERS)] : []),
    `Do it, then call task_done (or: longrun task done ${id}).`,
    `If it cannot go on without the user, call task_block (or: longrun task block ${id} "QUESTION").`,
  ].filter(Boolean);
}

function aboutRun({ tasks, verification }: RunState): string[] {
  const wayOut = 'If it cannot go on without the user: longrun finalize --status blocked --reason "WHY"';
  if (tasks.length === 0) return ["It has no tasks. Add them with task_add (or: longrun task add).", wayOut];
  const red = verification.checks.find(isRed);
  if (!red) return ["Call finalize (or: longrun finalize).", wayOut];
  const repair = "Put that right, then call finalize (or: longrun finalize).";
  return [describeFailure(red), red.output.slice(-DETAIL_CHARACTERS), repair, wayOut].filter(Boolean);
}
