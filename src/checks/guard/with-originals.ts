import { gotWorse } from "../../core/acceptance.js";
import type { CheckResult } from "../../core/check.js";
import type { Checker } from "../checker.js";
import { matcherOf, type Originals } from "./originals.js";
import { isTestFile } from "./paths.js";
import { callsIn } from "./shell.js";

/** How a check fails once the original tests are back, if it does worse than it did with the work's. */
export async function failureWithOriginals(
  checker: Checker,
  originals: Originals,
  plain: CheckResult,
): Promise<CheckResult | undefined> {
  const { edited, newTests } = originals;
  if (edited.length === 0) return undefined;
  const command = withoutSearchesIn(edited.filter(isTestFile), plain.name);
  const isWorse = (result: CheckResult): boolean => gotWorse(result, plain);
  const withNew = await checker.inCopy(await originals.restored(), command, isWorse, edited);
  if (!isWorse(withNew.result)) return undefined;
  // New tests may need a helper that was added to an old file; the old tests must then pass by themselves.
  const { result, tests } =
    newTests.length > 0 ? await checker.inCopy(await originals.alone(), command, isWorse, edited) : withNew;
  const onlyTests = edited.every(isTestFile);
  const asksForNewTest = tests!.foundNoTests && (newTests.length > 0 || onlyTests);
  const oldOnesPass = result.ran !== null && result.ran > 0 && result.failed.length === 0;
  const asksForMoreTests =
    onlyTests && oldOnesPass && result.ran! < (plain.ran ?? 0) && /coverage/i.test(result.output);
  if (!isWorse(result) || asksForNewTest || asksForMoreTests) return undefined;
  return { ...result, name: plain.name, withOriginals: edited };
}

/** `grep -q zero test/a.js && npm test` asks for that file to be edited, so only the rest is asked of the original. */
function withoutSearchesIn(tests: string[], command: string): string {
  const isEdited = (word: string): boolean => tests.some(matcherOf([word]));
  return command.replace(/(?<=^|&&)\s*(?:! )?(?:grep|rg) (?:"[^"$`]*"|'[^']*'|[^"'&|;$`\n])+(?=&&|$)/g, (search) =>
    callsIn(search)[0]?.words.slice(2).some(isEdited) ? " true " : search,
  );
}
