import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../../system/text.js";
import { casesIn } from "../junit.js";
import type { Reading } from "../reading.js";
import type { EndedCommand, Runner } from "../runner.js";

const BUILD_FILE = /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/;
const REPORT_FOLDERS = /^(surefire-reports|failsafe-reports|test-results)$/;
const UNCOMPILED =
  /^(?:\[ERROR\] |e: )?(?:\S*\/)?src\/\w+\/(?:java|kotlin)\/(\S+)\.(?:java|kt):(?:\[\d|\d+: error|\d+:\d+ )/;

/** Maven and Gradle, by the JUnit XML that they write anyway. */
export const jvm: Runner = {
  readXml,
  read(lines) {
    const classes = new Set(lines.flatMap((line) => UNCOMPILED.exec(line)?.[1]?.replaceAll("/", ".") ?? []));
    return classes.size > 0 ? [{ tests: [...classes].map((name) => ({ name, outcome: "unloaded" })), ran: null }] : [];
  },
  noTests: /No tests (matching pattern|found for given includes)/,
  cannotStart:
    /^(\[ERROR\] | *> ).*(Could not resolve|could not be resolved|Non-parseable POM)|JAVA_HOME .*(is not|invalid)/,
};

async function readXml({ root, output, startedAt }: EndedCommand): Promise<Reading[]> {
  const isJvm =
    /^\[INFO\] BUILD |^BUILD (SUCCESSFUL|FAILED) in /m.test(output) ||
    entriesOf(root).some(({ name }) => BUILD_FILE.test(name));
  // Gradle leaves the reports of a task as they are when nothing that it depends on has changed.
  const upToDate = [...output.matchAll(/^> Task :(\S+) UP-TO-DATE$/gm)].map(([, task = ""]) =>
    task.replace(/[^:]+$/, "build/test-results/$&/").replaceAll(":", "/"),
  );
  const isCurrent = (path: string): boolean =>
    lstatSync(path).mtimeMs >= startedAt || upToDate.some((folder) => path.startsWith(join(root, folder)));
  const reports = isJvm ? reportsUnder(root, 6).filter(isCurrent) : [];
  const cases = (await Promise.all(reports.map((path) => casesIn(readText(path))))).flat();
  const tests = cases.map(({ classname, name, outcome }) => ({
    name: [classname, name].filter(Boolean).join(" > "),
    outcome,
  }));
  return tests.length > 0 ? [{ tests }] : [];
}

function reportsUnder(folder: string, depth: number, inReports = false): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return inReports && /^TEST-.*\.xml$/.test(entry.name) ? path : [];
    const isElsewhere = /^(\..*|src|node_modules|(test-)?classes)$/.test(entry.name);
    if (!entry.isDirectory() || isElsewhere || depth === 0) return [];
    return reportsUnder(path, depth - 1, inReports || REPORT_FOLDERS.test(entry.name));
  });
}

/** A container may have left a folder that we cannot read. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
