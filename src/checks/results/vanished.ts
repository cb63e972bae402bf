import { join } from "node:path";
import { type Words, words } from "../../core/words/index.js";
import { readIfThere } from "../../system/files.js";
import type { TestOutput } from "./index.js";
import { fileOfTest, isWithin } from "./names.js";

type Counts = { failed: string[]; ran: number | null; skipped?: number };

/** Why a green run is no pass: its tests stopped running. Both runs are of one command on the same test files. */
export function testsVanished(before: Counts, after: TestOutput, root?: string): Words | undefined {
  if (before.ran === null) return undefined;
  if (after.ran === null) return words("check.runner-ended-early");
  const unseen = notSeenToPass(before, after);
  const ranFewer = after.ran < before.ran;
  const early = after.endedEarly.find((file) => ranFewer || unseen.some((name) => isWithin(name, file)));
  if (early) return words("check.file-ended-early", { file: early });
  if (before.failed.length > 0 && unseen.length === 0) return undefined;
  if (after.ran === 0 && (before.ran > 0 || unseen.length > 0)) return words("check.no-test-ran");
  if (!ranFewer) return undefined;

  // Fewer tests may be honest: the code can shorten a list that a test is parametrised over.
  const fewer = { ran: after.ran, before: before.ran };
  const skippedBefore = before.skipped ?? (unseen.length > 0 ? 0 : after.skipped);
  if (after.skipped > skippedBefore) return words("check.more-skipped", { ...fewer, skipped: after.skipped });
  const families = new Set(after.passed.map(withoutParameters));
  const gone = unseen.find((name) => !families.has(withoutParameters(name)) && !(root && isFromList(name, root)));
  return gone && families.size > 0 ? words("check.failing-test-gone", { ...fewer, test: gone }) : undefined;
}

/** Whether new tests could be making up for old ones that no longer run. */
export function mayHideLoss(before: Counts, after: TestOutput): boolean {
  return after.skipped > (before.skipped ?? 0) || notSeenToPass(before, after).length + after.endedEarly.length > 0;
}

/** A test that failed still does, or has left a list that tests are made from. That may be right, but proves nothing. */
export function isSidestepped(before: Counts, after: TestOutput): boolean {
  const ranFewer = after.ran !== null && after.ran < (before.ran ?? 0);
  return notSeenToPass(before, after).some((name) => ranFewer || after.failed.includes(name));
}

/** A file that did not load is seen to pass through any of its tests. */
function notSeenToPass(before: Counts, after: TestOutput): string[] {
  const passed = new Set(after.passed);
  const hasEndedEarly = (name: string): boolean => after.endedEarly.includes(name);
  return before.failed.filter(
    (name) => !passed.has(name) && (hasEndedEarly(name) || !after.passed.some((test) => isWithin(test, name))),
  );
}

/** In JavaScript such a test has no mark, but its title is not written out in its file. */
function isFromList(name: string, root: string): boolean {
  const file = fileOfTest(name);
  const source = file && readIfThere(join(root, file))?.replaceAll("\\", "");
  return (
    Boolean(source) &&
    name
      .split(" > ")
      .slice(1)
      .some((title) => !source!.includes(title))
  );
}

function withoutParameters(name: string): string {
  return name.split("[", 1)[0] || name;
}
