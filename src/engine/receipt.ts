import { words } from "../core/words/index.js";
import { guardTermsOf } from "./checking.js";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { originalsOf } from "../checks/guard/originals.js";
import { isRunnerConfig, isTestFile } from "../checks/guard/paths.js";
import { follow } from "../checks/guard/reach.js";
import type { CheckResult } from "../core/check.js";
import { LongRunError, messageOf } from "../core/errors.js";
import { distinctChecks, openTasks, ownChecks, requiredTasks, resultOf, runWideChecks } from "../core/queries.js";
import { Receipt } from "../core/receipt.js";
import type { RunState } from "../core/state.js";
import type { Run } from "../store/run.js";
import { replaceFile } from "../system/files.js";
import { readText } from "../system/text.js";
import type { Git } from "../git/git.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { type Change, changesOf, readFileAt } from "../git/trees.js";

const EMBEDDED_BYTES = 5_000_000;

/** Called under the state lock as the run ends. A run that never looked at its tree has nothing to claim. */
export async function writeReceipt(run: Run): Promise<void> {
  const { state } = run;
  if (!state.start || !state.agreed) return;
  const git = gitOf(run);
  const { tree: base, head } = state.start;
  const last = state.checkpoints.at(-1);
  const tree = (last?.kind === "final" ? last.tree : state.verification.tree) ?? (await checkoutOf(run).snapshot());
  const checks = checksOf(state);
  const terms = guardTermsOf(state, checks);
  const { original } = state.agreed.yardstick;
  const [changes, uncommitted, allowed, originals, files] = await Promise.all([
    changesOf(git, { base, tree }),
    head ? changesOf(git, { base: head, tree: base }) : [],
    originalsOf(git, { base, tree: original }, terms),
    originalsOf(git, { base: original, tree }, terms),
    testBaselineIn(git, base, terms.commands),
  ]);
  const isUncommitted = new Set(uncommitted.map(({ path }) => path));
  const nowhereElse = changes.filter(({ path, status }) => status !== "added" && (!head || isUncommitted.has(path)));
  const contents = await earlierContents(run, nowhereElse);
  const body = Receipt.parse({
    formatVersion: 1,
    runId: state.runId,
    goal: state.goal,
    endedAt: state.updatedAt,
    state: state.state === "complete" ? "complete" : "blocked",
    forced: state.verification.forced,
    tree,
    start: { commit: head, tree: base, uncommitted: uncommitted.map((one) => ({ path: one.path, form: formOf(one) })) },
    changes: changes.map((change) => ({
      path: change.path,
      before: `${change.modeBefore} ${change.blobBefore}`,
      after: formOf(change),
      original: contents.get(change.blobBefore),
    })),
    checks,
    yardstick: {
      files,
      edited: originals.edited,
      allowed: allowed.edited,
      added: originals.newTests,
      protect: state.options.protect,
    },
    tasks: requiredTasks(state).map(({ id, title, evidence = null, proof }) => ({ id, title, evidence, proof })),
    openTasks: openTasks(state).map(({ id }) => id),
    taskFile: state.options.tasks ?? null,
    setup: state.options.setup ?? null,
    checkTimeoutMs: state.options.checkTimeout,
  } satisfies Receipt);
  const stored: Receipt = JSON.parse(run.secrets.hidden(body, JSON.stringify));
  const text = `${JSON.stringify({ ...stored, digest: digestOf(stored) }, null, 2)}\n`;
  replaceFile(join(run.folder.dir, "receipt.json"), text);
}

export function readReceipt(file: string): Receipt {
  let written: { formatVersion?: number; digest?: string } | null;
  try {
    written = JSON.parse(readText(file));
  } catch (error) {
    throw new LongRunError("bad-input", words("receipt.unreadable", { file, cause: messageOf(error) }));
  }
  if (Number(written?.formatVersion) > 1) {
    throw new LongRunError("too-new", words("receipt.too-new", { file, version: written!.formatVersion! }));
  }
  const { data, error } = Receipt.safeParse(written);
  if (!data)
    throw new LongRunError("bad-input", words("receipt.malformed", { file, at: error.issues[0]!.path.join(".") }));
  if (written?.digest !== digestOf(data)) throw new LongRunError("bad-input", words("receipt.changed", { file }));
  return data;
}

export function formOf({ mode, blob }: Change): string {
  return `${mode} ${blob}`;
}

/** Of the parsed value, so that spacing, line ends and the order of keys do not matter. It is no signature. */
function digestOf(body: Receipt): string {
  return `sha256:${createHash("sha256").update(JSON.stringify(body)).digest("hex")}`;
}

function checksOf(state: RunState): Receipt["checks"] {
  const tasks = requiredTasks(state);
  const fromStart = tasks.filter((task) => ["file", "plan", "mission"].includes(task.origin) && task.reopenings === 0);
  const early = [...state.start!.checks, ...fromStart.flatMap((task) => task.entry ?? [])];
  const late = tasks.flatMap((task) => task.entry ?? []);
  const outcome = (result?: CheckResult) => (result ? { passed: result.passed, failed: result.failed } : null);
  const all = [...runWideChecks(state), ...tasks.flatMap(ownChecks), ...state.verification.checks];
  return distinctChecks(all).map((check) => {
    const [atStart, after] = [resultOf(early, check), resultOf(state.verification.checks, check)];
    const before = outcome(atStart ?? resultOf(late, check));
    return { ...check, before, after: outcome(after), late: !atStart && !!before, tolerated: !!after?.tolerated };
  });
}

async function testBaselineIn(git: Git, tree: string, commands: string[]): Promise<string[]> {
  const { files, parts } = await follow(commands, ["."], async (_, path) =>
    (await readFileAt(git, tree, path))?.toString(),
  );
  const paths = (await git.run(["ls-tree", "-r", "-z", "--name-only", tree])).split("\0");
  return paths.filter((path) => isTestFile(path) || isRunnerConfig(path) || files.has(path) || parts.has(path));
}

/** By blob id, as far as there is room. A file that holds a secret is left out. */
async function earlierContents(run: Run, changes: Change[]): Promise<Map<string, string>> {
  const contents = new Map<string, string>();
  if (changes.length === 0) return contents;
  const input = changes.map(({ blobBefore }) => `${blobBefore}\n`).join("");
  const { stdout } = await gitOf(run).try(["cat-file", "--batch"], { input });
  for (let at = 0, room = EMBEDDED_BYTES; at < stdout.length; ) {
    const from = stdout.indexOf("\n", at) + 1;
    const [blob, , size] = stdout.toString("latin1", at, from - 1).split(" ");
    at = size ? from + Number(size) + 1 : from;
    const content = stdout.subarray(from, at - 1);
    if (!size || content.length > room || run.redact(content.toString()) !== content.toString()) continue;
    room -= content.length;
    contents.set(blob!, content.toString("base64"));
  }
  return contents;
}
