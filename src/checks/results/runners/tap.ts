import type { NamedOutcome, Reading } from "../reading.js";
import type { Runner } from "../runner.js";

/** TAP that no hook reported: from bats or node-tap, or from node:test inside a container. */
export const tap: Runner = { read };

function read(lines: string[], reported: Set<string | undefined>): Reading[] {
  if (["node:test", "tape", "ava", "mocha", "vitest"].some((runner) => reported.has(runner))) return [];
  const tests: NamedOutcome[] = [];
  let suites: { indent: number; title: string; hasFailure?: boolean }[] = [];
  let last: NamedOutcome | undefined;
  let detailsIndent: number | undefined;
  let hasPlan = false;
  for (const [index, line] of lines.entries()) {
    const text = line.trimStart();
    const indent = line.length - text.length;
    if (text === "---" && /^\s*(not )?ok /.test(lines[index - 1] ?? "")) detailsIndent ??= indent;
    if (detailsIndent !== undefined) {
      const file = indent === detailsIndent && /^location: '(.*):\d+:\d+'$/.exec(text)?.[1];
      if (last && file && file !== last.name) last.name = `${file} > ${last.name}`;
      if (indent === detailsIndent && text === "...") detailsIndent = undefined;
      continue;
    }
    hasPlan ||= /^1\.\.\d+/.test(line);
    const [, verdict, given] = /^(?:# Subtest:|(ok|not ok) \d+(?: -)?) (.*)/.exec(text) ?? [];
    if (given === undefined) continue;
    const title = given.replace(/ # (SKIP|TODO|time=).*/i, "").replace(/\\([#\\])/g, "$1");
    const own = suites.find((suite) => suite.indent >= indent);
    suites = suites.filter((suite) => suite.indent < indent);
    // Every name repeats its suites, so these bounds keep the names linear in the output.
    if (!verdict && suites.length < 10) suites.push({ indent, title: title.slice(0, 200) });
    if (!verdict) continue;
    const outcome = / # (SKIP|TODO)/i.test(given) ? "skipped" : verdict === "ok" ? "passed" : "failed";
    if (outcome === "failed") for (const suite of suites) suite.hasFailure = true;
    const name = [...suites.map((suite) => suite.title), title].join(" > ");
    last = outcome === "failed" && own?.hasFailure ? undefined : { name, outcome };
    if (last) tests.push(last);
  }
  if (tests.length === 0) return [];
  return [hasPlan ? { tests } : { tests, ran: null }];
}
