import type { Reading } from "./reading.js";

/** All that LongRun knows about one test runner. */
export interface Runner {
  /** Programs that make the runner write a report, by their path in the report folder. */
  hooks?: Record<string, string>;
  /** Shell lines that run in front of some programs, in a project whose definition matches `when`. */
  shim?: { programs: string[]; when: RegExp; script: string };
  /** Finds and reads the JUnit XML that the runner wrote. */
  readXml?: (ended: EndedCommand) => Promise<Reading[]>;
  /** Reads what it printed, where there is nothing better. `reported` holds the runners whose hooks were heard. */
  read?: (lines: string[], reported: Set<string | undefined>) => Reading[];
  /** A line that says that the test, file or pattern asked for does not exist. */
  noTests?: RegExp;
  /** A line that says why the runner did not get as far as a test. */
  cannotStart?: RegExp;
  narrowing?: Narrowing;
}

export interface EndedCommand {
  output: string;
  root: string;
  startedAt: number;
  /** The texts of the files in the report folder whose names end like this. */
  reports: (ending: string) => string[];
}

/** How to run some test files alone. */
export interface Narrowing {
  /** The words that start the runner, with no folder before the program. */
  start: RegExp;
  /** Options whose value is the next word, and options that have none. With any other, a path cannot be told. */
  valued: RegExp;
  flags: RegExp;
  /** Options about coverage, which are left out. */
  dropped?: RegExp;
  /** Whether the call surely runs this file. */
  runs: (call: RunnerCall, file: string) => boolean | Promise<boolean>;
  /** The arguments that stand in for the call's paths, for each start of the runner. By default, the files. */
  select?: (call: RunnerCall, files: string[]) => string[][] | Promise<string[][]>;
}

export interface RunnerCall {
  /** Each as `--name` or `--name=value`. */
  options: string[];
  paths: string[];
  /** The text of a file in the runner's folder; empty if there is none. */
  read: (path: string) => Promise<string>;
}
