import type { RunState } from "../core/state.js";
import { speaker, type Words, words } from "../core/words/index.js";
import { trySummary } from "./assistant.js";
import { documentSiteOf } from "./checking.js";
import { checklistChecks, closedDuringRun } from "../checks/documents/checklist.js";
import type { RunEvent } from "../core/events.js";
import { remarkMade } from "../core/records.js";
import type { Run } from "../store/run.js";
import { saveCheckpoint } from "./checkpoints.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { changesOf } from "../git/trees.js";
import { collectSources } from "./collect-sources.js";
import { markDone, unmarkOpenTasks } from "./marks.js";

export type Ending = Extract<RunEvent, { type: "run.completed" | "run.blocked" }>;

/** Ends a run with its account in order: marks, sources, the assistant's summary and a last checkpoint. */
export async function conclude(run: Run, ending: Ending, unlessChanged = false): Promise<void> {
  const decided = standingOf(run.state);
  await unmarkOpenTasks(run);
  await collectSources(run);
  const tree = await markWatched(run, ending, await checkoutOf(run).snapshot());
  const events = [
    ...(await lostEdits(run, tree)),
    ...(await closedBoxes(run)),
    ...(await summaryOf(run, ending)),
    ending,
  ];
  const message = speaker(run.state.naming.language)("checkpoint.final", {
    isComplete: ending.type === "run.completed",
  });
  // An answer that comes while the run winds down keeps it going.
  await saveCheckpoint(
    run,
    { kind: "final", message, tree },
    events,
    (state) => !unlessChanged || standingOf(state) === decided,
  );
}

function standingOf({ tasks, planning, steering }: RunState): string {
  return JSON.stringify([
    planning.revise,
    steering.length,
    tasks.map(({ id, state, revision, submission }) => [id, state, revision, submission]),
  ]);
}

/** A task that a watch found green was never accepted, so it gets its mark in the user's file now. */
async function markWatched(run: Run, ending: Ending, tree: string): Promise<string> {
  const green = run.preview([ending]).tasks.filter(({ evidence, work }) => evidence === "unverified" && !work);
  let marked = tree;
  for (const task of green) marked = await markDone(run, task, marked);
  if (marked !== tree && run.state.verification.tree === tree)
    await run.record({ type: "run.verified", tree: marked, checks: run.state.verification.checks, act: false });
  return marked;
}

/** An agent's `git reset` or `git clean` can take what the user had not committed. The first checkpoint has it. */
async function lostEdits(run: Run, tree: string): Promise<RunEvent[]> {
  const { start, checkpoints, options } = run.state;
  const first = checkpoints.find(({ kind }) => kind === "start");
  if (!start?.head || !first || options.worktree) return [];
  const uncommitted = await changesOf(gitOf(run), { base: start.head, tree: start.tree });
  if (uncommitted.length === 0) return [];
  const kept = new Set((await changesOf(gitOf(run), { base: start.head, tree })).map(({ path }) => path));
  const byWorkers = new Set(run.state.tasks.flatMap(({ work }) => work?.files ?? []));
  const lost = uncommitted.flatMap(({ path, status }) =>
    kept.has(path) || status === "deleted" || !byWorkers.has(path) ? [] : path,
  );
  const said = words("remark.edits-undone", { files: lost, commit: first.commit.slice(0, 10), checkpoint: first.id });
  return lost.length > 0 ? [remarkMade("set-aside", said)] : [];
}

async function closedBoxes(run: Run): Promise<RunEvent[]> {
  const said: Words[] = [];
  const site = documentSiteOf(run);
  for (const { name } of await checklistChecks(site, run.state, run.folder.dir)) {
    const { ticked, unticked } = await closedDuringRun(site, name);
    if (ticked.length > 0) said.push(words("remark.ticked", { name, boxes: ticked }));
    if (unticked.length > 0) said.push(words("remark.unticked", { name, boxes: unticked }));
  }
  return said.map((one) => remarkMade("ticked", one));
}

async function summaryOf(run: Run, ending: Ending): Promise<RunEvent[]> {
  const { options, tasks, goal } = run.state;
  if (!options.assistant) return [];
  const lines = tasks.map(({ id, title, state, evidence, question, summary }) =>
    [`${id}: ${title}`, evidence ?? state, question ?? summary].filter(Boolean).join(" | "),
  );
  const material = [
    { heading: "The mission", text: goal },
    {
      heading: "How it ended",
      text: ending.type === "run.blocked" ? ending.reason.message : `Complete${ending.forced ? ", but forced" : ""}`,
    },
    { heading: "The tasks, with their evidence", text: lines.join("\n") },
  ];
  const summary = await trySummary(run, { reader: "the final report", most: 1_500, material });
  return summary ? [{ type: "summary.written", summary }] : [];
}
