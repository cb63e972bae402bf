/** What one runner's lines in an output say. Each reader sees the whole output and picks out its own. */
export interface Reading {
  failed: string[];
  passed: string[];
  ran: number | null;
  skipped: number;
  /** The runner said that what was asked for does not exist. */
  missing: boolean;
}

const MAX_LINE = 1000;
const ESCAPES =
  // oxlint-disable-next-line no-control-regex
  /\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]/g;

/** Bounded lines with no colours or control characters. */
export function plainLines(output: string): string[] {
  return output
    .replace(ESCAPES, "")
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, MAX_LINE).trimEnd());
}

export function emptyReading(): Reading {
  return { failed: [], passed: [], ran: null, skipped: 0, missing: false };
}

/** Adds a summary such as "3 failed, 1 passed, 1 skipped". Summaries add up: a command may start a runner twice. */
export function addSummary(reading: Reading, summary: string): void {
  reading.ran ??= 0;
  for (const [, count, word = ""] of summary.matchAll(/\b(\d{1,9}) ([a-z]+)/g)) {
    if (["passed", "failed", "xpassed", "expected"].includes(word)) reading.ran += Number(count);
    if (["skipped", "ignored", "todo", "xfailed"].includes(word)) reading.skipped += Number(count);
  }
}

export interface Suite {
  indent: number;
  name: string;
  hasFailure?: boolean;
}

/** Closes the suites that a line at this indent is outside of, and returns the last one closed. */
export function closeSuites(open: Suite[], indent: number): Suite | undefined {
  const first = open.findIndex((suite) => suite.indent >= indent);
  return first < 0 ? undefined : open.splice(first)[0];
}

export function openSuite(open: Suite[], indent: number, name: string): void {
  closeSuites(open, indent);
  // Every test's name repeats its suites, so these bounds keep the names linear in the output.
  if (open.length < 10) open.push({ indent, name: name.slice(0, 200) });
}

export function nameWithin(open: Suite[], name: string): string {
  return open.reduceRight((inner, suite) => `${suite.name} > ${inner}`, name);
}
