import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readText } from "../../system/text.js";
import { readCargoTest } from "./cargo.js";
import { readGoTest } from "./go.js";
import { readJest, readVitest } from "./jest-vitest.js";
import { readNodeTest } from "./node-test.js";
import { readPytest, readUnittest } from "./python.js";
import { plainLines } from "./reading.js";
import { isTestFile } from "../guard/paths.js";

export { usefulLines } from "./useful-lines.js";

export interface TestOutput {
  /** Names that are the same from run to run. A file or package that did not load is one name. */
  failed: string[];
  /** Empty where the runner does not name passing tests. node:test gives these without their file. */
  passed: string[];
  /** Tests that really ran; null with no summary that we know. */
  ran: number | null;
  skipped: number;
  /** The test, file or pattern asked for does not exist, and nothing else failed. */
  foundNoTests: boolean;
}

type Counts = { failed: string[]; ran: number | null; skipped?: number };

const SCRIPT = /\.[cm]?[jt]sx?$/;
const READERS = [readNodeTest, readVitest, readJest, readPytest, readUnittest, readGoTest, readCargoTest];

/** `root` is where the command ran. It is taken out of names, so that two copies of a project give the same. */
export function readTestOutput(output: string, root?: string): TestOutput {
  const lines = plainLines(root ? withoutRoot(output, root) : output);
  const readings = READERS.map((read) => read(lines));
  const failed = readings.flatMap((reading) => reading.failed);
  const passed = readings.flatMap((reading) => reading.passed);
  const counts = readings.flatMap((reading) => reading.ran ?? []);
  const ran = counts.length > 0 ? counts.reduce((sum, count) => sum + count) : null;
  const skipped = readings.reduce((sum, reading) => sum + reading.skipped, 0);
  const empty = ran === 0 && skipped === 0 && passed.length === 0;
  const missing = empty || readings.some((reading) => reading.missing) || lacksTestScript(lines);
  return { failed, passed, ran, skipped, foundNoTests: missing && failed.length === 0 };
}

/**
 * Why a green run is no pass: its tests stopped running. Both runs are of one command on the same test files.
 * `root`, where the later one ran, lets a node:test file that left early be told from a plain script that passed.
 */
export function testsVanished(before: Counts, after: TestOutput, root?: string): string | undefined {
  if (before.ran === null) return undefined;
  if (after.ran === null) return "the test runner ended before it printed its summary";
  const passed = new Set(after.passed);
  // node:test reports a file in place of its tests when none of them was heard from.
  const suites = new Set(after.passed.filter((name) => name.includes(" > ")).map(firstPart));
  const ranMore = after.ran > before.ran;
  for (const name of before.failed) {
    const file = firstPart(name);
    if (!passed.has(file) || suites.has(file) || !SCRIPT.test(file)) continue;
    const hasTests = file !== name || (root && !ranMore && declaresNodeTests(join(root, file)));
    if (hasTests) return `${file} ended before any of its tests ran`;
  }
  const unseen = notSeenToPass(before, after);
  const silent = after.ran < before.ran && root && silentFile(after, root);
  if (silent) return `${silent} ended before any of its tests ran`;
  if (before.failed.length > 0 && unseen.length === 0) return undefined;
  if (after.ran === 0 && (before.ran > 0 || unseen.length > 0)) return "no test ran";
  if (after.ran >= before.ran) return undefined;

  // Fewer tests may be honest: the code can shorten a list that a test is parametrised over.
  const fewer = `${after.ran} of ${before.ran} tests ran`;
  const skippedBefore = before.skipped ?? (unseen.length > 0 ? 0 : after.skipped);
  if (after.skipped > skippedBefore) return `only ${fewer}, and ${after.skipped} skipped`;
  const families = new Set(after.passed.map(withoutParameters));
  const gone = unseen.find((name) => !families.has(withoutParameters(name)) && !(root && isFromList(name, root)));
  return gone && passed.size > 0 ? `only ${fewer}, and "${gone}", which failed before, was not among them` : undefined;
}

/** Whether new tests could be making up for old ones that no longer run. */
export function mayHideLoss(before: Counts, after: TestOutput, root: string): boolean {
  const skipsMore = after.skipped > (before.skipped ?? 0);
  return skipsMore || notSeenToPass(before, after).length > 0 || silentFile(after, root) !== undefined;
}

/** A test that failed still does, or has left a list that tests are made from. That may be right, but proves nothing. */
export function isSidestepped(before: Counts, after: TestOutput): boolean {
  const unseen = notSeenToPass(before, after);
  const ranFewer = after.ran !== null && after.ran < (before.ran ?? 0);
  return unseen.some((name) => ranFewer || after.failed.includes(name));
}

function notSeenToPass(before: Counts, after: TestOutput): string[] {
  const passed = new Set(after.passed);
  return before.failed.filter((name) => !passed.has(name) && !passed.has(withoutFile(name)));
}

function silentFile({ passed }: TestOutput, root: string): string | undefined {
  return passed.find((name) => SCRIPT.test(name) && declaresNodeTests(join(root, name)));
}

/** In JavaScript such a test has no mark, but its title is not written out in its file. */
function isFromList(name: string, root: string): boolean {
  const [file = "", ...titles] = name.split(" > ");
  const source = SCRIPT.test(file) ? sourceOf(join(root, file)).replaceAll("\\", "") : "";
  return source !== "" && titles.some((title) => !source.includes(title));
}

function withoutRoot(output: string, root: string): string {
  const folders = existsSync(root) ? [realpathSync(root), root] : [root];
  return folders
    .map((folder) => join(folder, "/"))
    .flatMap((folder) => [pathToFileURL(folder).href, folder])
    .filter((prefix) => prefix.length > 2)
    .reduce((text, prefix) => text.replaceAll(prefix, ""), output);
}

/** Node or Python was told to run a test file that is not there. */
function lacksTestScript(lines: string[]): boolean {
  const isEntry = lines.includes("  requireStack: []");
  return lines.some((line) => {
    const [, ofNode, ofPython] =
      /^Error: Cannot find module '([^']+)'$|^\S+ can't open file '([^']+)'/.exec(line) ?? [];
    const path = isEntry ? ofNode : ofPython;
    return path !== undefined && isTestFile(path);
  });
}

function declaresNodeTests(path: string): boolean {
  const source = sourceOf(path);
  return source.includes("node:test") && /\b(test|it)\(/.test(source);
}

function sourceOf(path: string): string {
  try {
    return statSync(path).isFile() ? readText(path) : "";
  } catch {
    return "";
  }
}

function firstPart(name: string): string {
  return name.split(" > ", 1)[0] ?? name;
}

function withoutFile(name: string): string {
  return name.split(" > ").slice(1).join(" > ");
}

function withoutParameters(name: string): string {
  return name.split("[", 1)[0] || name;
}
