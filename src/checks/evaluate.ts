import { gotWorse, namesBeyond, vouchesForNothing } from "../core/acceptance.js";
import type { Check, CheckResult } from "../core/check.js";
import type { GuardFindings } from "../core/facts.js";
import { resultOf, sameCheck } from "../core/queries.js";
import type { ChangedTests } from "../core/task.js";
import type { Checker, Matters } from "./checker.js";
import { failureWithOriginals } from "./guard/with-originals.js";
import { type GuardTerms, originalsOf } from "./guard/originals.js";
import { isTestFile } from "./guard/paths.js";
import { type Earlier, whyTestsStopped } from "./guard/vanished.js";

/** What work is measured against. */
export interface Baseline extends GuardTerms {
  /** Trees that hold the tests which must still pass, each with the files that it does not speak for. */
  trees: { tree: string; isExempt: (path: string) => boolean }[];
  /** What the checks gave before the work, and which red results count. */
  before: CheckResult[];
  matters: Matters;
  /** Checks that have to pass, whatever they gave before. */
  required: Check[];
  /** Runs of the checks to compare the counts of tests with. */
  earlier: Earlier[];
}

export interface Evaluation extends Pick<GuardFindings, "failures" | "broken" | "lost"> {
  /** A pass that depends on a change of the test baseline comes back red. */
  results: CheckResult[];
  /** The files that were put back. */
  restored: string[];
}

/** The one check pipeline: the checks on the files, and then the test guard. `tree` names the checkout's files. */
export async function evaluate(
  checker: Checker,
  tree: string,
  checks: Check[],
  baseline: Baseline,
): Promise<Evaluation> {
  const plain = await checker.run(tree, checks, baseline.matters);
  const trees = baseline.trees.filter((one, index, all) => all.findIndex(({ tree }) => tree === one.tree) === index);
  const edits = await Promise.all(
    trees.map((one) => originalsOf(checker.checkout.git, { base: one.tree, tree }, baseline, one.isExempt)),
  );
  const restored = [...new Set(edits.flatMap(({ edited }) => edited))];
  const evaluation: Evaluation = { results: [], failures: [], broken: [], lost: [], restored };
  for (const result of plain) {
    let failure: CheckResult | undefined;
    if (isGuarded(result, baseline)) {
      for (const originals of edits) failure ??= await failureWithOriginals(checker, originals, result);
      const why = failure ? undefined : await whyTestsStopped(checker, tree, result, baseline);
      if (why)
        failure = { ...result, passed: false, output: `It exits 0, but ${why.message}.`, said: why, withOriginals: [] };
    }
    evaluation.results.push(failure ?? result);
    if (!failure) continue;
    const hidden = namesBeyond(failure.failed, result.failed);
    const passing = new Set((await checker.inPlace(tree, result.name)).tests?.passed);
    evaluation.failures.push({ ...failure, failed: hidden });
    evaluation.lost.push(...hidden.filter((name) => !passing.has(name)));
  }
  return { ...evaluation, broken: byFile(evaluation.failures) };
}

/** A check that is red anyway has nothing to hide, and one that showed nothing before has nothing to lose. */
function isGuarded(result: CheckResult, { before, required }: Baseline): boolean {
  const earlier = resultOf(before, result);
  if (result.kind !== "command") return false;
  if (required.some((check) => sameCheck(check, result)) || !earlier) return result.passed;
  return !vouchesForNothing(earlier) && !gotWorse(result, earlier);
}

/** A test goes under its own file. If that was not changed, it broke through one that was. */
function byFile(failures: CheckResult[]): ChangedTests {
  const tests = new Map<string, Set<string>>();
  for (const { failed, withOriginals: files = [] } of failures) {
    for (const file of files) if (!tests.has(file)) tests.set(file, new Set());
    for (const name of failed) {
      const own = files.find((file) => name.startsWith(file) || name.startsWith(`${moduleOf(file)}.`));
      tests.get(own ?? files.find(isTestFile) ?? files[0] ?? "")?.add(name);
    }
  }
  return [...tests].map(([file, names]) => ({ file, tests: [...names].slice(0, 100) }));
}

/** How unittest names a file. */
function moduleOf(file: string): string {
  return file.replace(/\.py$/, "").replaceAll("/", ".");
}
