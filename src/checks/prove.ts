import { refusalFor } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import { ownChecks, resultOf, runWideChecks } from "../core/queries.js";
import type { RunState, TestBaseline } from "../core/state.js";
import type { Refusal, Task, Work } from "../core/task.js";
import type { Run } from "../store/run.js";
import { gitOf } from "../engine/checkout.js";
import { changesOf } from "../git/trees.js";
import { type Originals, originalsOf } from "./guard/originals.js";
import { runChecks } from "./run-checks.js";
import { compareWithYardstick, guarded, isProven, nextYardstick } from "./test-guard.js";
import { type Earlier, withoutVanished } from "./guard/vanished.js";

/** What the checks have shown of work that passes them. */
export interface Proof {
  own: CheckResult[];
  runWide: CheckResult[];
  /** A check went from red to green, on tests that the task did not write. */
  isProven: boolean;
  yardstick: TestBaseline;
  ownTests: string[];
  allowedEdits: string[];
  editedTests: string[];
}

/** The task's own checks, then the run-wide ones, then the test guard. The first to fail refuses the work. */
export async function prove(run: Run, task: Task, work: Work): Promise<Proof | { refusal: Refusal }> {
  const { state } = run;
  const before = state.agreed!.checks;
  const [mine, everyones, commands] = [ownChecks(task), runWideChecks(state), commandsOf(state, task)];
  const split = (all: CheckResult[]): [CheckResult[], CheckResult[]] => [
    mine.map((check) => resultOf(all, check)!),
    everyones.map((check) => resultOf(all, check)!),
  ];
  const wasGreen = [...before, ...(task.entry ?? [])].filter((result) => result.passed);
  // Git works out the diffs that the guard will ask for while the checks run.
  const bases = [work.base, ...Object.values(state.agreed!.yardstick)];
  const checking = runChecks(run, work.tree, mine, wasGreen);
  void Promise.allSettled(bases.map((base) => changesOf(gitOf(run), { base, tree: work.tree })));
  const ownRefusal = refusalFor(await checking, [], []);
  if (ownRefusal) return { refusal: ownRefusal };
  const plain = await runChecks(run, work.tree, [...mine, ...everyones], before);
  const regression = refusalFor(...split(plain), before);
  if (regression) return { refusal: regression };

  const comparison = await compareWithYardstick(run, work.tree, commands, task);
  const edits = await originalsOf(gitOf(run), work, commands);
  const allowedEdits = edits.edited.filter(comparison.mayEdit);
  // A judge may approve changes to tests that earlier tasks added.
  const yardsticks = state.options.judge ? [comparison.original] : [comparison.original, comparison.latest];
  let honest = await guarded(run, plain, yardsticks, before);
  if (allowedEdits.length === 0)
    honest = await withoutVanished(run, comparison, honest, [state.agreed!, ...comparableEntry(state, task)]);
  const [own, runWide] = split(honest);
  const refusal = refusalFor(own, runWide, before);
  if (refusal) return { refusal };

  return {
    own,
    runWide,
    isProven: await isProven(run, task, work, await writtenSinceEntry(run, task, work, edits)),
    yardstick: await nextYardstick(run, comparison, allowedEdits),
    ownTests: [...new Set([...(task.ownTests ?? []), ...edits.newTests])],
    allowedEdits,
    editedTests: edits.edited.filter((path) => !comparison.mayEdit(path)),
  };
}

export function commandsOf(state: RunState, task: Task): string[] {
  return [...task.checks, ...runWideChecks(state).map((check) => check.name)];
}

/** Once tests have been changed with leave, the counts of earlier days say nothing. */
function comparableEntry({ tasks, agreed }: RunState, { entry = [], enteredOn = agreed!.tree }: Task): Earlier[] {
  return tasks.some((other) => other.allowedEdits?.length) ? [] : [{ tree: enteredOn, checks: entry }];
}

/** A person may write a failing test and then add its task. That test is not the task's own. */
async function writtenSinceEntry(run: Run, task: Task, work: Work, edits: Originals): Promise<Originals> {
  const { enteredOn = work.base } = task;
  if (enteredOn === work.base || edits.edited.length + edits.newTests.length === 0) return edits;
  const since = new Set((await changesOf(gitOf(run), { base: enteredOn, tree: work.tree })).map(({ path }) => path));
  return originalsOf(gitOf(run), work, commandsOf(run.state, task), (path) => !since.has(path));
}
