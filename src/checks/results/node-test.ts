import { closeSuites, emptyReading, nameWithin, openSuite, type Reading, type Suite } from "./reading.js";

interface Result {
  ok: boolean;
  title: string;
  name: string;
  file?: string;
}

/** node:test, by its TAP or its spec reporter. Only failures come with their file. */
export function readNodeTest(lines: string[]): Reading {
  const reading = emptyReading();
  const spec = lines.some((line) => /^ℹ tests \d+$/.test(line)) ? specResults(lines) : [];
  for (const line of lines) {
    const [, kind, count] = /^[#ℹ] (pass|fail|cancelled|skipped|todo) +(\d{1,9})$/.exec(line) ?? [];
    if (kind === "skipped" || kind === "todo") reading.skipped += Number(count);
    else if (kind) reading.ran = (reading.ran ?? 0) + Number(count);
    if (line.startsWith("Could not find '")) reading.missing = true;
  }
  for (const { ok, name, file } of [...tapResults(lines), ...spec]) {
    // A file that reported no test, because it crashed or left early, is counted by Node as one test.
    const wholeFile = isFileName(name) && (!file || file === name);
    if (wholeFile && reading.ran) reading.ran -= 1;
    (ok ? reading.passed : reading.failed).push(file && file !== name ? `${file} > ${name}` : name);
  }
  reading.missing ||= reading.ran === 0 && lines.some((line) => line.endsWith("test name does not match pattern"));
  return reading;
}

function isFileName(name: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(name) && (!name.includes(" ") || /(^|\/)test\/|[._-](test|spec)\.\w+$/.test(name));
}

function tapResults(lines: string[]): Result[] {
  const results: Result[] = [];
  const open: Suite[] = [];
  let last: Result | undefined;
  let detailsIndent: number | undefined;
  let afterResult = false;
  for (const line of lines) {
    const text = line.trimStart();
    const indent = line.length - text.length;
    if (detailsIndent !== undefined) {
      if (indent !== detailsIndent) continue;
      if (text === "...") detailsIndent = undefined;
      if (last && text.startsWith("location: ")) last.file = fileOf(text.slice("location: '".length, -1));
      continue;
    }
    if (afterResult && text === "---") detailsIndent = indent;
    if (text.startsWith("# Subtest: ")) openSuite(open, indent, unescapeTap(text.slice("# Subtest: ".length)));
    const [, verdict, title = ""] = /^(ok|not ok) \d+ (?:- )?(.*)/.exec(text) ?? [];
    afterResult = verdict !== undefined;
    if (!verdict) continue;
    last = / # (SKIP|TODO)/i.test(title) ? undefined : finish(open, indent, verdict === "ok", unescapeTap(title));
    if (last) results.push(last);
  }
  return results;
}

function specResults(lines: string[]): Result[] {
  const results: Result[] = [];
  const open: Suite[] = [];
  const filesByTitle = new Map<string, string[]>();
  let inRecap = false;
  for (const [index, line] of lines.entries()) {
    const [, indent = "", mark, rest = ""] = /^( *)([▶✔✖]) (.*)/.exec(line) ?? [];
    if (!mark) continue;
    const title = rest.replace(/ \([\d.]+ms\)$/, "");
    const previous = lines[index - 1] ?? "";
    if (line === "✖ failing tests:") inRecap = true;
    else if (inRecap && previous.startsWith("test at ")) {
      if (!filesByTitle.has(title)) filesByTitle.set(title, []);
      filesByTitle.get(title)?.push(fileOf(previous.slice("test at ".length)));
    } else if (mark === "▶") openSuite(open, indent.length, title);
    // The timing tells a result from a linter's "✖ 3 problems", and a skip has its reason after the timing.
    else if (title !== rest) {
      const result = finish(open, indent.length, mark === "✔", title);
      if (result) results.push(result);
    }
  }
  for (const result of results.toReversed()) if (!result.ok) result.file = filesByTitle.get(result.title)?.pop();
  return results;
}

/** Nothing for a suite that failed only through its tests. */
function finish(open: Suite[], indent: number, ok: boolean, title: string): Result | undefined {
  const own = closeSuites(open, indent);
  if (!ok) for (const suite of open) suite.hasFailure = true;
  return !ok && own?.hasFailure ? undefined : { ok, title, name: nameWithin(open, title) };
}

function fileOf(location: string): string {
  return location.replace(/:\d+:\d+$/, "");
}

function unescapeTap(title: string): string {
  return title.replace(/\\([#\\])/g, "$1");
}
