import { dirname, join } from "node:path";
import { signsOfDrift } from "../core/drift.js";
import type { RunEvent, Who } from "../core/events.js";
import { isIsolated, lastSeenTree, liveNotes, taskInTree, taskOf } from "../core/queries.js";
import { denialRemarks, endingOf } from "../core/session-ended.js";
import type { RunState } from "../core/state.js";
import { submissionOf } from "../core/submission.js";
import type { Task } from "../core/task.js";
import { words } from "../core/words/index.js";
import { reversed } from "../git/overlay.js";
import { merge } from "../git/trees.js";
import { briefFor } from "../roles/brief.js";
import { LOG_FILE } from "../roles/session.js";
import type { Run } from "../store/run.js";
import { resultCacheOf } from "./checking.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { finishMove, keepAside } from "./checkpoints.js";
import { modelSwitch } from "./models.js";
import type { Attempt, AttemptOutcome } from "./places/place.js";
import { takeInEdits } from "./reconcile.js";
import { nextSessionFolder, orderFor } from "./sites.js";

/** Counts the attempt and briefs it. Nothing, if the state has changed and the loop has to look again. */
export async function beginAttempt(
  run: Run,
  where: string,
  id: string,
  who: Who,
  signal: AbortSignal,
): Promise<Attempt | undefined> {
  const planned = run.state;
  const now = await takeInEdits(run);
  const task = taskOf(run.state, id);
  if (!task) return undefined;
  const base = run.state.agreed!.tree;
  const from = task.openWork?.inTree ? now : await withOpenWork(run, task, base);
  const order = orderFor(run, "worker", who, briefFor(run, task), id);
  const folder = nextSessionFolder(run, "worker", id);
  const moves = from !== now && !isIsolated(run.state);
  const switched = modelSwitch(run, "worker", who);
  const state = await run.update((present) =>
    !isStillDue(planned, present, task)
      ? []
      : [
          ...switched,
          { type: "session.started", ...who, role: "worker", task: id, log: join(folder, LOG_FILE), base, from, where },
          ...(moves ? [{ type: "tree.moving", move: { base: now, tree: from } } as const] : []),
        ],
  );
  const started = taskOf(state, id);
  if (!started?.session) return undefined;
  if (moves) await finishMove(run);
  return { order: { ...order, attempt: started.attempts }, base, from, folder, signal };
}

/** The attempt that an earlier supervisor began, as the state and the journal tell it. */
export async function attemptInFlight(run: Run, task: Task, signal: AbortSignal): Promise<Attempt> {
  const { agent, model, base } = task.session!;
  const logs = run
    .journal()
    .flatMap((entry) => (entry.type === "session.started" && entry.task === task.id ? entry.log : []));
  const merged = task.openWork && (await merge(gitOf(run), base, task.openWork));
  const from = merged && "tree" in merged ? merged.tree : base;
  const order = orderFor(run, "worker", { agent, model }, briefFor(run, task), task.id);
  return { order, base, from, folder: dirname(logs.at(-1)!), signal };
}

/** Records how the session ended and the files that it left, and submits them, as one change. */
export async function endAttempt(run: Run, attempt: Attempt, outcome: AttemptOutcome, timeMs: number): Promise<void> {
  const { order, base, from } = attempt;
  const { agent, model, task: id = "" } = order;
  const { spend, report, reply, denied = [] } = outcome;
  const inTree = outcome.tree === undefined;
  resultCacheOf(run).forgetRed();
  // If git cannot look now, the session's cost is still recorded, and the next supervisor looks.
  const tree =
    outcome.tree ??
    (await checkoutOf(run)
      .snapshot()
      .catch(() => undefined));
  await run.update((state) => {
    // The one session of a whole run may have got further than the task that it began with.
    const reached = state.tasks.find(({ session }) => session?.asks !== undefined);
    const task = reached?.id ?? id;
    const ending = endingOf(state, order, outcome, tree !== from);
    const submission = {
      ...submissionOf(state, { ending, report }, id, reached),
      from,
      denied: denied.length > 0 || undefined,
    };
    const unseen = { tree: lastSeenTree(state), unseen: true };
    const work = inTree
      ? { base: state.agreed!.tree, ...(tree ? { tree } : unseen), inTree }
      : { base, tree: tree!, inTree };
    const isItsOwn = !inTree || taskInTree(state)?.id === task;
    // A question for the user is no drift, whatever the notes say.
    const said = submission.outcome === "blocked" ? [] : signsOfDrift(state, reply);
    const findings = said.map(({ message }) => message);
    return [
      { type: "session.ended", agent, model, role: "worker", task: id, ending, spend, timeMs },
      ...notesIn(outcome, state, task),
      ...denialRemarks(denied, task).map((remark): RunEvent => ({ type: "remark.made", remark })),
      ...(findings.length > 0 || state.drift.inARow > 0
        ? [{ type: "drift.checked", findings, said, task } as const]
        : []),
      { type: "task.submitted", task, submission, work: isItsOwn ? work : undefined, summary: report.summary },
    ];
  });
}

/** The user may have edited the task, or said something that the brief lacks, or undone work that it needs. */
function isStillDue(planned: RunState, present: RunState, task: Task): boolean {
  const now = taskOf(present, task.id);
  const doneIn = ({ completedWorkstreams }: RunState): string => completedWorkstreams.join();
  return (
    present.state === "running" &&
    now?.entry !== undefined &&
    now.revision === task.revision &&
    !now.submission &&
    present.steering.length === planned.steering.length &&
    present.planning.revise === planned.planning.revise &&
    doneIn(present) === doneIn(planned)
  );
}

/** Work that the task had set aside is where it starts from. */
async function withOpenWork(run: Run, { id, openWork }: Task, base: string): Promise<string> {
  const merged = openWork ? await merge(gitOf(run), base, openWork) : { tree: base };
  if ("tree" in merged) return merged.tree;
  await keepAside(run, reversed(openWork!), words("aside.no-longer-fits"), id);
  return base;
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
