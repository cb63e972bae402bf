import type { CheckResult } from "../../core/check.js";
import { resultOf } from "../../core/queries.js";
import { type Words, words } from "../../core/words/index.js";
import type { Git } from "../../git/git.js";
import { readFileAt } from "../../git/trees.js";
import type { Checker } from "../checker.js";
import type { Reading } from "../command.js";
import { mayHideLoss, testsVanished } from "../results/index.js";
import { type GuardTerms, originalsOf } from "./originals.js";
import { follow } from "./reach.js";

/** What some checks gave, and on which tree. */
export interface Earlier {
  tree: string;
  checks: CheckResult[];
}

const HIDES_OUTPUT = /\$\(|`|>\s*[^&\s]|\bchronic\b|child_process|subprocess/;
const SETS_OWN_STATUS = /[;|]|\n./;

/** A suite can also turn green because the code under test makes it stop early. The first of `earlier` that ran it counts. */
export async function whyTestsStopped(
  checker: Checker,
  tree: string,
  result: CheckResult,
  { earlier, ...terms }: GuardTerms & { earlier: Earlier[] },
): Promise<Words | undefined> {
  const { git } = checker.checkout;
  const then = earlier.find(({ checks }) => resultOf(checks, result));
  const before = resultOf(then?.checks, result);
  if (!result.passed || !then || typeof before?.ran !== "number") return undefined;
  const plain = await checker.inPlace(tree, result.name);
  const whyNot = (reading: Reading): Promise<Words | undefined> => whyNoPass(checker, then.tree, before, reading);
  if (!(await whyNot(plain)) && !mayHideLoss(before, plain.tests!)) return undefined;
  // Counts can be compared only on the same tests.
  const since = await originalsOf(git, { base: then.tree, tree }, { ...terms, commands: [result.name] }, terms.mayEdit);
  const reading = since.edited.length > 0 ? await checker.inCopy(await since.restored(), result.name) : plain;
  const why = await whyNot(reading);
  if (why || since.newTests.length === 0 || !mayHideLoss(before, reading.tests!)) return why;
  return whyNot(await checker.inCopy(await since.alone(), result.name));
}

/** Why an exit code of 0 is not to be believed. `base` holds the scripts that the command goes through. */
export async function whyNoPass(
  { checkout }: Checker,
  base: string,
  before: CheckResult,
  { result, tests }: Reading,
): Promise<Words | undefined> {
  if (!result.passed) return undefined;
  const passesThrough = async (pattern: RegExp): Promise<boolean> =>
    (await scriptsBehind(checkout.git, base, result.name)).some((text) => pattern.test(text));
  // A wrapper may show the runner's output only on failure, or put up with failing tests.
  if (!before.passed && before.ran !== null && tests!.ran === null && (await passesThrough(HIDES_OUTPUT)))
    return undefined;
  const failsAsBefore = before.failed.length > 0 && before.failed.every((name) => tests!.failed.includes(name));
  if (failsAsBefore && !(await passesThrough(SETS_OWN_STATUS)))
    return words("check.fails-as-before", { test: before.failed[0]! });
  return testsVanished(before, tests!, checkout.dir);
}

async function scriptsBehind(git: Git, tree: string, command: string): Promise<string[]> {
  const read = async (path: string): Promise<string | undefined> => (await readFileAt(git, tree, path))?.toString();
  const { commands, files } = await follow([command], ["."], (_, path) => read(path));
  const scripts = await Promise.all([...files].map(async (path) => (await read(path)) ?? ""));
  return [...commands, ...scripts.flatMap((text) => (/child_process|subprocess/.exec(text) ? text : []))];
}
