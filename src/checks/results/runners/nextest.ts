import { countsIn, type NamedOutcome, type Reading } from "../reading.js";
import type { Runner } from "../runner.js";

const RESULT =
  /^ *(?:TRY \d+ )?(PASS|LEAK|FLAKY \S+|SKIP|FAIL|FAIL \+ LEAK|LEAK-FAIL|TIMEOUT|TMT|ABORT|SIG[A-Z]+) \[[^\]]*\] (?:\([^)]*\) )?(\S+) +(\S+)$/;

/** Its JUnit report has to be asked for in the project's settings, so its lines of status are read. */
export const nextest: Runner = { read, noTests: /^error: no tests to run/ };

function read(lines: string[]): Reading[] {
  // A failure is printed twice, and the last try is the one that counts.
  const outcomes = new Map<string, NamedOutcome["outcome"]>();
  for (const line of lines) {
    const [, verdict, binary, test] = RESULT.exec(line) ?? [];
    if (!verdict) continue;
    outcomes.set(
      `${binary} > ${test}`,
      verdict === "SKIP" ? "skipped" : /^(PASS|LEAK$|FLAKY)/.test(verdict) ? "passed" : "failed",
    );
  }
  const summaries = lines.filter((line) => /^ +Summary \[[^\]]*\] [\d/]+ tests? run: /.test(line));
  const tests = [...outcomes].map(([name, outcome]) => ({ name, outcome }));
  return tests.length + summaries.length > 0 ? [{ tests, ...countsIn(summaries) }] : [];
}
