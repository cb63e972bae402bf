/** `unloaded` and `endedEarly` are said of a file or a package, not of a test. */
export const OUTCOMES = ["passed", "failed", "skipped", "unloaded", "endedEarly"] as const;

export interface NamedOutcome {
  name: string;
  outcome: (typeof OUTCOMES)[number];
}

/** One start of one runner. */
export interface Reading {
  runner?: string;
  tests: NamedOutcome[];
  /** The runner's own counts, where it does not name every test. `ran` is null if it stopped before its end. */
  ran?: number | null;
  skipped?: number;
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

/** The counts of summaries such as "3 failed, 1 passed, 1 skipped". */
export function countsIn(summaries: string[]): Pick<Reading, "ran" | "skipped"> {
  const counts = [...summaries.join("\n").matchAll(/\b(\d{1,9}) ([a-z]+)/g)];
  const sumOf = (words: RegExp): number =>
    counts.reduce((sum, [, count, word = ""]) => sum + (words.test(word) ? Number(count) : 0), 0);
  return {
    ran: summaries.length > 0 ? sumOf(/^(x?passed|failed)$/) : null,
    skipped: sumOf(/^(skipped|ignored|xfailed)$/),
  };
}
