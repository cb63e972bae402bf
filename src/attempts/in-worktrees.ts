import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "../agents/reply.js";
import { type CommandSite, runCommand } from "../checks/command.js";
import { siteOf } from "../checks/run-checks.js";
import type { CheckResult } from "../core/check.js";
import { LongRunError } from "../core/errors.js";
import { taskOf } from "../core/queries.js";
import type { Run } from "../store/run.js";
import { readIfThere } from "../system/files.js";
import type { Checkout } from "../workspace/checkout.js";
import {
  checkoutOf,
  RUN_WORKTREE,
  removeRunWorktree,
  userCheckout,
  worktreeNames,
  worktreePath,
} from "../workspace/run-checkout.js";
import { existingWorktree, layOut, lendUnsaved } from "../workspace/worktree.js";
import type { AttemptOutcome, Place } from "./place.js";
import { holdSession, type Order, type Site, siteFor } from "./session.js";

/** Says whose work a worktree holds, for the supervisor that finds it after a crash. */
interface Label {
  task: string;
  attempt: number;
  base: string;
}

/** Each attempt has a worktree to itself, and hands it on to the next. */
export function inWorktrees(run: Run): Place {
  let made = 0;
  const free: string[] = [];
  return {
    name: "worktree",
    async attempt({ order, base, from, checks, folder, signal }) {
      const name = free.pop() ?? `job-${++made}`;
      try {
        rmSync(labelOf(run, name), { force: true });
        const worktree = await furnishedWorktree(run, name, from);
        writeFileSync(labelOf(run, name), JSON.stringify({ task: order.task, attempt: order.attempt, base }));
        const site = siteFor(run, order, worktree.dir, folder, signal);
        return await workIn(worktree, order, site, checks, { ...siteOf(run, worktree.dir), signal });
      } finally {
        free.push(name);
      }
    },
    close: () => clearWorktrees(run),
  };
}

/** Removes the run's spare worktrees. What an attempt that was cut short left in one is handed in first. */
export async function clearWorktrees(run: Run): Promise<void> {
  const user = userCheckout(run.folder.workspace);
  for (const name of worktreeNames(run).filter((one) => one !== RUN_WORKTREE)) {
    const label = parseJson(readIfThere(labelOf(run, name)) ?? "") as Label | undefined;
    const task = label && taskOf(run.state, label.task);
    const isUnheard = task?.attempts === label?.attempt && task?.submission && !task.submission.work;
    const tree = isUnheard && (await existingWorktree(user, worktreePath(run, name))?.snapshot());
    if (tree) {
      const submission = { outcome: "interrupted" as const, work: { base: label!.base, tree } };
      await run.record({ type: "task.submitted", task: label!.task, submission });
    }
    rmSync(labelOf(run, name), { force: true });
    await removeRunWorktree(run, name);
  }
}

/** A session and then the task's own checks, in a folder that is not the run's. */
export async function workIn(
  checkout: Checkout,
  order: Order,
  site: Site,
  checks: string[],
  checkSite: CommandSite,
): Promise<AttemptOutcome> {
  const outcome = await holdSession(order, site);
  const tree = await checkout.snapshot();
  const checked: CheckResult[] = [];
  try {
    for (const command of checks) checked.push((await runCommand(command, checkSite)).result);
  } catch (error) {
    if (!checkSite.signal.aborted) throw error;
  }
  return { ...outcome, tree, checked };
}

/** A worktree of the run with the user's installed dependencies linked in, or with `--setup` run once in their place. */
export async function furnishedWorktree(run: Run, name: string, tree: string): Promise<Checkout> {
  const { setup } = run.state.options;
  const user = userCheckout(run.folder.workspace);
  const isNew = !existingWorktree(user, worktreePath(run, name));
  const worktree = await layOut(user, worktreePath(run, name), tree);
  // What is installed through a link would be installed for the user too.
  await lendUnsaved(
    checkoutOf(run).dir === worktree.dir ? user : checkoutOf(run),
    worktree,
    (file) => !setup || file.startsWith(".env"),
  );
  if (setup && isNew) {
    const { result } = await runCommand(setup, siteOf(run, worktree.dir));
    if (!result.passed) {
      await removeRunWorktree(run, name);
      throw new LongRunError(
        "bad-input",
        `--setup failed: ${result.output} Correct it with: longrun resume --setup CMD`,
      );
    }
  }
  return worktree;
}

function labelOf(run: Run, name: string): string {
  return join(run.folder.copyDir, `${name}.json`);
}
