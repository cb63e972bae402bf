import { type CommandSite, runCommand } from "../checks/command.js";
import { siteOf } from "../checks/run-checks.js";
import type { CheckResult } from "../core/check.js";
import { LongRunError } from "../core/errors.js";
import type { Run } from "../store/run.js";
import type { Checkout } from "../workspace/checkout.js";
import { checkoutOf, removeRunWorktree, userCheckout, worktreePath } from "../workspace/run-checkout.js";
import { existingWorktree, layOut, lendUnsaved } from "../workspace/worktree.js";
import type { AttemptOutcome, Place } from "./place.js";
import { holdSession, type Order, type Site, siteFor } from "./session.js";

/** Each attempt has a worktree to itself, and hands it on to the next. */
export function inWorktrees(run: Run): Place {
  const made: string[] = [];
  const free: string[] = [];
  return {
    name: "worktree",
    async attempt({ order, from, checks, folder, signal }) {
      const name = free.pop() ?? `job-${made.length + 1}`;
      if (!made.includes(name)) made.push(name);
      try {
        const worktree = await furnishedWorktree(run, name, from);
        const site = siteFor(run, order, worktree.dir, folder, signal);
        return await workIn(worktree, order, site, checks, { ...siteOf(run, worktree.dir), signal });
      } finally {
        free.push(name);
      }
    },
    async close() {
      for (const name of made) await removeRunWorktree(run, name);
    },
  };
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
