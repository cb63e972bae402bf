import { words } from "../../core/words/index.js";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../../agents/reply.js";
import { runCommand } from "../../checks/command.js";
import { siteOf } from "../sites.js";
import { LongRunError } from "../../core/errors.js";
import { lastSeenTree, taskOf } from "../../core/queries.js";
import type { Work } from "../../core/task.js";
import type { Run } from "../../store/run.js";
import { readIfThere } from "../../system/files.js";
import type { Checkout } from "../../git/checkout.js";
import type { Git } from "../../git/git.js";
import {
  checkoutOf,
  gitOf,
  ownWorktree,
  RUN_WORKTREE,
  removeRunWorktree,
  userCheckoutOf,
  worktreeNames,
  worktreePath,
} from "../checkout.js";
import { type Change, changesOf, withChanges } from "../../git/trees.js";
import { isRealEnv } from "../../git/ignore-rules.js";
import { existingWorktree, layOut, lend } from "../../git/worktree.js";
import type { AttemptOutcome, Place } from "./place.js";
import { holdSession, type Order, type Site } from "../../roles/session.js";
import { siteFor } from "../sites.js";

interface Job {
  name: string;
  /** What `--setup` changed that git does not ignore. Missing until it has run. */
  bySetup?: Change[];
}

/** Says whose work a worktree holds, for the supervisor that finds it after a crash. */
interface Label {
  task: string;
  attempt: number;
  base: string;
  from: string;
  bySetup: Change[];
}

/** Each attempt has a worktree to itself, and hands it on to the next. */
export function inWorktrees(run: Run): Place {
  let made = 0;
  let unsaved: Promise<string[]> | undefined;
  const free: Job[] = [];

  async function prepare(job: Job, base: string, from: string): Promise<Checkout> {
    const lent = await (unsaved ??= checkoutOf(run).unsaved());
    const added = job.bySetup?.filter(({ status }) => status === "added") ?? [];
    const withSetup = (tree: string): Promise<string> => withChanges(gitOf(run), tree, added);
    const files = { base: await withSetup(base), tree: await withSetup(from) };
    const worktree = await furnish(run, job.name, files, checkoutOf(run), lent);
    job.bySetup ??= (await setUp(run, job.name, worktree))
      ? await changesOf(gitOf(run), { base: from, tree: await worktree.snapshot() })
      : [];
    return worktree;
  }

  return {
    name: "worktree",
    async attempt({ order, base, from, folder, signal }) {
      const job = free.pop() ?? { name: `job-${++made}` };
      rmSync(labelOf(run, job.name), { force: true });
      const worktree = await prepare(job, base, from);
      const label: Label = { task: order.task!, attempt: order.attempt, base, from, bySetup: job.bySetup! };
      writeFileSync(labelOf(run, job.name), JSON.stringify(label));
      const site = siteFor(run, order, worktree.dir, folder, signal);
      const outcome = await workIn(worktree, order, site);
      const { tree } = await workOf(run, label, outcome.tree!);
      free.push(job);
      return { ...outcome, tree };
    },
    close: () => clearWorktrees(run),
  };
}

/** Removes the run's spare worktrees. What an attempt that was cut short left in one is handed in first. */
export async function clearWorktrees(run: Run): Promise<void> {
  const user = userCheckoutOf(run);
  for (const name of worktreeNames(run).filter((one) => one !== RUN_WORKTREE)) {
    const label = parseJson(readIfThere(labelOf(run, name)) ?? "") as Label | undefined;
    const task = label && taskOf(run.state, label.task);
    const isUnheard = task?.attempts === label?.attempt && task?.submission && !task.submission.from;
    const tree = isUnheard && (await existingWorktree(user, worktreePath(run, name))?.snapshot());
    if (tree) {
      const work = { ...(await workOf(run, label!, tree)), inTree: false };
      const submission = { outcome: "interrupted", from: label!.from } as const;
      await run.record({ type: "task.submitted", task: label!.task, submission, work });
    }
    rmSync(labelOf(run, name), { force: true });
    await removeRunWorktree(run, name);
  }
}

/** A session in a folder that is not the run's. Its checks run later, alone, on the merged files. */
export async function workIn(checkout: Checkout, order: Order, site: Site): Promise<AttemptOutcome> {
  return { ...(await holdSession(order, site)), tree: await checkout.snapshot() };
}

/** The worktree of a run with `--worktree`: made at its start, and again whenever it is needed and gone. */
export async function makeOwnWorktree(run: Run): Promise<void> {
  const { options, start, agreed } = run.state;
  const user = userCheckoutOf(run);
  // Before the run has been explored, one that is there may be half laid out.
  if (!options.worktree || (start && ownWorktree(run))) return;
  if (!start) await removeRunWorktree(run, RUN_WORKTREE);
  const theirs = await user.snapshot();
  const base = agreed?.tree ?? theirs;
  const files = { base, tree: agreed ? lastSeenTree(run.state) : base };
  await setUp(run, RUN_WORKTREE, await furnish(run, RUN_WORKTREE, files, user, await user.unsaved()));
}

async function furnish(run: Run, name: string, files: Work, lender: Checkout, paths: string[]): Promise<Checkout> {
  const worktree = await layOut(userCheckoutOf(run), worktreePath(run, name), files.base);
  // Work that was not accepted stays uncommitted, so that the agent's `git diff` shows it and `git restore` takes it out.
  if (files.tree !== files.base) await worktree.move(files);
  // What is installed through a link would be installed for the user too, so with `--setup` only settings are lent.
  lend(lender, worktree, paths, (file) => !run.state.options.setup || isRealEnv(file));
  return worktree;
}

/** True if there was a `--setup` to run. */
async function setUp(run: Run, name: string, worktree: Checkout): Promise<boolean> {
  const { setup } = run.state.options;
  if (!setup) return false;
  const { result } = await runCommand(setup, siteOf(run, worktree.dir));
  if (result.passed) return true;
  await removeRunWorktree(run, name);
  throw new LongRunError("bad-input", words("run.setup-failed", { output: result.output }));
}

async function workOf(run: Run, { base, from, bySetup }: Label, tree: string): Promise<Work> {
  return { base, tree: await withoutSetup(gitOf(run), { base: from, tree }, bySetup) };
}

/** A file that is still as `--setup` left it is no part of the work. */
export async function withoutSetup(git: Git, { base, tree }: Work, bySetup: Change[]): Promise<string> {
  if (bySetup.length === 0) return tree;
  const left = new Set(bySetup.map(({ blob, path }) => `${blob} ${path}`));
  const back = await changesOf(git, { base: tree, tree: base });
  const undo = back.filter(({ blobBefore, path }) => left.has(`${blobBefore} ${path}`));
  return withChanges(git, tree, undo);
}

function labelOf(run: Run, name: string): string {
  return join(run.folder.copyDir, `${name}.json`);
}
