import { LongRunError } from "../../core/errors.js";
import { newPullRequest } from "../../core/pull-request-rules.js";
import type { Settings } from "../../core/settings.js";
import { shorten } from "../../core/text.js";
import { readConfig } from "./options.js";
import { type Draft, draftRun } from "./start.js";
import type { Workspace } from "../../store/workspace.js";
import { withGitLocks } from "../../git/git-locks.js";
import { Git, headOf } from "../../git/git.js";
import { GitHub } from "../../pr/github/client.js";
import { preflight, readRepository } from "../../pr/github/find.js";
import { readCheckout } from "../../pr/github/remotes.js";
import type { PullRequest } from "../../pr/github/snapshot.js";
import { connectionFor, lookUp } from "../../pr/steps.js";

/** Findings are small, so a session is short. The configuration and the flags outrank these. */
const DEFAULTS = { jobs: 5, attemptTimeout: "5m", checkTimeout: "20m" };

/** What the configuration says about missions has no bearing on a review. */
const NO_MISSION = { pr: true, plan: false, mode: "complete-and-exit", worktree: false, singleSession: false } as const;

interface ReviewWanted {
  target?: string;
  name?: string;
  settings: Settings;
  dryRun?: boolean;
}

/** The preflight, and a run whose only work is the pull request. Nothing is written. */
export async function draftReview(
  workspace: Workspace,
  { target, name, settings, dryRun }: ReviewWanted,
): Promise<{ pr: PullRequest; draft: Draft }> {
  const { root: cwd, env } = workspace;
  const { pr } = await lookUp(workspace, target);
  const head = workspace.isRepository ? await headOf(new Git(cwd, env)) : null;
  if (!head) throw new LongRunError("bad-input", `${cwd} is no clone of ${pr.url}. Work in one, at its head.`);
  preflight(pr, head);
  if (!pr.mayPush) {
    const fix = "Ask its author to allow edits by maintainers, or answer with `longrun pr reply`.";
    throw new LongRunError("forbidden", `Your account may not push to the branch of ${pr.url}. ${fix}`);
  }
  const configured = readConfig(workspace);
  const defaults = Object.fromEntries(Object.entries(DEFAULTS).filter(([setting]) => !(setting in configured)));
  const draft = await draftRun({
    cwd,
    env,
    name,
    mission: `Review pull request ${pr.ref.number} to the end, fixing what Copilot rightly finds: ${pr.url}`,
    settings: { ...defaults, ...settings, ...NO_MISSION, deliverables: [] },
    purpose: dryRun ? "dry-run" : "supervised",
  });
  const purpose = shorten(`${pr.title}\n\n${pr.body}`, 3_000);
  const pullRequest = newPullRequest({ url: pr.url, ref: pr.ref, head, purpose });
  const { first } = draft;
  const options = { ...first.options, tasks: undefined, jobs: Math.min(first.options.jobs, DEFAULTS.jobs) };
  return { pr, draft: { ...draft, first: { ...first, options, pullRequest }, events: [] } };
}

/** For `--pr`: makes sure that a pull request can be opened, before any work is paid for, and makes its branch. */
export async function onOwnBranch(draft: Draft): Promise<Draft> {
  const { workspace, first } = draft;
  const { root, env } = workspace;
  const { base } = await readCheckout(root, env);
  await readRepository(new GitHub(base.fetch.host, connectionFor(workspace)), base.fetch);
  const git = new Git(root, env);
  if (!(await headOf(git)))
    throw new LongRunError("bad-input", "--pr needs a commit to branch from. Make and push a first one.");
  const name = `longrun/${first.runId}`;
  const { exitCode, stderr } = await withGitLocks(workspace, () =>
    git.try(["switch", "--quiet", "--no-track", "--create", name]),
  );
  if (exitCode !== 0) throw new LongRunError("bad-input", `git could not make the branch ${name}: ${stderr.trim()}`);
  return { ...draft, first: { ...first, branch: name, ownBranch: { name, from: first.branch } } };
}
