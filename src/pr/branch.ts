import { LongRunError } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import type { Options } from "../core/options.js";
import type { PullRequest } from "../core/pull-request.js";
import type { Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { type Words, words } from "../core/words/index.js";
import { checkoutOf, gitOf } from "../engine/checkout.js";
import { finishMove, keepAside } from "../engine/checkpoints.js";
import { Git, type GitResult, headOf } from "../git/git.js";
import { withGitLocks } from "../git/git-locks.js";
import { merge } from "../git/trees.js";
import type { Run } from "../store/run.js";
import { readCheckout, remoteFor } from "./github/remotes.js";
import { type PullRequest as Snapshot, tipOf } from "./github/snapshot.js";
import { advance, pullOf } from "./progress.js";

const NETWORK_TIMEOUT_MS = 20 * 60_000;

/** A branch on GitHub. `remote` is a remote's name, or a URL. */
export interface RemoteBranch {
  remote: string;
  name: string;
}

/** The head branch, in the fork if that is where it lives. */
export async function headBranchOf(run: Run, pr: Snapshot): Promise<RemoteBranch> {
  const { root, env } = run.folder.workspace;
  if (!pr.headRepository) throw new LongRunError("not-found", words("pr.fork-deleted", { url: pr.url }));
  return { remote: remoteFor(await readCheckout(root, env), pr.headRepository), name: pr.headRefName };
}

/** With the user's own credentials and hooks, but no prompt, which nobody would answer. */
function tryRemote(run: Run, args: string[]): Promise<GitResult> {
  const { root, env } = run.folder.workspace;
  const signal = AbortSignal.any([run.signal, AbortSignal.timeout(NETWORK_TIMEOUT_MS)]);
  const git = new Git(root, { ...env, GIT_TERMINAL_PROMPT: "0" });
  return withGitLocks(run.folder.workspace, () => git.try([...hookSettings(run.state.options), ...args], { signal }));
}

/** A hook may be a file of the project, which a worker can edit, and it would run outside the sandbox. */
export function hookSettings({ sandbox }: Pick<Options, "sandbox">): string[] {
  return sandbox ? ["-c", "core.hooksPath=/dev/null"] : [];
}

/** What git printed. */
export async function talkToRemote(run: Run, args: string[]): Promise<string> {
  const result = await tryRemote(run, args);
  if (result.exitCode !== 0) throw gitRefused(args[0]!, result);
  return result.stdout.toString();
}

export async function fetchTip(run: Run, { remote, name }: RemoteBranch): Promise<string> {
  await talkToRemote(run, ["fetch", "--quiet", "--no-tags", "--", remote, `refs/heads/${name}`]);
  return gitOf(run).run(["rev-parse", "FETCH_HEAD"]);
}

/** Never forced: if the branch has moved, git refuses. */
export function pushCommit(run: Run, { remote, name }: RemoteBranch, commit: string): Promise<GitResult> {
  return tryRemote(run, ["push", "--quiet", "--no-follow-tags", "--", remote, `${commit}:refs/heads/${name}`]);
}

export function gitRefused(command: string, { stderr, stdout }: GitResult): LongRunError {
  const said = oneLine(`${stdout.toString()} ${stderr}`, 400);
  return new LongRunError("forbidden", words("pr.git-refused", { command, said }));
}

export function treeOf(run: Run, commit: string): Promise<string> {
  return gitOf(run).run(["rev-parse", `${commit}^{tree}`]);
}

export async function workBetween(run: Run, from: string, to: string): Promise<Work> {
  return { base: await treeOf(run, from), tree: await treeOf(run, to) };
}

/** Moves the branch and its index, keeping what the user has staged. No file is touched. */
export async function moveHead(run: Run, from: string, to: string): Promise<void> {
  const { root, env } = run.folder.workspace;
  const [git, hooks] = [new Git(root, env), hookSettings(run.state.options)];
  await withGitLocks(run.folder.workspace, async () => {
    const moved = await git.try([...hooks, "read-tree", "-i", "-m", from, to]);
    if (moved.exitCode !== 0) throw gitRefused("read-tree", moved);
    await git.run([...hooks, "update-ref", "-m", "longrun pr", "HEAD", to, from]);
  });
}

/** Each piece of work laid over the result of the last. */
export async function layOver(run: Run, tree: string, works: Work[]): ReturnType<typeof merge> {
  let result: Awaited<ReturnType<typeof merge>> = { tree };
  for (const work of works) if ("tree" in result) result = await merge(gitOf(run), result.tree, work);
  return result;
}

export function undoing(works: Work[]): Work[] {
  return works.toReversed().map(({ base, tree }) => ({ base: tree, tree: base }));
}

/** Changes the files along with the state. They are reconciled and verified before the next step. */
export async function rebase(
  run: Run,
  move: Work,
  message: Words,
  changes: Partial<PullRequest>,
  ...events: RunEvent[]
): Promise<void> {
  await advance(
    run,
    message,
    changes,
    ...events,
    { type: "pr.rebased", tree: move.tree },
    { type: "tree.moving", move },
  );
  await finishMove(run);
}

/** Takes in someone else's push, if there is one. Fixes that conflict with it are set aside, and triaged again. */
export async function pickUp(run: Run, pr: Snapshot, knownTip?: string): Promise<boolean> {
  const { head, unpushed, triaged, step, repair } = pullOf(run);
  const seemsMoved = tipOf(pr) !== head;
  const tip = knownTip ?? (seemsMoved ? await fetchTip(run, await headBranchOf(run, pr)) : head);
  const local = await headOf(gitOf(run));
  if (local !== head && local !== tip) {
    const places = { local: String(local?.slice(0, 7)), url: pr.url, head: tip.slice(0, 7) };
    throw new LongRunError("bad-input", words("pr.checkout-moved", places));
  }
  if (tip === head) return false;

  const theirs = await workBetween(run, head, tip);
  const now = await checkoutOf(run).snapshot();
  const together = await layOver(run, now, [theirs]);
  const after = "tree" in together ? together : await layOver(run, now, [...undoing(unpushed), theirs]);
  if ("conflicts" in after)
    throw new LongRunError("bad-input", words("pr.push-conflicts", { url: pr.url, files: after.conflicts }));
  const [move, message] = [{ base: now, tree: after.tree }, words("pr.picked-up", { commit: tip.slice(0, 7) })];
  if (after !== together) await keepAside(run, move, words("pr.fixes-conflict"));
  if (local !== tip) await moveHead(run, head, tip);
  if (after === together) {
    await rebase(run, move, message, { head: tip, ...(step === "triage" && { triaged: [] }) });
    return true;
  }
  const dropped = [...triaged, ...(repair ? [repair] : [])].flatMap(({ task }): RunEvent[] =>
    task ? [{ type: "task.dropped", task }] : [],
  );
  const afresh = {
    head: tip,
    step: "begin" as const,
    triaged: [],
    unpushed: [],
    reverting: undefined,
    repair: undefined,
  };
  await rebase(run, move, message, afresh, ...dropped);
  return true;
}
