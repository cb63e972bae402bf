import type { CheckResult } from "../../core/check.js";
import { resultOf } from "../../core/queries.js";
import type { Run } from "../../store/run.js";
import { checkoutOf, gitOf } from "../../engine/checkout.js";
import { readFileAt } from "../../git/trees.js";
import type { Reading } from "../command.js";
import { originalsOf } from "./originals.js";
import { readingOf } from "../run-checks.js";
import { withScratch } from "../scratch.js";
import { mayHideLoss, testsVanished } from "../results/index.js";
import { follow } from "./reach.js";

/** What some checks gave, and on which tree. */
export interface Earlier {
  tree: string;
  checks: CheckResult[];
}

const HIDES_OUTPUT = /\$\(|`|>\s*[^&\s]|\bchronic\b|child_process|subprocess/;
const SETS_OWN_STATUS = /[;|]|\n./;

/** A suite can also turn green because the code under test makes it stop early. The first of `earlier` that ran a check counts. */
export function withoutVanished(
  run: Run,
  { tree, mayEdit }: { tree: string; mayEdit: (path: string) => boolean },
  results: CheckResult[],
  earlier: Earlier[],
): Promise<CheckResult[]> {
  return withScratch(run, async (inScratch) => {
    const lossIn = async (result: CheckResult): Promise<string | undefined> => {
      const then = earlier.find(({ checks }) => resultOf(checks, result));
      const before = resultOf(then?.checks, result);
      if (!result.passed || !then || typeof before?.ran !== "number") return undefined;
      // Counts can be compared only on the same tests.
      const since = await originalsOf(gitOf(run), { base: then.tree, tree }, [result.name], mayEdit);
      const reading = await (since.edited.length > 0
        ? inScratch(await since.restored(), result.name)
        : readingOf(run, tree, result.name));
      const why = await whyNoPass(run, then.tree, before, reading);
      if (why || since.newTests.length === 0 || !mayHideLoss(before, reading.tests!, checkoutOf(run).dir)) return why;
      return whyNoPass(run, then.tree, before, await inScratch(await since.alone(), result.name));
    };
    const honest: CheckResult[] = [];
    for (const result of results) {
      const why = await lossIn(result);
      honest.push(why ? { ...result, passed: false, output: `It exits 0, but ${why}.`, withOriginals: [] } : result);
    }
    return honest;
  });
}

/** Why an exit code of 0 is not to be believed. `base` holds the scripts that the command goes through. */
export async function whyNoPass(
  run: Run,
  base: string,
  before: CheckResult,
  { result, tests }: Reading,
): Promise<string | undefined> {
  if (!result.passed) return undefined;
  const passesThrough = async (pattern: RegExp): Promise<boolean> =>
    (await scriptsBehind(run, base, result.name)).some((text) => pattern.test(text));
  // A wrapper may show the runner's output only on failure, or put up with failing tests.
  if (!before.passed && before.ran !== null && tests!.ran === null && (await passesThrough(HIDES_OUTPUT)))
    return undefined;
  const failsAsBefore = before.failed.length > 0 && before.failed.every((name) => tests!.failed.includes(name));
  if (failsAsBefore && !(await passesThrough(SETS_OWN_STATUS))) return `"${before.failed[0]}" fails as it did before`;
  return testsVanished(before, tests!, checkoutOf(run).dir);
}

async function scriptsBehind(run: Run, tree: string, command: string): Promise<string[]> {
  const read = async (path: string): Promise<string | undefined> =>
    (await readFileAt(gitOf(run), tree, path))?.toString();
  const { commands, files } = await follow([command], ["."], (_, path) => read(path));
  const scripts = await Promise.all([...files].map(async (path) => (await read(path)) ?? ""));
  return [...commands, ...scripts.flatMap((text) => (/child_process|subprocess/.exec(text) ? text : []))];
}
