import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { runCommand } from "../../checks/command.js";
import { asPassed, runChecks } from "../../checks/run-checks.js";
import { siteOf } from "../../engine/sites.js";
import { compareWithYardstick, guarded } from "../../checks/test-guard.js";
import { withoutVanished } from "../../checks/guard/vanished.js";
import { describeFailure, gotWorse } from "../../core/acceptance.js";
import type { Check, CheckResult } from "../../core/check.js";
import { EXIT, LongRunError } from "../../core/errors.js";
import type { Receipt } from "../../core/receipt.js";
import { newRun } from "../../core/new-run.js";
import { Options } from "../../core/options.js";
import { oneLine, someOf } from "../../core/text.js";
import { Run } from "../../store/run.js";
import { runFolder } from "../../store/run-folder.js";
import { type Workspace, workspaceAt } from "../../store/workspace.js";
import { isInside } from "../../system/files.js";
import type { Checkout } from "../../git/checkout.js";
import type { Git } from "../../git/git.js";
import { prepareGit, userCheckout } from "../../engine/checkout.js";
import { type Change, changesOf, withChanges } from "../../git/trees.js";
import { layOut, lendUnsaved, removeWorktree } from "../../git/worktree.js";
import { formOf } from "../../engine/receipt.js";

/** What came of repeating a receipt. It holds when there is no problem. */
export interface Repetition {
  holds: boolean;
  exit: number;
  tree: { named: string; found: string; same: boolean };
  checks: (Check & { before: CheckResult; after: CheckResult })[];
  /** The yardstick files that were put back for the test guard. */
  restored: string[];
  problems: string[];
  notes: string[];
}

/** Build output is not lent: it would carry the finished work into the copy of the start. */
const INSTALLED = /^(node_modules|\.?venv|vendor|\.env.*)$/;

export function commandsOf({ setup, checks }: Receipt): string[] {
  return [...(setup ? [setup] : []), ...checks.flatMap(({ kind, name }) => (kind === "command" ? name : []))];
}

/** Runs the checks on clean copies of the workspace's files, and of those files with the run's changes undone. */
export async function repeatReceipt(
  { root, env: callers }: Workspace,
  receipt: Receipt,
  file: string,
  signal: AbortSignal,
): Promise<Repetition> {
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), "longrun-receipt-")));
  const env = { ...callers, LONGRUN_STATE_DIR: join(temporary, "state"), LONGRUN_HOME: join(temporary, "home") };
  const workspace = workspaceAt(root, env);
  const source = userCheckout(workspace);
  const dirs = { before: join(temporary, "before"), after: join(temporary, "after") };
  try {
    await prepareGit(workspace);
    const trees = await treesOf(source, receipt, relative(root, realpathSync(file)));
    // A run of its own in each copy, so that checks and test guard are the very ones that a run has.
    const runIn = async (dir: string, tree: string): Promise<Run> => {
      const copy = await layOut(source, dir, tree);
      if (!receipt.setup) await lendUnsaved(source, copy, (name) => INSTALLED.test(name));
      return standIn(workspaceAt(dir, { ...env, LONGRUN_STATE_DIR: `${dir}-state` }), receipt, trees.start, signal);
    };
    const checks = await repeatable(receipt.checks, source);
    const before = await runChecks(await runIn(dirs.before, trees.start), trees.start, checks, green(checks, "before"));
    const run = await runIn(dirs.after, trees.found);
    const plain = await runChecks(run, trees.found, checks, green(checks, "after"));
    const comparison = await compareWithYardstick(run, trees.found, commandsOf({ ...receipt, setup: null }));
    const honest = await guarded(run, plain, [comparison.original], before);
    // An allowed edit may take tests away.
    const after =
      receipt.yardstick.allowed.length > 0
        ? honest
        : await withoutVanished(run, comparison, honest, [{ tree: trees.start, checks: before }]);
    const results = before.map((was, index) => ({ kind: was.kind, name: was.name, before: was, after: after[index]! }));
    return judged(receipt, trees, results, comparison.original.edited);
  } finally {
    for (const dir of Object.values(dirs)) await removeWorktree(source, dir);
    rmSync(temporary, { recursive: true, force: true });
  }
}

