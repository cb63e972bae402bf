import { namedJudge } from "../../core/limits.js";
import { type Words, words } from "../../core/words/index.js";
import { failureOf, mayBeDone } from "../../core/acceptance.js";
import { isRed } from "../../core/completion.js";
import { LongRunError } from "../../core/errors.js";
import { editsAreWork, openTasks } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { claim } from "../../engine/claim.js";
import { review as askFinalJudge } from "../../engine/review.js";
import { settle } from "../../engine/step.js";
import { byHand } from "../../engine/by-hand.js";
import { conclude } from "../../engine/conclude.js";
import { refuseAgents } from "../../engine/open.js";
import { reconcile } from "../../engine/reconcile.js";
import { checkAfresh } from "./verify.js";

export interface Finalizing {
  status?: "complete" | "blocked";
  reason?: string;
  force?: boolean;
}

/** Ends a run by hand. With `failures`, it was refused, or else forced in spite of them. */
export async function finalize(
  workspace: Workspace,
  wanted: string | undefined,
  how: Finalizing,
): Promise<{ state: RunState; failures: string[]; said: Words[] }> {
  refuseAgents(workspace, "finalize it");
  const reason = how.reason?.trim();
  if (how.status === "blocked" && (!reason || how.force)) {
    throw new LongRunError("bad-input", words("run.blocked-needs-reason"));
  }
  return byHand(workspace, wanted, async (run) => {
    const failures = how.status === "blocked" ? [] : await failuresOf(run, how.force);
    if (how.status === "blocked")
      await conclude(run, { type: "run.blocked", reason: { code: "declared", message: reason! } });
    else if (failures.length === 0 || how.force)
      await conclude(run, { type: "run.completed", forced: failures.length > 0 });
    return { state: run.state, failures: failures.map(({ message }) => message), said: failures };
  });
}

/** Accepts the open tasks whose red checks have turned green, with no session. A blocked one may have been done by hand. */
async function acceptWhatPasses(run: Run): Promise<void> {
  const untried = new Set(mayBeDone(run.state));
  for (;;) {
    const open = new Map(openTasks(run.state).map((task) => [task.id, task]));
    const id = [...untried].find((one) => open.get(one)?.dependsOn.every((needed) => !open.has(needed)));
    if (id === undefined) return;
    untried.delete(id);
    if (editsAreWork(run.state)) await claim(run, id, { outcome: "recheck" });
    else {
      await run.record({ type: "task.submitted", task: id, submission: { outcome: "recheck" } });
      await settle(run, id);
    }
  }
}

async function failuresOf(run: Run, force = false): Promise<Words[]> {
  if (run.state.state !== "complete") await reconcile(run, "touched");
  await acceptWhatPasses(run);
  const verified = { type: "run.verified", ...(await checkAfresh(run)), act: false } as const;
  const red = run
    .preview([verified])
    .verification.checks.filter(isRed)
    .map((result) => failureOf(result));
  // A complete run keeps the verdict that it ended with, until `reconcile` reopens it.
  if (red.length === 0 || force || run.state.state !== "complete") await run.record(verified);
  if (red.length > 0 || !namedJudge(run.state.options)) return red;
  const isReviewed = run.state.review?.tree === verified.tree && run.state.review.approved;
  const problem = isReviewed || force ? undefined : await askFinalJudge(run);
  const { review } = run.state;
  if (review?.tree === verified.tree && review.approved) return [];
  const issues = problem ?? review?.issues.join("; ");
  return [issues === undefined ? words("roles.final-judge-not-asked") : words("run.not-approved", { issues })];
}
