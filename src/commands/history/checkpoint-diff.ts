import { LongRunError } from "../../core/errors.js";
import { words } from "../../core/words/index.js";
import { gitOf } from "../../engine/checkout.js";
import { openRun } from "../../engine/open.js";
import { changesOf } from "../../git/trees.js";
import type { Workspace } from "../../store/workspace.js";
import { type Diff, diffOf } from "../inspect/diff.js";

/** The edits that a checkpoint set aside, or else what it changed. Any other name is a task's. */
export async function diffOfTarget(
  workspace: Workspace,
  wanted: string | undefined,
  target: string | undefined,
  stat = false,
): Promise<Diff> {
  const run = /^c\d+$/.test(target ?? "") ? await openRun(workspace, wanted) : undefined;
  const { checkpoints = [], tasks = [] } = run?.state ?? {};
  const at = checkpoints.findIndex(({ id }) => id === target);
  if (!run || at < 0) return diffOf(workspace, wanted, { task: target, stat });
  const { id, tree, commit, task, kind } = checkpoints[at]!;
  if (kind !== "set-aside" && tasks.some((one) => one.id === id)) return diffOf(workspace, wanted, { task: id, stat });
  const git = gitOf(run);
  const without = await git.try(["rev-parse", "--quiet", "--verify", `${commit}:without`]);
  const base = without.stdout.toString().trim() || (checkpoints[at - 1]?.tree ?? tree);
  const { exitCode, stdout } = await git.try(["diff-tree", "-r", "-M", stat ? "--stat" : "--binary", base, tree]);
  if (exitCode !== 0) throw new LongRunError("not-found", words("git.checkpoint-not-here", { id }));
  const files = (await changesOf(git, { base, tree })).map(({ path, status }) => ({ path, status }));
  return { task, base, tree, files, patch: stdout };
}
