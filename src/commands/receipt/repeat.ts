import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative, resolve } from "node:path";
import { Checker, worseThan } from "../../checks/checker.js";
import { type CommandSite, runCommand } from "../../checks/command.js";
import { evaluate } from "../../checks/evaluate.js";
import { matcherOf } from "../../checks/guard/originals.js";
import { testsOnOldCode } from "../../checks/proof.js";
import { ResultCache } from "../../checks/result-cache.js";
import { asPassed } from "../../core/acceptance.js";
import type { CheckResult } from "../../core/check.js";
import { LongRunError } from "../../core/errors.js";
import type { Receipt } from "../../core/receipt.js";
import type { Settings } from "../../core/settings.js";
import { words } from "../../core/words/index.js";
import { prepareGit, userCheckout } from "../../engine/checkout.js";
import { requireSandbox, sandboxFor } from "../../engine/sandbox.js";
import type { Checkout } from "../../git/checkout.js";
import type { Git } from "../../git/git.js";
import { type Change, changesOf, withChanges } from "../../git/trees.js";
import { layOut, lendUnsaved, removeWorktree } from "../../git/worktree.js";
import { RunSecrets } from "../../store/run-secrets.js";
import { type Workspace, workspaceAt } from "../../store/workspace.js";
import { isInside } from "../../system/files.js";
import { sandboxOptions } from "../run/options.js";
import { compared, type Repetition, type Trees } from "./compare.js";
import { formOf } from "../../engine/receipt.js";

export type { Repetition };

/** Build output is not lent: it would carry the finished work into the copy of the start. */
const INSTALLED = /^(node_modules|\.?venv|vendor|\.env.*)$/;

export function commandsOf({ setup, checks }: Receipt): string[] {
  return [...(setup ? [setup] : []), ...checks.flatMap(({ kind, name }) => (kind === "command" ? name : []))];
}

/** Runs the checks on clean copies of the workspace's files, and of those files with the run's changes undone. */
export async function repeatReceipt(
  users: Workspace,
  stored: Receipt,
  file: string,
  signal: AbortSignal,
  given: Settings = {},
): Promise<Repetition> {
  const secrets = new RunSecrets(users, basename(stored.runId));
  const receipt = secrets.revealed(stored);
  secrets.requireWhole(receipt);
  const limits = sandboxOptions(users, given, process.cwd());
  await requireSandbox(limits, users);
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), "longrun-receipt-")));
  const env = { ...users.env, LONGRUN_STATE_DIR: join(temporary, "state"), LONGRUN_HOME: join(temporary, "home") };
  const workspace = workspaceAt(users.root, env);
  const source = userCheckout(workspace);
  const dirs = { before: join(temporary, "before"), after: join(temporary, "after"), copy: join(temporary, "copy") };
  const site = (cwd: string): CommandSite => {
    return {
      cwd,
      env,
      owner: "receipt",
      workspace: users.root,
      signal,
      timeoutMs: receipt.checkTimeoutMs,
      sandbox: sandboxFor(limits, users, cwd),
    };
  };
  try {
    await prepareGit(workspace);
    const trees = await treesOf(source, receipt, relative(users.root, realpathSync(file)));
    const checkerIn = async (dir: string, tree: string): Promise<Checker> => {
      const checkout = await layOut(source, dir, tree);
      if (receipt.setup) await setUp(receipt.setup, site(dir));
      else await lendUnsaved(source, checkout, (name) => INSTALLED.test(name));
      const copy = { dir: dirs.copy, remove: () => removeWorktree(source, dirs.copy) };
      return new Checker({ checkout, startTree: trees.start, cache: new ResultCache(), site, copy });
    };
    const checks = await repeatable(receipt.checks, source);
    const before = await (await checkerIn(dirs.before, trees.start)).run(
      trees.start,
      checks,
      worseThan(green(checks, "before")),
    );
    const checker = await checkerIn(dirs.after, trees.found);
    const { allowed, protect = [] } = receipt.yardstick;
    const terms = {
      commands: commandsOf({ ...receipt, setup: null }),
      mayEdit: matcherOf(allowed),
      protect: matcherOf(protect),
    };
    const { results, restored } = await evaluate(checker, trees.found, checks, {
      ...terms,
      trees: [{ tree: trees.start, isExempt: terms.mayEdit }],
      before,
      matters: worseThan(green(checks, "after")),
      required: checks.filter(({ tolerated }) => !tolerated),
      // An allowed edit may take tests away.
      earlier: allowed.length > 0 ? [] : [{ tree: trees.start, checks: before }],
    });
    const isTested = receipt.tasks.some(({ evidence }) => evidence === "tested");
    const work = { base: trees.start, tree: trees.found };
    const proof = isTested ? (await testsOnOldCode(checker, work, terms, { now: results, before })).proof : undefined;
    const pairs = before.map((was, index) => ({ kind: was.kind, name: was.name, before: was, after: results[index]! }));
    return compared(receipt, trees, { checks: pairs, restored, proof });
  } finally {
    for (const dir of Object.values(dirs)) await removeWorktree(source, dir);
    rmSync(temporary, { recursive: true, force: true });
  }
}

async function setUp(command: string, site: CommandSite): Promise<void> {
  const { passed, output } = (await runCommand(command, site)).result;
  if (!passed) throw new LongRunError("missing-prerequisite", words("repeat.setup-failed", { output }));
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
  const about = { files: missing, commit: start.commit ?? undefined };
  throw new LongRunError("missing-prerequisite", words("repeat.originals-missing", about));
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
  const keeps = await Promise.all(
    checks.map(async ({ kind, name }) => kind === "command" || (kind !== "hidden" && isInCode(name))),
  );
  return checks.filter((_, index) => keeps[index]);
}

function changeTo(path: string, form: string): Change {
  const [mode, blob] = form.split(" ") as [string, string];
  return { path, status: "modified", mode, blob, modeBefore: mode, blobBefore: blob };
}
