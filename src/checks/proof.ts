import { gotWorse, namesBeyond, redAtEntry } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import type { OldCodeFindings } from "../core/facts.js";
import { resultOf } from "../core/queries.js";
import type { Task, Work } from "../core/task.js";
import { changesOf } from "../git/trees.js";
import type { Checker } from "./checker.js";
import { type GuardTerms, originalsOf } from "./guard/originals.js";
import { isRunnableTest } from "./guard/paths.js";
import { whyNoPass } from "./guard/vanished.js";
import { newTestsAmong } from "./new-tests.js";
import { isSidestepped, isWithin } from "./results/index.js";

/** The task's checks that were red and are now green, on tests that it did not write or get round. */
export async function verifiedChecks(checker: Checker, task: Task, work: Work, terms: GuardTerms): Promise<string[]> {
  const red = redAtEntry(task);
  if (red.length === 0) return [];
  const { git } = checker.checkout;
  // A person may write a failing test and then add its task. That test is not the task's own.
  const since = await changesOf(git, { base: task.enteredOn ?? work.base, tree: work.tree });
  const changed = new Set(since.map(({ path }) => path));
  const own = await originalsOf(git, work, terms, (path) => !changed.has(path));
  const wroteTests = own.edited.length + own.newTests.length + (task.ownTests?.length ?? 0) > 0;
  for (const before of red) {
    if (before.kind === "hidden") return [before.name];
    const reading = await (wroteTests
      ? checker.inCopy(await own.alone(task.ownTests), before.name)
      : checker.inPlace(work.tree, before.name));
    const { result, tests } = reading;
    if (!result.passed || result.flaky || isSidestepped(before, tests!)) continue;
    if (!wroteTests || !(tests!.foundNoTests || (await whyNoPass(checker, work.base, before, reading))))
      return [before.name];
  }
  return [];
}

/**
 * Runs the work's tests on the code as it was. `now` is what the checks give with the work, `before` without it.
 * `changed` names the old tests that it made expect something else.
 */
export async function testsOnOldCode(
  checker: Checker,
  work: Work,
  terms: GuardTerms & { taskFile?: string },
  { now, before, changed = [] }: { now: CheckResult[]; before: CheckResult[]; changed?: string[] },
): Promise<OldCodeFindings> {
  const { git } = checker.checkout;
  // Seen from the work, the old code is a change of which only the tests have to be put back.
  const written = await originalsOf(git, { base: work.tree, tree: work.base }, terms);
  if (written.edited.length === 0) return { codeChanged: true, testsFail: false };
  const oldCode = await written.alone();
  const codeChanged = (await changesOf(git, { base: oldCode, tree: work.tree })).some(
    ({ path }) => path !== terms.taskFile,
  );
  if (!codeChanged) return { codeChanged, testsFail: false };
  // A new helper or fixture can matter only to the tests that came with it.
  const added = new Set((await changesOf(git, work)).flatMap(({ path, status }) => (status === "added" ? path : [])));
  const files = written.edited.filter((path) => isRunnableTest(path) || !added.has(path));

  let testsFail = false;
  for (const result of runnersAmong(now, before, written.edited)) {
    const earlier = resultOf(before, result);
    const isNews = (old: CheckResult): boolean => !old.passed && (!earlier?.failed.length || gotWorse(old, earlier));
    // Work that changes expectations earns no proof, so its failures need no second run.
    const { result: old, tests } = await checker.inCopy(oldCode, result.name, changed[0] ? undefined : isNews, files);
    // Such a test asks for new behaviour, even if it was red in its old form too.
    testsFail ||= old.failed.some((name) => changed.includes(name));
    if (!isNews(old) || old.flaky) continue;
    testsFail = true;
    if (result.flaky) continue;
    if (result.ran === null) return { codeChanged, testsFail, proof: { checks: [result.name], tests: [] } };
    const passing = (await checker.inPlace(work.tree, result.name)).tests!.passed;
    const failing = new Set(namesBeyond(old.failed, earlier?.failed));
    const proven = passing.filter((name) => failing.has(name));
    if (old.failed.length === 0 || tests!.unloaded.length > 0) {
      const inUnloaded = passing.filter(
        (name) => old.failed.length === 0 || tests!.unloaded.some((file) => isWithin(name, file)),
      );
      const passesInCopy = async (): Promise<boolean> =>
        (await checker.inCopy(work.tree, result.name, undefined, files)).result.passed;
      const fresh = await newTestsAmong(inUnloaded, git, work, written.edited);
      if (fresh.length > 0 && (await passesInCopy())) proven.push(...fresh);
    }
    if (proven.length > 0) return { codeChanged, testsFail, proof: { checks: [result.name], tests: proven } };
  }
  return { codeChanged, testsFail };
}

/** The commands that count tests. With none, a plain script will do that was green before, or that the work wrote. */
function runnersAmong(now: CheckResult[], before: CheckResult[], written: string[]): CheckResult[] {
  const commands = now.filter(({ kind }) => kind === "command");
  const counting = commands.filter(({ ran }) => ran !== null);
  const runsTheTests = (result: CheckResult): boolean =>
    result.passed && (resultOf(before, result)?.passed || written.some((path) => result.name.includes(path)));
  return counting.length > 0 ? counting : commands.filter(runsTheTests);
}
