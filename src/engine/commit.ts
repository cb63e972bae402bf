import { editsAreWork } from "../core/queries.js";
import type { Refusal, Work } from "../core/task.js";
import { type Committed, commitOnBranch } from "../git/commit.js";
import type { Run } from "../store/run.js";
import { ownerOf, userCheckout } from "./checkout.js";
import { siteOf } from "./sites.js";

export { type Committed, RUN_TRAILER } from "../git/commit.js";

/** Commits this work on the user's branch, on the run's terms. */
export function commitWork(run: Run, work: Work, message: string): Promise<Committed | { refusal: Refusal }> {
  const { workspace, id } = run.folder;
  const { options, start } = run.state;
  const committer = {
    workspace,
    checkout: userCheckout(workspace),
    runId: id,
    startCommit: start?.head ?? null,
    isFromWorktree: options.worktree,
    editsAreWork: editsAreWork(run.state),
    attempts: () => run.journal().flatMap((entry) => (entry.type === "task.submitted" && entry.work) || []),
    limits: {
      owner: ownerOf(run),
      signal: run.signal,
      timeoutMs: options.checkTimeout,
      sandbox: siteOf(run, workspace.root).sandbox,
    },
  };
  return commitOnBranch(committer, work, message);
}
