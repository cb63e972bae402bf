import { LongRunError } from "../../core/errors.js";
import type { RunEvent } from "../../core/events.js";
import type { Options } from "../../core/options.js";
import { newPullRequest } from "../../core/pull-request-rules.js";
import type { Settings } from "../../core/settings.js";
import type { RunState } from "../../core/state.js";
import { shorten } from "../../core/text.js";
import { speaker, words } from "../../core/words/index.js";
import { readConfig } from "./options.js";
import { type Draft, draftRun } from "./start.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { withGitLocks } from "../../git/git-locks.js";
import { Git, headOf } from "../../git/git.js";
import { requireCommittable } from "../../git/commit.js";
import { branchOf } from "../../git/refs.js";
import { hookSettings } from "../../pr/branch.js";
import { connectionFor, GitHub } from "../../pr/github/client.js";
import { preflight, readRepository } from "../../pr/github/find.js";
import { readCheckout } from "../../pr/github/remotes.js";
import type { PullRequest } from "../../pr/github/snapshot.js";
import { lookUp } from "../../pr/steps.js";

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
  if (!head) throw new LongRunError("bad-input", words("pr.not-a-clone", { folder: cwd, url: pr.url }));
  preflight(pr, head);
  if (!pr.mayPush) throw new LongRunError("forbidden", words("pr.may-not-push", { url: pr.url }));

  const configured = readConfig(workspace);
  const defaults = Object.fromEntries(Object.entries(DEFAULTS).filter(([setting]) => !(setting in configured)));
  const say = speaker((settings.language ?? configured.language) === "zh" ? "zh" : "en");
  const draft = await draftRun({
    cwd,
    env,
    name,
    mission: say("pr.mission", { number: pr.ref.number, url: pr.url }),
    settings: { ...defaults, ...settings, ...NO_MISSION, deliverables: [] },
    purpose: dryRun ? "dry-run" : "supervised",
  });
  const purpose = shorten(`${pr.title}\n\n${pr.body}`, 3_000);
  const pullRequest = newPullRequest({ url: pr.url, ref: pr.ref, head, purpose });
  const { first } = draft;
  const options = { ...first.options, tasks: undefined, jobs: Math.min(first.options.jobs, DEFAULTS.jobs) };
  return { pr, draft: { ...draft, first: { ...first, options, pullRequest }, events: [] } };
}

/** For `--pr`, before any work is paid for. */
export async function onOwnBranch(draft: Draft): Promise<Draft> {
  const { workspace, first } = draft;
  const ownBranch = await switchToOwnBranch(workspace, first);
  return { ...draft, first: { ...first, branch: ownBranch.name, ownBranch } };
}

/** For `resume --pr` on a run that began without it. The event goes with the one that resumes the run. */
export async function ownBranchFor({ folder, state }: Run, options: Options): Promise<RunEvent> {
  await requireCommittable(folder.workspace);
  return { type: "pr.prepared", ownBranch: await switchToOwnBranch(folder.workspace, { ...state, options }) };
}

/** Makes sure that a pull request can be opened, and makes its branch. No file changes. */
async function switchToOwnBranch(workspace: Workspace, state: RunState): Promise<NonNullable<RunState["ownBranch"]>> {
  const { root, env } = workspace;
  const { base } = await readCheckout(root, env);
  await readRepository(new GitHub(base.host, connectionFor(workspace)), base);
  const git = new Git(root, env);
  if (!(await headOf(git))) throw new LongRunError("bad-input", words("pr.no-commit"));
  // CI often makes a tag or a host name of a branch, so it has no Han characters.
  const name = `longrun/${state.runId.match(/\w+/g)!.join("-")}`;
  const from = branchOf(workspace);
  if (from === name) return { name, from: state.branch };
  const { exitCode, stderr } = await withGitLocks(workspace, () =>
    git.try([...hookSettings(state.options), "switch", "--quiet", "--no-track", "--create", name]),
  );
  if (exitCode !== 0)
    throw new LongRunError("bad-input", words("pr.branch-failed", { branch: name, said: stderr.trim() }));
  return { name, from };
}
