import { existsSync } from "node:fs";
import { join } from "node:path";
import { LongRunError } from "../core/errors.js";
import type { Refusal, Work } from "../core/task.js";
import { words } from "../core/words/index.js";
import { gitDirOf, type Workspace } from "../store/workspace.js";
import { systemClock } from "../system/clock.js";
import { attemptedEdits, replaceAttempted } from "./attempted.js";
import type { Checkout } from "./checkout.js";
import { clearGitLocks, withGitLocks } from "./git-locks.js";
import { Git, headOf } from "./git.js";
import { withFilesOf } from "./overlay.js";
import { isInGitDir } from "./refs.js";
import { type CommitLimits, runCommit } from "./run-commit.js";
import { transplant } from "./transplant.js";
import { type Change, changesOf, merge, parseChanges, setInIndex, treeOfHead, withChanges } from "./trees.js";

/** The trailer by which a run knows its commits, even after a rebase. */
export const RUN_TRAILER = "LongRun-Run";

/** Where a run commits, and on what terms. */
interface Committer {
  workspace: Workspace;
  /** The user's own files. */
  checkout: Checkout;
  runId: string;
  /** The user's commit when the run began. */
  startCommit: string | null;
  isFromWorktree: boolean;
  editsAreWork: boolean;
  /** What each of the run's workers left, accepted or not. */
  attempts: () => Work[];
  limits: CommitLimits;
}

export interface Committed {
  /** The commit that holds the work: a new one, or HEAD if it held it already. None if there was nothing to hold. */
  commit?: string;
  isNew: boolean;
  /** The files afterwards, which differ from the work's if a hook rewrote them. */
  tree: string;
  /** Files in which the work cannot be told from the user's own edits. They stay uncommitted. */
  leftOut: string[];
}

const HALF_DONE = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"];

/**
 * Commits exactly this work on the current branch, as the user and through their hooks. What else they have edited or
 * staged stays as it is. A hook's no is a refusal; trouble that no edit can mend is thrown. It can be repeated after a kill.
 */
export async function commitOnBranch(
  committer: Committer,
  work: Work,
  message: string,
): Promise<Committed | { refusal: Refusal }> {
  const { workspace, checkout, runId, limits } = committer;
  const { git } = checkout;
  await requireCommittable(workspace);
  await requireIdle(workspace);
  const before = await treeOfHead(git);
  // Work from a worktree knows nothing of what the user has committed meanwhile.
  const merged = committer.isFromWorktree ? await merge(git, before, work) : undefined;
  const onHead = merged && "tree" in merged ? { base: before, tree: merged.tree } : work;
  const { taken, leftOut } = await withoutUsersEdits(committer, before, onHead);
  const target = await withChanges(git, before, taken);
  const isNew = (await changesOf(git, { base: before, tree: target })).length > 0;
  const refusal =
    isNew &&
    (await withGitLocks(workspace, () => runCommit(workspace, limits, target, withTrailer(message.trim(), runId))));
  if (refusal) return { refusal };
  const commit = taken.length > 0 ? await headOf(git) : null;
  if (!commit) return { isNew, tree: work.tree, leftOut };
  const byHooks = await changesOf(git, { base: target, tree: commit });
  const rewritten = byHooks.map(({ path }) => path);
  const tree = byHooks.length > 0 ? await withFilesOf(git, work.tree, await checkout.snapshot(), rewritten) : work.tree;
  await updateIndex(committer, [...taken, ...byHooks], { base: before, tree: commit }, { base: work.base, tree });
  return { commit, isNew, tree, leftOut };
}

/** Only the last paragraph counts as trailers, so ours joins a co-author's. */
function withTrailer(message: string, runId: string): string {
  return `${message}${/\nCo-authored-by: .*$/.test(message) ? "\n" : "\n\n"}${RUN_TRAILER}: ${runId}\n`;
}

export async function requireCommittable({ root, env, isRepository }: Workspace): Promise<void> {
  if (!isRepository) throw new LongRunError("missing-prerequisite", words("git.no-repository", { root }));
  if ((await new Git(root, env).try(["var", "GIT_AUTHOR_IDENT"])).exitCode === 0) return;
  throw new LongRunError("missing-prerequisite", words("git.no-identity"));
}

/** A commit now would conclude the user's merge. An editor holds the index's lock for an instant now and then. */
export async function requireIdle(workspace: Workspace): Promise<void> {
  const { gitDir } = workspace;
  await clearGitLocks(workspace);
  const begun = HALF_DONE.find((name) => isInGitDir(workspace, name));
  if (begun) throw new LongRunError("busy", words("git.half-done", { begun }));
  const lock = join(gitDir, "index.lock");
  for (let tries = 0; tries < 40 && existsSync(lock); tries += 1) await systemClock.sleep(50);
  if (existsSync(lock)) throw new LongRunError("busy", words("git.locked", { lock }));
}

