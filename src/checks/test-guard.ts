import { gotWorse, redAtEntry } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import { openTasks, resultOf } from "../core/queries.js";
import type { Yardstick } from "../core/state.js";
import type { Task, Work } from "../core/task.js";
import type { Run } from "../store/run.js";
import { checkoutOf, gitOf } from "../workspace/run-checkout.js";
import { changesOf, withChanges } from "../workspace/trees.js";
import type { Reading } from "./command.js";
import { matcherOf, type Originals, originalsOf } from "./originals.js";
import { readingOf } from "./run-checks.js";
import { type InScratch, withScratch } from "./scratch.js";
import { testsVanished } from "./test-output.js";
import { isTestFile } from "./yardstick/index.js";

/** A tree held against the yardstick. */
export interface Comparison {
  tree: string;
  /** Against the tests of the start; and against those with accepted tests added, where that is a different matter. */
  original: Originals;
  latest: Originals;
  mayEdit: (path: string) => boolean;
}

export async function compareWithYardstick(
  run: Run,
  tree: string,
  commands: string[],
  task?: Task,
): Promise<Comparison> {
  const { agreed, options } = run.state;
  const { original: first, latest: last } = agreed!.yardstick;
  const mayEdit = matcherOf([...options.mayEdit, ...(task?.mayEdit ?? [])]);
  const original = await originalsOf(gitOf(run), { base: first, tree }, commands, mayEdit);
  if (last === first) return { tree, original, latest: original, mayEdit };
  // The tests of a reopened task cannot be asked of others while its code is gone.
  const reopened = new Set(openTasks(run.state).flatMap((open) => open.work?.files ?? []));
  const latest = await originalsOf(
    gitOf(run),
    { base: last, tree },
    commands,
    (path) => mayEdit(path) || reopened.has(path),
  );
  return { tree, original, latest, mayEdit };
}

/** The results as they are with the originals back. A pass that needed the yardstick changed comes back red. */
export function guarded(
  run: Run,
  results: CheckResult[],
  yardsticks: Originals[],
  before: CheckResult[],
): Promise<CheckResult[]> {
  const edited = [...new Set(yardsticks)].filter((originals) => originals.edited.length > 0);
  return withScratch(run, async (inScratch) => {
    const honest = [...results];
    for (const originals of edited) {
      for (const [index, result] of honest.entries()) {
        if (result.kind !== "command" || (!result.passed && !isTolerable(result, before))) continue;
        honest[index] = (await failureWith(originals, result, resultOf(before, result), inScratch)) ?? result;
      }
    }
    return honest;
  });
}

/** A suite can also turn green because the code under test makes it stop early. */
export function withoutVanished(
  run: Run,
  { tree, latest }: Comparison,
  results: CheckResult[],
  before: CheckResult[],
): Promise<CheckResult[]> {
  return withScratch(run, async (inScratch) => {
    const honest: CheckResult[] = [];
    for (const result of results) {
      const earlier = resultOf(before, result);
      const isComparable = result.passed && typeof earlier?.ran === "number";
      const look = async (): Promise<Reading> =>
        latest.edited.length > 0 ? inScratch(await latest.restored(), result.name) : readingOf(run, tree, result.name);
      const reading = isComparable ? await look() : undefined;
      const why = reading?.result.passed && testsVanished(earlier!, reading.tests!, checkoutOf(run).dir);
      honest.push(why ? { ...result, passed: false, output: `It exits 0, but ${why}.`, withOriginals: [] } : result);
    }
    return honest;
  });
}

/** Whether a check that was red has turned green on tests that the task did not write. */
export async function isProven(run: Run, task: Task, own: Originals): Promise<boolean> {
  const red = redAtEntry(task);
  const wroteTests = own.edited.length + own.newTests.length + (task.ownTests?.length ?? 0) > 0;
  if (red.length === 0 || !wroteTests) return red.length > 0;
  return withScratch(run, async (inScratch) => {
    const tree = await own.alone(task.ownTests);
    for (const before of red) {
      const { result, tests } = await inScratch(tree, before.name);
      if (result.passed && !tests!.foundNoTests && !testsVanished(before, tests!)) return true;
    }
    return false;
  });
}

/** Allowed edits become the yardstick, and accepted tests join it. */
export async function nextYardstick(
  run: Run,
  { tree, latest, mayEdit }: Comparison,
  allowed: string[],
): Promise<Yardstick> {
  const { yardstick } = run.state.agreed!;
  const git = gitOf(run);
  const taking = async (work: Work, wanted: string[], kept: string[]): Promise<string> => {
    if (wanted.length + kept.length === 0) return work.base;
    const changes = await changesOf(git, work);
    const taken = changes.filter(
      ({ path, status }) => wanted.includes(path) || (kept.includes(path) && status !== "deleted"),
    );
    return withChanges(git, work.base, taken);
  };
  return {
    original: await taking({ base: yardstick.original, tree }, allowed.filter(mayEdit), []),
    latest: await taking({ base: yardstick.latest, tree }, allowed, [...latest.newTests, ...latest.edited]),
  };
}

function isTolerable(result: CheckResult, before: CheckResult[]): boolean {
  const earlier = resultOf(before, result);
  return earlier !== undefined && !gotWorse(result, earlier);
}

async function failureWith(
  originals: Originals,
  { name }: CheckResult,
  before: CheckResult | undefined,
  inScratch: InScratch,
): Promise<CheckResult | undefined> {
  const withNew = await inScratch(await originals.restored(), name, before);
  if (withNew.result.passed) return undefined;
  // New tests may need a helper that was added to an old file; the old tests must then pass by themselves.
  const alone = originals.newTests.length > 0 ? await inScratch(await originals.alone(), name, before) : withNew;
  const asksForNewTest =
    alone.tests!.foundNoTests && (originals.newTests.length > 0 || originals.edited.every(isTestFile));
  if (alone.result.passed || asksForNewTest) return undefined;
  return { ...alone.result, withOriginals: originals.edited };
}
