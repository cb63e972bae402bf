import { CHECKLIST } from "../checks/documents/checklist.js";
import type { Proof } from "../checks/prove.js";
import { fateOfDoneWork, isWhollyUndone, takingLinesOut } from "../checks/undone.js";
import type { RunEvent } from "../core/events.js";
import type { RunState } from "../core/state.js";
import type { Refusal, Task, Verdict, Work } from "../core/task.js";
import { oneLine, someOf } from "../core/text.js";
import type { Run } from "../store/run.js";
import { saveCheckpoint } from "./checkpoints.js";
import { gitOf } from "./checkout.js";
import { type Change, changesOf } from "../git/trees.js";
import { markDone, unmarkOpenTasks } from "./marks.js";

/** Enough to see a task undone by the next; going over all of a long run's at every step would be slow. */
const RECENT_TASKS = 5;

type Commit = { tree: string; commit?: string; events: RunEvent[] } | { refusal: Refusal };

/** Makes a task done: its mark in the user's file, its commit if one is wanted, and a checkpoint of code and state together. */
export async function accept(
  run: Run,
  task: Task,
  work: Work,
  changes: Change[],
  proof: Proof,
  verdict?: Verdict,
): Promise<Refusal | undefined> {
  const { runWide: checks, yardstick, ownTests, allowedEdits, editedTests } = proof;
  const ledgers = [run.state.options.tasks, CHECKLIST];
  const ownChanges = changes.filter(({ path }) => !ledgers.includes(path));
  const effects = await effectsOnDoneWork(run, task, work, ownChanges);
  const marked = { base: work.base, tree: await markDone(run, task, work.tree) };
  const outcome: Commit = commitsEachTask(run.state) ? await commitTask(run, task, marked) : { ...marked, events: [] };
  if ("refusal" in outcome) return outcome.refusal;
  const { tree, commit, events } = outcome;
  const accepted: RunEvent = {
    type: "task.accepted",
    task: task.id,
    evidence: proof.isProven ? "verified" : verdict ? "judged" : "unverified",
    work: { base: work.base, tree, files: ownChanges.map(({ path }) => path) },
    checks,
    yardstick,
    ownTests,
    allowedEdits,
    editedTests,
    verdict,
    commit,
  };
  await saveCheckpoint(run, { kind: "task", message: task.title, task: task.id, tree }, [
    accepted,
    ...effects,
    ...events,
  ]);
  return undefined;
}

/** A review's round is one commit, and a run in a worktree has no branch until it is applied. */
function commitsEachTask({ options, pullRequest }: RunState): boolean {
  return (options.commit || options.pr) && !pullRequest && !options.worktree;
}

export function messageFor({ title, summary }: Task): string {
  return [oneLine(title, 200), summary].filter(Boolean).join("\n\n");
}

async function commitTask(run: Run, task: Task, work: Work): Promise<Commit> {
  const { commitWork, describeLeftOut } = await import("./commit.js");
  const outcome = await commitWork(run, work, messageFor(task)).catch(async (error: unknown) => {
    await unmarkOpenTasks(run);
    throw error;
  });
  if ("refusal" in outcome) {
    await unmarkOpenTasks(run);
    return outcome;
  }
  // A task file that the user never committed is ticked with every task, which is no news.
  const leftOut = outcome.leftOut.filter((path) => path !== run.state.options.tasks);
  const remark = { kind: "notice", task: task.id, message: describeLeftOut(leftOut) } as const;
  return { ...outcome, events: leftOut.length > 0 ? [{ type: "remark.made", remark }] : [] };
}

/** Work that is not accepted reopens nothing, but its next attempt should hear what it did to finished tasks. */
export async function warningsAbout(run: Run, task: Task, work: Work): Promise<RunEvent[]> {
  const effects = await effectsOnDoneWork(run, task, work, await changesOf(gitOf(run), work));
  return effects.filter(({ type }) => type === "drift.checked");
}

/** A task whose work this one wiped out reopens, once: the second time it was meant. Rewritten lines only warn. */
async function effectsOnDoneWork(run: Run, task: Task, work: Work, changes: Change[]): Promise<RunEvent[]> {
  const cuts = await takingLinesOut(run, work, changes);
  const recent = await fateOfDoneWork(run, work, cuts, RECENT_TASKS);
  const fates = recent.some(isWhollyUndone) ? await fateOfDoneWork(run, work, changes) : recent;
  const reopened = fates
    .filter((fate) => isWhollyUndone(fate) && fate.task.reopenings === 0)
    .map(
      (fate): RunEvent => ({
        type: "task.reopened",
        task: fate.task.id,
        why: `${task.id} took its changes out`,
        gone: true,
      }),
    );
  const rewrites = fates
    .filter(({ rewritten }) => rewritten.length > 0)
    .map((fate) => `${task.id} rewrote lines of the finished task ${fate.task.id} in ${someOf(fate.rewritten)}`);
  // Under a supervisor the warnings that stand are this attempt's own. By hand they are older, and have been seen.
  const { state, drift } = run.state;
  const standing = state === "running" ? drift.warnings : [];
  if (rewrites.length === 0 && standing.length === drift.warnings.length) return reopened;
  return [
    ...reopened,
    { type: "drift.checked", task: task.id, findings: [...new Set([...standing, ...rewrites])].slice(-5) },
  ];
}