/** The work's changes as they apply to `head`, from which its base differs by whatever the user had not committed. */
async function withoutUsersEdits(
  committer: Committer,
  head: string,
  work: Work,
): Promise<{ taken: Change[]; leftOut: string[] }> {
  const { git } = committer.checkout;
  const inHead = new Map((await changesOf(git, { base: work.base, tree: head })).map((one) => [one.path, one]));
  const [taken, leftOut]: [Change[], string[]] = [[], []];
  let editedSince: Promise<Set<string>> | undefined;
  for (const change of await changesOf(git, work)) {
    const theirs = inHead.get(change.path);
    const isWhole = !theirs || theirs.blob === change.blob;
    const areBothEdits = theirs?.status === "modified" && change.status === "modified";
    // What the user has committed since the worker ended is in HEAD and not in the work, and must not be written over.
    const replacesHead = async (): Promise<boolean> =>
      (change.status !== "modified" || (await wasCommitted(committer, change))) &&
      !(await (editedSince ??= editsSince(committer, work.tree))).has(change.path);
    const besideTheirs =
      !isWhole && areBothEdits && (await transplant(git, theirs.blob, change.blobBefore, change.blob));
    // The user may have committed an edit and taken it back in their files. The work must not commit that for them.
    const keepsTheirs = besideTheirs && !(await isWorkersVersion(committer, theirs));
    const blob = isWhole || (!keepsTheirs && (await replacesHead())) ? change.blob : besideTheirs;
    // The files of a submodule or a nested repository are in our trees, but belong to its own history.
    if (blob && !isInOtherRepository(git.dir, change, inHead)) taken.push({ ...change, blob });
    else leftOut.push(change.path);
  }
  return { taken, leftOut };
}

/** The user's files that are not as this tree or commit has them. */
async function editsSince({ checkout }: Committer, base: string): Promise<Set<string>> {
  const changes = await changesOf(checkout.git, { base, tree: await checkout.snapshot() });
  return new Set(changes.map(({ path }) => path));
}

/** The file held no edit of the user's: HEAD has only moved on since, as by an agent's own commit. */
async function wasCommitted(committer: Committer, { path, blobBefore }: Change): Promise<boolean> {
  if (committer.isFromWorktree) return false;
  const since = committer.startCommit;
  const log = ["log", "-1", "--format=%H", `--find-object=${blobBefore}`, since ? `${since}..HEAD` : "HEAD"];
  return (await committer.checkout.git.try([...log, "--", `:(literal)${path}`])).stdout.length > 0;
}

async function isWorkersVersion(committer: Committer, { path, blob }: Change): Promise<boolean> {
  const { checkout, editsAreWork, attempts } = committer;
  return editsAreWork || (await attemptedEdits(checkout.git, attempts(), path)).some((edit) => edit.blob === blob);
}

function isInOtherRepository(root: string, { path, status }: Change, inHead: Map<string, Change>): boolean {
  const isTracked = inHead.has(path) ? inHead.get(path)!.status !== "deleted" : status !== "added";
  const folders = path
    .split("/")
    .slice(0, -1)
    .map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));
  return folders.some(
    (folder) => inHead.get(folder)?.mode === "160000" || (!isTracked && gitDirOf(join(root, folder))),
  );
}

/** Brings the user's index up to HEAD in the committed files. What they had staged in one stays staged. */
async function updateIndex(committer: Committer, committed: Change[], head: Work, work: Work): Promise<void> {
  const { workspace } = committer;
  const git = new Git(workspace.root, workspace.env);
  const paths = new Set(committed.map(({ path }) => path));
  const byPath = async (diff: Work): Promise<Map<string, Change>> =>
    new Map((await changesOf(git, diff)).map((change) => [change.path, change]));
  const [edits, inHead] = [await byPath(work), await byPath(head)];
  const behind = parseChanges(await git.run(["diff-index", "--cached", "-z", "--no-renames", "HEAD"]));
  const entries: Change[] = [];
  let uncommitted: Set<string> | undefined;
  for (const staged of behind.filter(({ path }) => paths.has(path))) {
    const [edit, asInHead] = [edits.get(staged.path), { ...staged, mode: staged.modeBefore, blob: staged.blobBefore }];
    if (edit && [edit.blobBefore, edit.blob].includes(staged.blob)) entries.push(edit);
    else if (!edit || staged.status === "deleted" || staged.blob === inHead.get(staged.path)?.blobBefore)
      entries.push(asInHead);
    else {
      const blob =
        edit.status === "modified" &&
        ((await transplant(git, staged.blob, edit.blobBefore, edit.blob)) ??
          (await replaceAttempted(git, staged.blob, await attemptedEdits(git, committer.attempts(), edit.path), edit)));
      if (blob) entries.push({ ...edit, blob });
      // In a file that the user has not edited, it is an earlier form of the work that an agent staged.
      else if (!(uncommitted ??= await editsSince(committer, head.tree)).has(staged.path)) entries.push(asInHead);
    }
  }
  await requireIdle(workspace);
  await withGitLocks(workspace, () => setInIndex(git, entries));
}
