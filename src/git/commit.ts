import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LongRunError } from "../core/errors.js";
import type { Refusal, Work } from "../core/task.js";
import { oneLine, someOf } from "../core/text.js";
import { formatDuration } from "../core/time.js";
import type { Run } from "../store/run.js";
import { gitDirOf, type Workspace } from "../store/workspace.js";
import { boundedText } from "../system/capped-log.js";
import { systemClock } from "../system/clock.js";
import { runProcess } from "../system/process.js";
import { clearGitLocks, withGitLocks } from "./git-locks.js";
import { copyIndex, Git, headOf, withoutInherited } from "./git.js";
import { isInGitDir } from "./refs.js";
import { gitOf, ownerOf, userCheckout } from "../engine/checkout.js";
import { transplant } from "./transplant.js";
import { type Change, changesOf, merge, parseChanges, setInIndex, treeOfHead, withChanges } from "./trees.js";

/** The trailer by which a run knows its commits, even after a rebase. */
export const RUN_TRAILER = "LongRun-Run";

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
export async function commitWork(run: Run, work: Work, message: string): Promise<Committed | { refusal: Refusal }> {
  const [{ workspace }, git] = [run.folder, gitOf(run)];
  await requireCommittable(workspace);
  await requireIdle(workspace);
  const before = await treeOfHead(git);
  // Work from a worktree knows nothing of what the user has committed meanwhile.
  const merged = run.state.options.worktree ? await merge(git, before, work) : undefined;
  const onHead = merged && "tree" in merged ? { base: before, tree: merged.tree } : work;
  const { taken, leftOut } = await withoutUsersEdits(run, before, onHead);
  const target = await withChanges(git, before, taken);
  const isNew = (await changesOf(git, { base: before, tree: target })).length > 0;
  const refusal =
    isNew && (await withGitLocks(workspace, () => commitTree(run, target, withTrailer(message.trim(), run))));
  if (refusal) return { refusal };
  const commit = taken.length > 0 ? await headOf(git) : null;
  if (!commit) return { isNew, tree: work.tree, leftOut };
  const byHooks = await changesOf(git, { base: target, tree: commit });
  const tree = byHooks.length > 0 ? await userCheckout(workspace).snapshot() : work.tree;
  await updateIndex(run, [...taken, ...byHooks], { base: work.base, tree });
  return { commit, isNew, tree, leftOut };
}

/** Only the last paragraph counts as trailers, so ours joins a co-author's. */
function withTrailer(message: string, run: Run): string {
  return `${message}${/\nCo-authored-by: .*$/.test(message) ? "\n" : "\n\n"}${RUN_TRAILER}: ${run.folder.id}\n`;
}

export async function requireCommittable({ root, env, isRepository }: Workspace): Promise<void> {
  if (!isRepository) {
    const problem = `Commits need a git repository, and ${root} is none`;
    throw new LongRunError("missing-prerequisite", `${problem}. Start the run in one, or without --commit.`);
  }
  if ((await new Git(root, env).try(["var", "GIT_AUTHOR_IDENT"])).exitCode === 0) return;
  const fix = 'git config user.name "YOUR NAME" && git config user.email YOUR@ADDRESS';
  throw new LongRunError("missing-prerequisite", `git does not know whose commits these would be. Tell it: ${fix}`);
}

/** A commit now would conclude the user's merge. An editor holds the index's lock for an instant now and then. */
export async function requireIdle(workspace: Workspace): Promise<void> {
  const { gitDir } = workspace;
  await clearGitLocks(workspace);
  const begun = HALF_DONE.find((name) => isInGitDir(workspace, name));
  if (begun) throw new LongRunError("busy", `git is in the middle of something (${begun}). Finish or abort it first.`);
  const lock = join(gitDir, "index.lock");
  for (let tries = 0; tries < 40 && existsSync(lock); tries += 1) await systemClock.sleep(50);
  if (existsSync(lock)) throw new LongRunError("busy", `git is locked by ${lock}. If no git is running, delete it.`);
}