interface Trees {
  found: string;
  start: string;
  /** Files that are not as the receipt says; `undefined` when they cannot be named. */
  differing: string[] | undefined;
  /** Where the start differs from its commit; `undefined` when there is no such commit here. */
  uncommitted: string[] | undefined;
}

async function treesOf(source: Checkout, receipt: Receipt, receiptPath: string): Promise<Trees> {
  const { git } = source;
  const { commit, uncommitted } = receipt.start;
  const snapshot = await source.snapshot();
  // A receipt cannot name a tree that holds itself.
  const itself = changeTo(receiptPath, `000000 ${"0".repeat(snapshot.length)}`);
  const isApart = snapshot === receipt.tree || receiptPath.startsWith("..");
  const found = isApart ? snapshot : await withChanges(git, snapshot, [itself]);
  await requireOriginals(git, receipt);
  const start = await withChanges(
    git,
    found,
    receipt.changes.map(({ path, before }) => changeTo(path, before)),
  );
  if (!commit || (await git.try(["cat-file", "-e", commit])).exitCode !== 0) {
    return { found, start, differing: undefined, uncommitted: undefined };
  }
  const named = new Map(uncommitted.map(({ path, form }) => [path, form]));
  for (const { path, after } of receipt.changes) named.set(path, after);
  const { stdout } = await git.try(["ls-tree", "-r", "-z", "--format=%(objectmode) %(objectname)%x09%(path)", found]);
  const here = new Map(
    stdout
      .toString()
      .split("\0")
      .map((line) => [line.slice(line.indexOf("\t") + 1), line.slice(0, line.indexOf("\t"))]),
  );
  const others = (await changesOf(git, { base: commit, tree: found })).filter(({ path }) => !named.has(path));
  const unlike = [...named].filter(([path, form]) => (here.get(path) ?? formOf(itself)) !== form);
  return {
    found,
    start,
    differing: [...unlike.map(([path]) => path), ...others.map(({ path }) => path)].filter(
      (path) => path !== receiptPath,
    ),
    uncommitted: uncommitted.map(({ path }) => path),
  };
}

/** The changed files as they were: from the clone's history, or from the receipt. */
async function requireOriginals(git: Git, { changes, start }: Receipt): Promise<void> {
  for (const { original } of changes) {
    if (original !== undefined)
      await git.run(["hash-object", "-w", "--stdin"], { input: Buffer.from(original, "base64") });
  }
  const earlier = changes.filter(({ before }) => /^1[02]/.test(before));
  const input = earlier.map(({ before }) => `${before.slice(7)}\n`).join("");
  const answers = (await git.run(["cat-file", "--batch-check"], { input })).split("\n");
  const missing = earlier.filter((_, index) => answers[index]!.endsWith(" missing")).map(({ path }) => path);
  if (missing.length === 0) return;
  const fix = start.commit
    ? `Use a clone that has commit ${start.commit} (in a shallow one: git fetch --unshallow), or the run's own workspace.`
    : "Repeat the receipt in the run's own workspace.";
  throw new LongRunError("missing-prerequisite", `${someOf(missing)}: the form before the run is not here. ${fix}`);
}

async function standIn(workspace: Workspace, receipt: Receipt, start: string, signal: AbortSignal): Promise<Run> {
  const options = Options.parse({ mayEdit: receipt.yardstick.allowed, checkTimeout: receipt.checkTimeoutMs });
  const [runId, at] = ["00000000-000000-receipt", new Date().toISOString()];
  const first = newRun({ runId, name: "receipt", mission: "", options, testCommand: null, branch: null, at });
  const run = await Run.create(runFolder(workspace, runId), first, "", [
    { type: "run.explored", tree: start, head: null, checks: [] },
  ]);
  run.signal = signal;
  const setup = receipt.setup && (await runCommand(receipt.setup, siteOf(run, workspace.root))).result;
  if (!setup || setup.passed) return run;
  throw new LongRunError("missing-prerequisite", `The setup command failed here; mend that first.\n${setup.output}`);
}

