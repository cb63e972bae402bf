import { rmSync } from "node:fs";
import { join } from "node:path";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import type { Checkpoint, RunState } from "../core/state.js";
import type { Refusal, Work } from "../core/task.js";
import type { Run } from "../store/run.js";
import { finishMove, stateAt } from "./checkpoints.js";
import type { Committed } from "./commit.js";
import { gitOf } from "./checkout.js";
import { overlay, reversed, withFilesOf } from "../git/overlay.js";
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
    const outcome = await commitWayBack(run, from, to);
    return "refusal" in outcome
      ? { notCommitted: outcome.refusal.message }
      : { commit: outcome.isNew ? outcome.commit : undefined };
  } catch (error) {
    if (!(error instanceof LongRunError)) throw error;
    return { notCommitted: error.message };
  }
}

/**
 * Takes the branch from the accepted work of one checkpoint to that of another, by a new commit, so nothing that was
 * pushed is rewritten. It holds the tasks' own diffs alone: the user's lines are not ours to commit or to revert.
 */
export async function commitWayBack(
  run: Run,
  from: Checkpoint,
  to: Checkpoint,
): Promise<Committed | { refusal: Refusal }> {
  const { commitWork } = await import("./commit.js");
  const [git, message] = [gitOf(run), `Rewind to ${to.id}: ${to.message}`];
  const [now, then] = [(await stateAt(run, from))!, (await stateAt(run, to))!];
  // After a kill, the commit may be there already.
  const last = await git.try(["log", "-1", "--no-show-signature", "--format=%B"]);
  const isMade = String(last.stdout).startsWith(`${message}\n`) && String(last.stdout).includes(run.folder.id);
  const base = isMade ? await git.run(["rev-parse", "HEAD~^{tree}"]) : await treeOfHead(git);
  const pathsOf = async (work: Work): Promise<string[]> => (await changesOf(git, work)).map(({ path }) => path);
  const differing = await pathsOf({ base, tree: then.agreed!.tree });
  const works = run.journal().flatMap((entry) => (entry.type === "task.accepted" ? entry.work : []));
  let tree = base;
  for (const work of works.filter((one) => holds(now, one) && !holds(then, one)).reverse())
    ({ tree } = await overlay(git, tree, reversed(work), { keep: true }));
  for (const work of works.filter((one) => holds(then, one))) {
    if (!holds(now, work)) ({ tree } = await overlay(git, tree, work, { keep: true }));
    else if (work.files.some((path) => differing.includes(path))) {
      // Git itself may have taken it off the branch, as by a reset.
      const changed = new Set(await pathsOf({ base: work.base, tree }));
      const gone = (await changesOf(git, work)).filter(({ path }) => !changed.has(path));
      tree = await withChanges(git, tree, gone);
    }
  }
  return commitWork(run, { base, tree: await withFilesOf(git, base, tree, differing) }, message);
}

function holds({ tasks, dropped = [] }: RunState, { base, tree }: Work): boolean {
  return [...tasks, ...dropped].some(({ history }) => history?.some((one) => one.base === base && one.tree === tree));
}
