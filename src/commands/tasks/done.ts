import { LongRunError } from "../../core/errors.js";
import type { JournalEntry } from "../../core/events.js";
import { openTasks, readyTasks } from "../../core/queries.js";
import type { Task, Work } from "../../core/task.js";
import { someOf } from "../../core/text.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { systemClock } from "../../system/clock.js";
import { keepAside } from "../../engine/checkpoints.js";
import { checkoutOf } from "../../engine/checkout.js";
import { assess } from "../../engine/assess.js";
import { byHand, whereToWork } from "../../engine/by-hand.js";
import { checkNewTasks } from "../../engine/baseline.js";
import { findTask, refuseAgents, withRun } from "../../engine/open.js";

export interface TaskDone {
  accepted: boolean;
  task: Task;
  /** Why not, in a line and then in detail. */
  failure?: { message: string; detail: string };
  next?: Task;
  /** What else came of it: warnings, and tasks that it reopened. */
  notices?: string[];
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
  const task = findTask(run, name);
  const from = run.state.journal.bytes;
  if (task.state !== "done") {
    requireReady(run, task);
    await checkNewTasks(run);
    const { id } = task;
    const submission = { outcome: "done" as const, from: run.state.agreed!.tree, work: await waitingWork(run, task) };
    await run.record({ type: "task.started", task: id }, { type: "task.submitted", task: id, submission, summary });
    await assess(run, id);
  }
  const outcome = outcomeOf(run, task.id);
  const notices = [...run.journal(from).flatMap(noticesIn), ...(outcome.accepted ? [] : whereToWork(run))];
  return { ...outcome, notices };
}

/** What a job left when its run was stopped. It is the task's work, unless there are edits by hand to take its place. */
async function waitingWork(run: Run, { id, submission }: Task): Promise<Work | undefined> {
  const { agreed, leftovers } = run.state;
  const work = submission?.work;
  if (!work || work.base === work.tree || leftovers?.task === id) return undefined;
  if ((await checkoutOf(run).snapshot()) === agreed!.tree) return work;
  await keepAside(run, { base: work.tree, tree: work.base }, "Its agent's work gave way to the files as they are", id);
  return undefined;
}

function noticesIn(entry: JournalEntry): string[] {
  if (entry.type === "task.reopened") return [`Reopened ${entry.task}: ${entry.why}`];
  if (entry.type === "drift.checked") return entry.findings.map((finding) => `Warning: ${finding}`);
  return entry.type === "remark.made" ? [entry.remark.message] : [];
}

/** Asking again while the checks run waits for the same answer. A question about another task waits its turn. */
async function askSupervisor(run: Run, name: string, summary?: string): Promise<TaskDone> {
  const asked = (): Task | undefined => run.state.tasks.find(({ session }) => session?.asks);
  const isWatched = async (): Promise<boolean> => Boolean(await liveSupervisor(run.folder.workspace));
  const { id } = findTask(run, name);
  let hasTurn = false;
  do {
    await run.update(() => {
      const task = findTask(run, id);
      hasTurn = (asked() ?? task).id === id;
      if (asked() || task.state === "done" || task.state === "blocked") return [];
      requireReady(run, task);
      return [{ type: "session.moved", task: id, asks: true, summary }];
    });
    while (asked() && (await isWatched())) {
      await systemClock.sleep(50);
      await run.refresh();
    }
  } while (!hasTurn && (await isWatched()));
  return outcomeOf(run, id);
}

export function requireReady({ state }: Run, { id, dependsOn }: Task): void {
  const waitsFor = openTasks(state).flatMap((task) => (dependsOn.includes(task.id) ? task.id : []));
  if (waitsFor.length === 0 || state.leftovers?.task === id) return;
  const fix = `First: longrun task done ${waitsFor[0]}`;
  throw new LongRunError("bad-input", `Task ${id} depends on ${someOf(waitsFor)}. ${fix}`);
}

function outcomeOf(run: Run, id: string): TaskDone {
  const task = findTask(run, id);
  const next = readyTasks(run.state)[0];
  if (task.state === "done") return { accepted: true, task, next };
  return { accepted: false, task, failure: failureOf(task), ...(task.state === "blocked" && { next }) };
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