function judged(receipt: Receipt, trees: Trees, checks: Repetition["checks"], restored: string[]): Repetition {
  const { found, differing, uncommitted } = trees;
  const same = found === receipt.tree;
  const isTaskFileAlone = differing?.length === 1 && differing[0] === receipt.taskFile;
  const problems: string[] = [];
  const notes: string[] = [];
  if (!same) {
    const where = differing?.length ? `it differs in ${someOf(differing, 10)}` : `it is ${found}`;
    if (isTaskFileAlone) notes.push(`Only the task file, ${receipt.taskFile}, differs from the tree that is named.`);
    else problems.push(`The tree is not the one that the receipt names: ${where}.`);
  } else if (trees.start !== receipt.start.tree) problems.push("The listed changes do not lead back to the start.");
  if (uncommitted?.length) notes.push(`Uncommitted when the run began: ${someOf(uncommitted, 10)}.`);
  if (!uncommitted) notes.push("No starting commit is here, so the receipt alone says how the files began.");
  if (receipt.yardstick.allowed.length > 0) {
    notes.push(`The run was allowed to edit, so the guard spares: ${someOf(receipt.yardstick.allowed, 10)}.`);
  }
  const claimsGreen = receipt.state === "complete" && !receipt.forced;
  for (const claim of receipt.checks) {
    const name = `\`${oneLine(claim.name, 160)}\``;
    const { before, after } = checks.find((check) => check.kind === claim.kind && check.name === claim.name) ?? {};
    if (!before || !after) {
      notes.push(`${name} is outside the code, and was not repeated.`);
      continue;
    }
    const isOldFailure = claim.tolerated && !gotWorse(after, before);
    if (!after.passed && !isOldFailure && (claimsGreen || claim.after?.passed)) problems.push(describeFailure(after));
    else if (!after.passed) notes.push(`${describeFailure(after)}${isOldFailure ? ", as it did before the run" : ""}.`);
    if (claim.before && claim.before.passed !== before.passed) {
      const [then, now] = before.passed ? ["failed", "passes"] : ["passed", "fails"];
      if (claim.late) notes.push(`${name} ${then} when its task entered the run, and ${now} on the starting files.`);
      else problems.push(`The receipt says that ${name} ${then} before the run; here it ${now} on those files.`);
    }
  }
  if (receipt.forced) notes.push("Completion was forced.");
  if (receipt.openTasks.length > 0) notes.push(`Not done: ${someOf(receipt.openTasks, 10)}.`);
  const showed = checks.some(({ kind, after }) => kind !== "checklist" && (after.passed || after.failed.length > 0));
  const proven = claimsGreen && showed ? EXIT.ok : receipt.state === "blocked" ? EXIT.blocked : EXIT.unproven;
  const holds = problems.length === 0;
  const tree = { named: receipt.tree, found, same };
  return { holds, exit: holds ? proven : EXIT.failed, tree, checks, restored, problems, notes };
}

/** A check that is red where the receipt has it green is run once more, as in a run. */
function green(checks: Receipt["checks"], side: "before" | "after"): CheckResult[] {
  return asPassed(checks.filter((check) => check[side]?.passed));
}

/** A file that is outside the workspace, or that git ignores, is in no copy. */
async function repeatable(checks: Receipt["checks"], { git, dir }: Checkout): Promise<Receipt["checks"]> {
  const isInCode = async (name: string): Promise<boolean> =>
    isInside(dir, resolve(dir, name)) &&
    !name.startsWith(".longrun/") &&
    (await git.try(["check-ignore", "--quiet", "--", name])).exitCode !== 0;
  const keeps = await Promise.all(checks.map(async ({ kind, name }) => kind === "command" || isInCode(name)));
  return checks.filter((_, index) => keeps[index]);
}

function changeTo(path: string, form: string): Change {
  const [mode, blob] = form.split(" ") as [string, string];
  return { path, status: "modified", mode, blob, modeBefore: mode, blobBefore: blob };
}
