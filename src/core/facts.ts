import type { CheckResult } from "./check.js";
import type { TestBaseline } from "./state.js";
import type { ChangedTests, Proof, Refusal, Verdict } from "./task.js";
import type { Words } from "./words/schema.js";

/** What the engine can find out about a task's work. `decide` asks for one at a time, the cheap ones first. */
export interface Facts {
  /** Work from elsewhere has been laid over the run's files, unless it conflicts in these. */
  conflicts: string[];
  /** The work, or its last session alone, changed more than ticked boxes and the task file. */
  hasChanged: boolean;
  sessionHasChanged: boolean;
  brokenDecisions: Words[];
  own: CheckResult[];
  runWide: CheckResult[];
  /** The run-wide checks without the work, when the user has edited files since they last ran. */
  before: CheckResult[];
  guard: GuardFindings;
  /** The checks that went from red to green on tests that the task did not write. */
  verified: string[];
  oldCode: OldCodeFindings;
  /** How the code has come to reach into its tests. Honest code may too, so it only withholds proof. */
  testAwareness: Words | null;
  pictures: Opinion;
  judge: Opinion;
  /** What the work did to tasks that are done. */
  harm: Harm[];
  /** The mark in the user's task file and, if one is wanted, the commit. */
  delivery: Delivery | { refusal: Refusal };
}

export interface GuardFindings {
  /** Each check that exits 0 though its tests stopped running, or that fails once the original tests are back. */
  failures: CheckResult[];
  /** The old tests that the work breaks or hides. */
  broken: ChangedTests;
  /** Those of them that no longer run at all. */
  lost: string[];
  /** What this work did to the test baseline. `allowed` are edits that had leave beforehand. */
  edited: string[];
  allowed: string[];
  added: string[];
  /** Changed files that define a check, as against tests; those of CI; and those that might define one. */
  definitions: string[];
  ciFiles: string[];
  mayDefineChecks: string[];
}

/** What the task's tests do on the code as it was. */
export interface OldCodeFindings {
  codeChanged: boolean;
  testsFail: boolean;
  proof?: Proof;
}

/** `isHeld`: the run's own rules will wait or pause for that role. */
export type Opinion = { verdict?: Verdict; refusal?: Refusal } | { problem: Words; isHeld: boolean };

export interface Harm {
  task: string;
  isWhollyUndone: boolean;
  /** Files that are back as they were before that task, and those in which its lines gave way to new ones. */
  undone: string[];
  rewritten: string[];
}

interface Delivery {
  tree: string;
  files: string[];
  testBaseline: TestBaseline;
  commit?: string;
  notCommitted?: Words;
}
