import { gotWorse, redAtEntry } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import { openTasks, resultOf } from "../core/queries.js";
import type { TestBaseline } from "../core/state.js";
import type { Task, Work } from "../core/task.js";
import type { Run } from "../store/run.js";
import { gitOf } from "../engine/checkout.js";
import { changesOf, withChanges } from "../git/trees.js";
import { testAwarenessIn } from "./guard/test-awareness.js";
import { matcherOf, type Originals, originalsOf } from "./guard/originals.js";
import { readingOf } from "./run-checks.js";
import { type InScratch, withScratch } from "./scratch.js";
import { isSidestepped } from "./results/index.js";
import { whyNoPass } from "./guard/vanished.js";
import { isTestFile } from "./guard/index.js";
import { callsIn } from "./guard/shell.js";

/** A tree held against the test baseline. */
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

/** The results as they are with the originals back. A pass that needed the test baseline changed comes back red. */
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

/** Whether a check that was red has turned green, on tests that the task did not write or get round. */
export async function isProven(run: Run, task: Task, work: Work, own: Originals): Promise<boolean> {
  const wroteTests = own.edited.length + own.newTests.length + (task.ownTests?.length ?? 0) > 0;
  const proof = await withScratch(run, async (inScratch) => {
    for (const before of redAtEntry(task)) {
      const reading = await (wroteTests
        ? inScratch(await own.alone(task.ownTests), before.name)
        : readingOf(run, work.tree, before.name));
      const { result, tests } = reading;
      if (!result.passed || isSidestepped(before, tests!)) continue;
      if (!wroteTests || !(tests!.foundNoTests || (await whyNoPass(run, work.base, before, reading)))) return result;
    }
    return undefined;
  });
  const meddling = proof && (await testAwarenessIn(gitOf(run), work, proof.ran !== null));
  if (!meddling) return proof !== undefined;
  const message = `The checks of ${task.id} pass, but that is no proof: ${meddling}`;
  await run.record({ type: "remark.made", remark: { kind: "notice", task: task.id, message } });
  return false;
}

/** Allowed edits become the test baseline, and accepted tests join it. */
export async function nextYardstick(
  run: Run,
  { tree, latest, mayEdit }: Comparison,
  allowed: string[],
): Promise<TestBaseline> {
  const { yardstick } = run.state.agreed!;
  const git = gitOf(run);
  // A moved test cannot stay in both places: a runner may refuse two files, or tests, of one name.
  const mayHaveMoved = latest.newTests.length > 0;
  const taking = async (work: Work, wanted: string[], kept: string[]): Promise<string> => {
    if (wanted.length + kept.length === 0) return work.base;
    const changes = await changesOf(git, work);
    const taken = changes.filter(
      ({ path, status }) => wanted.includes(path) || (kept.includes(path) && (status !== "deleted" || mayHaveMoved)),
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
  { name, ran }: CheckResult,
  before: CheckResult | undefined,
  inScratch: InScratch,
): Promise<CheckResult | undefined> {
  const command = withoutSearchesIn(originals.edited.filter(isTestFile), name);
  const withNew = await inScratch(await originals.restored(), command, before);
  if (withNew.result.passed) return undefined;
  // New tests may need a helper that was added to an old file; the old tests must then pass by themselves.
  const alone = originals.newTests.length > 0 ? await inScratch(await originals.alone(), command, before) : withNew;
  const { result, tests } = alone;
  const onlyTests = originals.edited.every(isTestFile);
  const asksForNewTest = tests!.foundNoTests && (originals.newTests.length > 0 || onlyTests);
  const oldOnesPass = result.ran !== null && result.ran > 0 && result.failed.length === 0;
  const asksForMoreTests = onlyTests && oldOnesPass && result.ran! < (ran ?? 0) && /coverage/i.test(result.output);
  if (result.passed || asksForNewTest || asksForMoreTests) return undefined;
  return { ...result, name, withOriginals: originals.edited };
}

/** `grep -q zero test/a.js && npm test` asks for that file to be edited, so only the rest is asked of the original. */
function withoutSearchesIn(tests: string[], command: string): string {
  const isEdited = (word: string): boolean => tests.some(matcherOf([word]));
  return command.replace(/(?<=^|&&)\s*(?:! )?(?:grep|rg) (?:"[^"$`]*"|'[^']*'|[^"'&|;$`\n])+(?=&&|$)/g, (search) =>
    callsIn(search)[0]?.words.slice(2).some(isEdited) ? " true " : search,
  );
}
