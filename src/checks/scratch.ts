import type { CheckResult } from "../core/check.js";
import type { Run } from "../store/run.js";
import { checkoutOf, removeRunWorktree, worktreePath } from "../engine/checkout.js";
import { layOut, lendUnsaved } from "../git/worktree.js";
import type { Reading } from "./command.js";
import { readingOf } from "./run-checks.js";

export type InScratch = (tree: string, command: string, before?: CheckResult) => Promise<Reading>;

let copies = 0;

/** Lends a way to run commands on any tree, away from the user's files. No copy is made until one is needed. */
export async function withScratch<T>(run: Run, work: (inScratch: InScratch) => Promise<T>): Promise<T> {
  const name = `scratch-${process.pid}-${++copies}`;
  const dir = worktreePath(run, name);
  let laidOut: string | undefined;
  const lay = async (tree: string): Promise<string> => {
    if (laidOut === tree) return dir;
    laidOut = tree;
    await lendUnsaved(checkoutOf(run), await layOut(checkoutOf(run), dir, tree));
    return dir;
  };
  try {
    return await work((tree, command, before) => readingOf(run, tree, command, before, () => lay(tree)));
  } finally {
    if (laidOut) await removeRunWorktree(run, name);
  }
}