/** The work's changes as they apply to `head`, from which its base differs by whatever the user had not committed. */
async function withoutUsersEdits(run: Run, head: string, work: Work): Promise<{ taken: Change[]; leftOut: string[] }> {
  const git = gitOf(run);
  const inHead = new Map((await changesOf(git, { base: work.base, tree: head })).map((one) => [one.path, one]));
  const [taken, leftOut]: [Change[], string[]] = [[], []];
  for (const change of await changesOf(git, work)) {
    const theirs = inHead.get(change.path);
    const isWhole = !theirs || change.status !== "modified" || theirs.blob === change.blob;
    const blob =
      isWhole || (await wasCommitted(run, change))
        ? change.blob
        : theirs.status === "modified" && (await transplant(git, theirs.blob, change.blobBefore, change.blob));
    // The files of a submodule or a nested repository are in our trees, but belong to its own history.
    if (blob && !isInOtherRepository(git.dir, change, inHead)) taken.push({ ...change, blob });
    else leftOut.push(change.path);
  }
  return { taken, leftOut };
}

/** The file held no edit of the user's: HEAD has only moved on since, as by an agent's own commit. */
async function wasCommitted(run: Run, { path, blobBefore }: Change): Promise<boolean> {
  if (run.state.options.worktree) return false;
  const since = run.state.start?.head;
  const log = ["log", "-1", "--format=%H", `--find-object=${blobBefore}`, since ? `${since}..HEAD` : "HEAD"];
  return (await gitOf(run).try([...log, "--", `:(literal)${path}`])).stdout.length > 0;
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

/** Through an index of its own, as `git commit -- PATHS` does, so hooks see what is being committed. */
async function commitTree(run: Run, tree: string, message: string): Promise<Refusal | undefined> {
  const { root, gitDir, privateDir, env } = run.folder.workspace;
  const [theirs, index] = [join(gitDir, "index"), join(privateDir, "commit-index")];
  for (const path of [index, `${index}.lock`]) rmSync(path, { force: true });
  // The copy spares git reading every file.
  if (existsSync(theirs)) copyIndex(theirs, index);
  await gitOf(run).run(["read-tree", "-i", "--reset", tree], { env: { GIT_INDEX_FILE: index } });
  const output = boundedText(100_000, env);
  const timeoutMs = run.state.options.checkTimeout;
  const { ending, exitCode } = await runProcess({
    command: "git",
    // Whatever a command leaves running is ended, and that must not hit git's housekeeping half-way.
    args: ["-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--cleanup=whitespace", "--file=-"],
    input: message.replaceAll("\0", ""),
    cwd: root,
    env: { ...withoutInherited(env), GIT_INDEX_FILE: index },
    owner: ownerOf(run),
    signal: run.signal,
    timeoutMs,
    onStdout: output.write,
    onStderr: output.write,
  });
  if (exitCode === 0) return undefined;
  run.signal.throwIfAborted();
  const detail = output.text().trim().split("\n").slice(-20).join("\n").slice(-2_000);
  if (exitCode === 128)
    throw new LongRunError("missing-prerequisite", `git cannot commit: ${oneLine(detail, 400)}. Put that right first.`);
  const how = ending === "timed-out" ? `timed out after ${formatDuration(timeoutMs)}` : "refused it";
  return { kind: "commit", message: `a commit hook ${how}`, detail };
}

/** Brings the user's index up to HEAD in the committed files. One that they had staged whole stays staged. */
async function updateIndex(run: Run, committed: Change[], work: Work): Promise<void> {
  const { root, env } = run.folder.workspace;
  const git = new Git(root, env);
  const paths = new Set(committed.map(({ path }) => path));
  const edits = new Map((await changesOf(git, work)).map((change) => [change.path, change]));
  const behind = parseChanges(await git.run(["diff-index", "--cached", "-z", "--no-renames", "HEAD"]));
  const entries = behind
    .filter(({ path }) => paths.has(path))
    .map((staged) => {
      const edit = edits.get(staged.path);
      const isStagedWhole = edit && [edit.blobBefore, edit.blob].includes(staged.blob);
      return isStagedWhole ? edit : { ...staged, mode: staged.modeBefore, blob: staged.blobBefore };
    });
  await requireIdle(run.folder.workspace);
  await withGitLocks(run.folder.workspace, () => setInIndex(git, entries));
}

export function describeLeftOut(files: string[]): string {
  return `Not committed, as the work there is mixed with your own uncommitted edits or is in a submodule or nested repository: ${someOf(files, 5)}`;
}
