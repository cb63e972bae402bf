import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isTestFile } from "../guard/paths.js";
import { type NamedOutcome, plainLines, type Reading } from "./reading.js";
import { readReport } from "./report-folder.js";
import type { EndedCommand } from "./runner.js";
import { RUNNERS } from "./runners/index.js";

export { fileOfTest, isWithin } from "./names.js";
export { narrowedTo } from "./narrow.js";
export { usefulLines } from "./useful-lines.js";
export { isSidestepped, mayHideLoss, testsVanished } from "./vanished.js";

/** A test has one name, whatever its outcome, in a whole or a narrowed run, and in any copy of the project. */
export interface TestOutput {
  failed: string[];
  passed: string[];
  skippedNames: string[];
  /** Those names in `failed` that are no test, but a file or package that did not load or compile. */
  unloaded: string[];
  /** Files that exited with code 0 before their tests had run. */
  endedEarly: string[];
  /** Tests that really ran; null if the runner is unknown, or stopped before its end. */
  ran: number | null;
  skipped: number;
  /** The test, file or pattern asked for does not exist, and nothing else failed. */
  foundNoTests: boolean;
}

export async function readTests(ended: EndedCommand): Promise<TestOutput> {
  const fromXml = await Promise.all(RUNNERS.map(async ({ readXml }) => readXml?.(ended) ?? []));
  return readTestOutput(ended.output, ended.root, [...ended.reports(".jsonl").map(readReport), ...fromXml.flat()]);
}

/** `root` is where the command ran. It is taken out of names, so that two copies of a project give the same. */
export function readTestOutput(output: string, root: string, fromReports: Reading[] = []): TestOutput {
  const withoutRoot = rootRemover(root);
  const lines = plainLines(withoutRoot(output));
  const reported = new Set(fromReports.map(({ runner }) => runner));
  const readings = [...fromReports, ...RUNNERS.flatMap(({ read }) => read?.(lines, reported) ?? [])];
  const names = (...outcomes: NamedOutcome["outcome"][]): string[] =>
    readings
      .flatMap(({ tests }) => tests.filter(({ outcome }) => outcomes.includes(outcome)))
      .map(({ name }) => plainLines(withoutRoot(name).replaceAll("\n", "\\n")).join(""));

  const [failed, passed] = [names("failed", "unloaded"), names("passed")];
  const counted = readings.filter((reading) => reading.ran !== null);
  const ran = counted.length > 0 ? sum(counted.map((one) => one.ran ?? countOf(one, "passed", "failed"))) : null;
  const skipped = sum(readings.map((one) => one.skipped ?? countOf(one, "skipped")));
  const saysMissing =
    lines.some((line) => RUNNERS.some(({ noTests }) => noTests?.test(line))) || lacksTestScript(lines);
  return {
    failed,
    passed,
    skippedNames: names("skipped"),
    unloaded: names("unloaded"),
    endedEarly: names("endedEarly"),
    ran,
    skipped,
    foundNoTests: failed.length === 0 && (saysMissing || (ran === 0 && skipped + names("endedEarly").length === 0)),
  };
}

/** The line that says why a command that failed did not get as far as a test. */
export function whyNotStarted(output: string, tests: TestOutput): string | undefined {
  if (tests.ran || tests.failed.some((name) => !name.endsWith("conftest.py"))) return undefined;
  const telling = plainLines(output).find((line) => RUNNERS.some(({ cannotStart }) => cannotStart?.test(line)));
  return telling?.trim().slice(0, 240);
}

function countOf({ tests }: Reading, ...outcomes: NamedOutcome["outcome"][]): number {
  return tests.filter(({ outcome }) => outcomes.includes(outcome)).length;
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

function rootRemover(root: string): (text: string) => string {
  const prefixes = (existsSync(root) ? [realpathSync(root), root] : [root])
    .map((folder) => join(folder, "/"))
    .flatMap((folder) => [pathToFileURL(folder).href, folder])
    .filter((prefix) => prefix.length > 2);
  return (text) => prefixes.reduce((rest, prefix) => rest.replaceAll(prefix, ""), text);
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
