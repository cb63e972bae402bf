import { LongRunError } from "../../core/errors.js";
import type { JournalEntry } from "../../core/events.js";
import { boundReached, openTasks, readyTasks, waitsFor } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { type Words, words } from "../../core/words/index.js";
import { byHand, whereToWork } from "../../engine/by-hand.js";
import { claim } from "../../engine/claim.js";
import { findTask, refuseAgents, withRun } from "../../engine/open.js";
import { reconcile } from "../../engine/reconcile.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { systemClock } from "../../system/clock.js";

export interface TaskDone {
  accepted: boolean;
  task: Task;
  /** Why not, in a line and then in detail. */
  failure?: Words & { detail: string };
  next?: Task;
  /** What else came of it: warnings, and tasks that it reopened. `said` is the same for any language. */
  notices?: string[];
  said?: Words[];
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
    return askSupervisor(run, name, summary);
  });
}

async function submit(run: Run, name: string, summary?: string): Promise<TaskDone> {
  const from = run.state.journal.bytes;
  // Its work may be gone since it was accepted.
  if (findTask(run, name).state === "done") await reconcile(run, "touched");
  const task = findTask(run, name);
  if (task.state !== "done") {
    requireReady(run.state, task);
    // A question is settled by doing the task. A bound stands until the user lifts it.
    if (task.state !== "blocked" || !boundReached(run.state, task))
      await run.record({ type: "task.started", task: task.id });
    await claim(run, task.id, { outcome: "done" }, summary);
  }
  return withNotices(run, from, outcomeOf(run, task.id));
}

export function withNotices(run: Run, from: number, outcome: TaskDone): TaskDone {
  const place = outcome.accepted ? [] : whereToWork(run);
  const said = [...run.journal(from).flatMap(noticesIn), ...place];
  return { ...outcome, notices: said.map(({ message }) => message), said };
}

function noticesIn(entry: JournalEntry): Words[] {
  if (entry.type === "task.reopened")
    return [words("task.reopened", { task: entry.task, why: entry.said ?? entry.why })];
  if (entry.type === "task.taken-out") return entry.stays ? [entry.stays] : [];
  if (entry.type === "drift.checked")
    return (entry.said ?? entry.findings).map((finding) => words("task.warning", { finding }));
  return entry.type === "remark.made" ? [{ message: entry.remark.message, line: entry.remark.line }] : [];
}

/** Asking again while the checks run waits for the same answer. A question about another task waits its turn. */
async function askSupervisor(run: Run, name: string, summary?: string): Promise<TaskDone> {
  const asked = (): Task | undefined => run.state.tasks.find(({ session }) => session?.asks);
  const isWatched = async (): Promise<boolean> => Boolean(await liveSupervisor(run.folder.workspace));
  const { id } = findTask(run, name);
  let hasTurn = false;
  do {
    await run.update((state) => {
      const task = findTask(run, id);
      hasTurn = (asked() ?? task).id === id;
      if (asked() || task.state === "done" || task.state === "blocked") return [];
      requireReady(state, task);
      return [{ type: "session.moved", task: id, asks: true, summary }];
    });
    while (asked() && (await isWatched())) {
      await systemClock.sleep(50);
      await run.refresh();
    }
  } while (!hasTurn && (await isWatched()));
  return outcomeOf(run, id);
}

export function requireReady(state: RunState, task: Task): void {
  const first = waitsFor(task, (id) => openTasks(state).find((one) => one.id === id));
  if (first.length > 0)
    throw new LongRunError("bad-input", words("task.not-ready", { task: task.id, waitsFor: first }));
}

export function outcomeOf(run: Run, id: string): TaskDone {
  const task = findTask(run, id);
  const next = readyTasks(run.state)[0];
  if (task.state === "done") return { accepted: true, task, next };
  return { accepted: false, task, failure: failureOf(task), ...(task.state === "blocked" && { next }) };
}

function failureOf({ submission, refusal, blockedBy, question = "" }: Task): TaskDone["failure"] {
  if (submission?.awaits)
    return { ...words("task.awaits", { role: submission.awaits }), detail: submission.detail ?? "" };
  if (refusal) return { message: refusal.message, line: refusal.line, detail: refusal.detail };
  return { ...words("task.is-blocked", { why: blockedBy ?? question }), detail: "" };
}
