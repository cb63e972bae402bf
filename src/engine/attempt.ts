import { dirname, join } from "node:path";
import type { Attempt, AttemptOutcome, Place } from "./places/place.js";
import { LOG_FILE } from "../roles/session.js";
import { nextSessionFolder, orderFor } from "./sites.js";
import { rememberedFor } from "../checks/result-cache.js";
import { driftInReply } from "../core/drift.js";
import type { RunEvent, Who } from "../core/events.js";
import { isProviderFailure } from "../core/limits.js";
import { isIsolated, liveNotes, taskOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Submission, Task } from "../core/task.js";
import { formatDuration } from "../core/time.js";
import { modelSwitch } from "./models.js";
import { briefFor } from "../roles/brief.js";
import type { Run } from "../store/run.js";
import { finishMove, keepAside } from "./checkpoints.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { merge } from "../git/trees.js";

/** Counts the attempt and briefs it. Work that the task had set aside is where it starts from. */
export async function beginAttempt(
  run: Run,
  place: Place,
  id: string,
  who: Who,
  signal: AbortSignal,
): Promise<Attempt> {
  const task = taskOf(run.state, id)!;
  const base = await checkoutOf(run).snapshot();
  const from = await withCarry(run, task, base);
  const prompt = briefFor(run, task);
  const folder = nextSessionFolder(run, "worker", id);
  const moves = from !== base && !isIsolated(run.state);
  await run.record(
    ...modelSwitch(run, "worker", who),
    { type: "session.started", ...who, role: "worker", task: id, log: join(folder, LOG_FILE), base, where: place.name },
    ...(moves ? [{ type: "tree.moving", move: { base, tree: from } } as const] : []),
  );
  if (moves) await finishMove(run);
  return { order: orderFor(run, "worker", who, prompt, id), base, from, checks: task.checks, folder, signal };
}

/** The attempt that an earlier supervisor began, as the state and the journal tell it. */
export async function attemptInFlight(run: Run, task: Task, signal: AbortSignal): Promise<Attempt> {
  const { agent, model, base } = task.session!;
  const logs = run
    .journal()
    .flatMap((entry) => (entry.type === "session.started" && entry.task === task.id ? entry.log : []));
  const merged = task.carry && (await merge(gitOf(run), base, task.carry));
  const from = merged && "tree" in merged ? merged.tree : base;
  const order = orderFor(run, "worker", { agent, model }, briefFor(run, task), task.id);
  return { order, base, from, checks: task.checks, folder: dirname(logs.at(-1)!), signal };
}

/** Records how the session ended and hands in its work, as one change. */
export async function endAttempt(
  run: Run,
  { order, base, from }: Attempt,
  outcome: AttemptOutcome,
  timeMs: number,
): Promise<void> {
  const { agent, model, task: id = "" } = order;
  const { ending, spend, report, reply, tree, checked } = outcome;
  rememberedFor(run).forgetRed();
  await run.update((state) => {
    // The one session of a whole run may have got further than the task that it began with.
    const reached = state.tasks.find(({ session }) => session?.asks !== undefined);
    const task = reached?.id ?? id;
    const undecided = reached?.submission?.outcome === "done" ? reached.submission : undefined;
    const submission: Submission = undecided ?? {
      ...verdictOn(outcome, state),
      from,
      ...(outcome.denied?.length && { denied: true }),
      ...(tree && { work: { base, tree }, checked }),
    };
    // Its end is then no new claim, and the time that other tasks took is not held against this one.
    const isFree = submission.outcome === "done" || (submission.outcome === "timed-out" && task !== id);
    if (reached && !undecided && isFree) submission.outcome = "interrupted";
    const findings = driftInReply(state, reply);
    return [
      { type: "session.ended", agent, model, role: "worker", task: id, ending, spend, timeMs },
      ...notesIn(outcome, state, task),
      ...(findings.length > 0 || state.drift.inARow > 0 ? [{ type: "drift.checked", findings, task } as const] : []),
      { type: "task.submitted", task, submission, summary: report.summary },
    ];
  });
}

async function withCarry(run: Run, { id, carry }: Task, base: string): Promise<string> {
  const merged = carry ? await merge(gitOf(run), base, carry) : { tree: base };
  if ("tree" in merged) return merged.tree;
  await keepAside(run, { base: carry!.tree, tree: carry!.base }, "Its earlier work no longer fits", id);
  return base;
}

function verdictOn({ ending, report }: AttemptOutcome, { options }: RunState): Pick<Submission, "outcome" | "detail"> {
  if (ending.kind === "stopped") return { outcome: "interrupted" };
  if (ending.kind === "failed" && isProviderFailure(ending.failure)) return { outcome: "limited" };
  if (report.status === "blocked")
    return { outcome: "blocked", detail: report.question ?? report.summary ?? "The agent gave no reason." };
  if (ending.kind === "finished") return { outcome: report.status };
  if (ending.kind === "failed") return { outcome: "failed", detail: ending.failure.message };
  const limit =
    ending.kind === "idle"
      ? `silent for ${formatDuration(options.idleTimeout)} (--idle-timeout)`
      : `still at work after ${formatDuration(options.attemptTimeout)} (--attempt-timeout)`;
  return { outcome: "timed-out", detail: `the session timed out: ${limit}` };
}

function notesIn({ report, denied = [] }: AttemptOutcome, state: RunState, task: string): RunEvent[] {
  const notes = [
    ...report.decisions.map((decision) => ({ kind: "decision" as const, task, ...decision })),
    ...report.failedApproaches.map(({ tried, ...rest }) => ({ kind: "failed" as const, task, text: tried, ...rest })),
    ...[...new Set(denied)].map((detail) => ({
      kind: "failed" as const,
      task,
      text: `A command was refused: ${detail}`,
    })),
  ];
  const isNew = ({ kind, text }: (typeof notes)[number]): boolean =>
    !liveNotes(state, kind).some((known) => known.text === text && (kind === "decision" || known.task === task));
  return notes.filter(isNew).map((note) => ({ type: "note.added", note }));
}
