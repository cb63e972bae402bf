import { LongRunError } from "../core/errors.js";
import { openTasks, readyTasks, taskOf } from "../core/queries.js";
import type { Task } from "../core/task.js";
import { someOf } from "../core/text.js";
import type { Run } from "../store/run.js";
import type { Workspace } from "../store/workspace.js";
import { assess } from "./assess.js";
import { atWork, byHand } from "./by-hand.js";
import { enter } from "./explore.js";
import { findTask, refuseAgents, withRun } from "./open.js";

export interface TaskDone {
  accepted: boolean;
  task: Task;
  /** Why not, in a line and then in detail. */
  failure?: { message: string; detail: string };
  next?: Task;
}

/** Asks LongRun to accept a task's work as it stands in the tree. The one session of `--single-session` may ask too. */
export function finishTask(
  workspace: Workspace,
  wanted: string | undefined,
  name: string,
  summary?: string,
): Promise<TaskDone> {
  const { LONGRUN_ROLE, LONGRUN_RUN_ID } = workspace.env;
  if (!LONGRUN_ROLE) return byHand(workspace, wanted, (run) => submit(run, name, summary));
  return withRun(workspace, LONGRUN_RUN_ID ?? wanted, async (run) => {
    const isOnlySession = LONGRUN_ROLE === "worker" && run.state.options.singleSession && run.state.state === "running";
    if (!isOnlySession) refuseAgents(workspace, "mark a task done: LongRun checks the work when the session ends");
    return atWork(run, () => submit(run, name, summary));
  });
}

async function submit(run: Run, name: string, summary?: string): Promise<TaskDone> {
  const { id, state, dependsOn } = findTask(run, name);
  const isByAgent = run.state.state === "running";
  if (state !== "done" && !(state === "blocked" && isByAgent)) {
    const waitsFor = openTasks(run.state).flatMap((task) => (dependsOn.includes(task.id) ? task.id : []));
    if (waitsFor.length > 0 && run.state.leftovers?.task !== id) {
      throw new LongRunError(
        "bad-input",
        `Task ${id} depends on ${someOf(waitsFor)}. First: longrun task done ${waitsFor[0]}`,
      );
    }
    await enter(run);
    const submission = { outcome: "done" as const, from: run.state.agreed!.tree };
    await run.record({ type: "task.started", task: id }, { type: "task.submitted", task: id, submission, summary });
    await assess(run, id);
  }
  const task = taskOf(run.state, id)!;
  if (task.state === "done") return { accepted: true, task, next: readyTasks(run.state)[0] };
  return { accepted: false, task, failure: failureOf(task) };
}

function failureOf({ submission, refusal, question = "" }: Task): TaskDone["failure"] {
  if (submission?.awaits)
    return {
      message: `its checks pass, but the ${submission.awaits} is not available`,
      detail: submission.detail ?? "",
    };
  return refusal
    ? { message: refusal.message, detail: refusal.detail }
    : { message: `it is blocked: ${question}`, detail: "" };
}
