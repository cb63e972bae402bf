import { failureOf, gotWorse, vouchesForNothing } from "../../core/acceptance.js";
import type { Check, CheckResult } from "../../core/check.js";
import { EXIT } from "../../core/errors.js";
import type { Receipt } from "../../core/receipt.js";
import type { Proof } from "../../core/task.js";
import { oneLine } from "../../core/text.js";
import { type Words, words } from "../../core/words/index.js";

/** What came of repeating a receipt. It holds when there is no problem. */
export interface Repetition {
  holds: boolean;
  exit: number;
  tree: { named: string; found: string; same: boolean };
  checks: (Check & { before: CheckResult; after: CheckResult })[];
  /** The files that were put back for the test guard. */
  restored: string[];
  problems: string[];
  notes: string[];
  /** The tests that fail on the starting code and pass now, if the receipt names any. */
  tested?: string[];
  /** The problems and notes, for any language. */
  said: { problems: Words[]; notes: Words[] };
}

export interface Trees {
  found: string;
  start: string;
  /** Files that are not as the receipt says; `undefined` when they cannot be named. */
  differing: string[] | undefined;
  /** Where the start differs from its commit; `undefined` when there is no such commit here. */
  uncommitted: string[] | undefined;
}

type Found = Pick<Repetition, "checks" | "restored"> & { proof?: Proof };

/** Holds what a receipt claims against what was found. */
export function compared(receipt: Receipt, trees: Trees, { checks, restored, proof }: Found): Repetition {
  const said: Repetition["said"] = { problems: [], notes: [] };
  const claimsGreen = receipt.state === "complete" && !receipt.forced;
  compareTrees(receipt, trees, said);
  for (const claim of receipt.checks) {
    const found = checks.find(({ kind, name }) => kind === claim.kind && name === claim.name);
    compareCheck(claim, found, claimsGreen, said);
  }
  compareProof(receipt, proof, said);
  if (receipt.forced) said.notes.push(words("repeat.forced"));
  if (receipt.openTasks.length > 0) said.notes.push(words("repeat.not-done", { tasks: receipt.openTasks }));
  const showed = checks.some(({ kind, after }) => kind !== "checklist" && !vouchesForNothing(after));
  const proven = claimsGreen && showed ? EXIT.ok : receipt.state === "blocked" ? EXIT.blocked : EXIT.unproven;
  const [problems, notes] = [said.problems, said.notes].map((all) => all.map(({ message }) => message)) as [
    string[],
    string[],
  ];
  const holds = problems.length === 0;
  const tree = { named: receipt.tree, found: trees.found, same: trees.found === receipt.tree };
  return {
    holds,
    exit: holds ? proven : EXIT.failed,
    tree,
    checks,
    restored,
    problems,
    notes,
    tested: proof?.tests,
    said,
  };
}

function compareTrees(receipt: Receipt, trees: Trees, { problems, notes }: Repetition["said"]): void {
  const { found, differing = [], uncommitted } = trees;
  if (found === receipt.tree) {
    if (trees.start !== receipt.start.tree) problems.push(words("repeat.no-way-back"));
  } else if (differing.length === 1 && differing[0] === receipt.taskFile) {
    notes.push(words("repeat.only-task-file", { file: receipt.taskFile }));
  } else problems.push(words("repeat.other-tree", { files: differing, found }));
  if (uncommitted?.length) notes.push(words("repeat.uncommitted", { files: uncommitted }));
  if (!uncommitted) notes.push(words("repeat.no-start-commit"));
  const { allowed } = receipt.yardstick;
  if (allowed.length > 0) notes.push(words("repeat.allowed", { files: allowed }));
}

function compareCheck(
  claim: Receipt["checks"][number],
  found: Found["checks"][number] | undefined,
  claimsGreen: boolean,
  { problems, notes }: Repetition["said"],
): void {
  const name = oneLine(claim.name, 160);
  if (!found) {
    notes.push(
      words(claim.kind === "hidden" ? "repeat.hidden" : "repeat.not-repeated", { name, passed: claim.after?.passed }),
    );
    return;
  }
  const { before, after } = found;
  const isOld = claim.tolerated && !gotWorse(after, before);
  if (!after.passed && !isOld && (claimsGreen || claim.after?.passed)) problems.push(failureOf(after));
  else if (!after.passed) notes.push(words("repeat.fails", { failure: failureOf(after), isOld }));
  if (!claim.before || claim.before.passed === before.passed) return;
  if (claim.late) notes.push(words("repeat.differs-late", { name, passes: before.passed }));
  else problems.push(words("repeat.differs", { name, passes: before.passed }));
}

/** A task after the first was tested on other code than the start's, so its tests may rightly pass there. */
function compareProof({ tasks }: Receipt, found: Proof | undefined, { problems, notes }: Repetition["said"]): void {
  const failing = new Set(found?.tests);
  for (const { id: task, evidence, proof } of tasks) {
    if (evidence !== "tested") continue;
    const tests = proof?.tests.filter((name) => failing.has(name)) ?? [];
    if (tests.length > 0) notes.push(words("repeat.tested", { task, tests }));
    else if (found && proof?.tests.length === 0) notes.push(words("repeat.tested", { task, tests: found.checks }));
    else (tasks.length === 1 ? problems : notes).push(words("repeat.not-tested", { task }));
  }
}
