import { rmSync } from "node:fs";
import { join } from "node:path";
import { CHECKLIST } from "../checks/documents/checklist.js";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import type { Checkpoint } from "../core/state.js";
import type { Refusal } from "../core/task.js";
import type { Run } from "../store/run.js";
import { finishMove, stateAt } from "./checkpoints.js";
import type { Committed } from "./commit.js";
import { gitOf } from "./checkout.js";
import { branchOf } from "../git/refs.js";
import { changesOf, treeOfHead, withChanges } from "../git/trees.js";
import { unmarkOpenTasks } from "./marks.js";

/** With `--commit`: the commit that takes the branch back too, or why there is none. */
export interface RewindCommit {
  commit?: string;
  notCommitted?: string;
}

/** Brings the files, the marks and the branch to where the state already is. It can be repeated after a kill. */
export async function finishRewind(run: Run): Promise<RewindCommit> {
  const journal = run.journal();
  const at = journal.findLastIndex(({ type }) => type === "run.rewound" || type === "tree.moving");
  const [begun, saved] = [journal[at], journal.slice(0, at).findLast((entry) => entry.type === "checkpoint.saved")];
  let outcome: RewindCommit = {};
  await finishMove(run, async () => {
    // A run that was killed while it moved files, and then stopped, looks the same.
    if (begun?.type !== "run.rewound") return;
    rmSync(join(run.folder.dir, "receipt.json"), { force: true });
    await unmarkOpenTasks(run);
    const to = run.state.checkpoints.find(({ id }) => id === begun.checkpoint)!;
    outcome = await commitRewind(run, saved!.checkpoint, to);
  });
  return outcome;
}

/** A run that commits is rewound on its own branch alone. Any other may also be on one that was cut from it. */
export async function requireOwnBranch(run: Run): Promise<void> {
  const { branch, options, pullRequest } = run.state;
  const now = branchOf(run.folder.workspace);
  if (options.worktree || now === branch) return;
  if (!options.commit && !options.pr && !pullRequest) {
    const isApart =
      branch && (await gitOf(run).try(["merge-base", "--is-ancestor", `refs/heads/${branch}`, "HEAD"])).exitCode === 1;
    if (!isApart) return;
  }
  throw new LongRunError("bad-input", words("git.other-branch", { branch, now }));
}

async function commitRewind(run: Run, from: Checkpoint, to: Checkpoint): Promise<RewindCommit> {
  if (!run.state.options.commit || run.state.options.worktree) return {};
  try {
    await requireOwnBranch(run);
    const outcome = await commitWayBack(run, await committedAt(run, from), to);
    return "refusal" in outcome
      ? { notCommitted: outcome.refusal.message }
      : { commit: outcome.isNew ? outcome.commit : undefined };
  } catch (error) {
    if (!(error instanceof LongRunError)) throw error;
    return { notCommitted: error.message };
  }
}

/** The accepted work of a checkpoint, with what git itself had changed since, as by a reset. */
async function committedAt(run: Run, checkpoint: Checkpoint): Promise<string> {
  const [git, { tree }] = [gitOf(run), checkpoint];
  const accepted = (await stateAt(run, checkpoint))!.agreed!.tree;
  const uncommitted = new Set((await changesOf(git, { base: await treeOfHead(git), tree })).map(({ path }) => path));
  const byGit = (await changesOf(git, { base: accepted, tree })).filter(({ path }) => !uncommitted.has(path));
  return withChanges(git, accepted, byGit);
}

/**
 * Takes the branch from the accepted work in `base` to that of a checkpoint, by a new commit, so nothing that was pushed
 * is rewritten. Files that no task has changed hold only the user's work, which is not ours to commit or to revert.
 */
export async function commitWayBack(run: Run, base: string, to: Checkpoint): Promise<Committed | { refusal: Refusal }> {
  const { commitWork } = await import("./commit.js");
  const byTasks = run.journal().flatMap((entry) => (entry.type === "task.accepted" ? entry.work.files : []));
  const ours = new Set([...byTasks, run.state.options.tasks, CHECKLIST]);
  const changes = await changesOf(gitOf(run), { base, tree: (await stateAt(run, to))!.agreed!.tree });
  const taken = changes.filter(({ path }) => ours.has(path));
  const tree = await withChanges(gitOf(run), base, taken);
  return commitWork(run, { base, tree }, `Rewind to ${to.id}: ${to.message}`);
}
