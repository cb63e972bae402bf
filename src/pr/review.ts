import { remainingBudget } from "../core/budget.js";
import type { Outcome } from "../core/pull-request.js";
import { endingOfRefusal, roundsSpent } from "../core/pull-request-rules.js";
import { oneLine, withFullStop } from "../core/text.js";
import { words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { pickUp } from "./branch.js";
import { startRepair } from "./ci.js";
import { updateDescription } from "./description.js";
import { isRunning } from "./github/ci.js";
import type { GitHub } from "./github/client.js";
import { preflight } from "./github/find.js";
import { requestReview } from "./github/request-review.js";
import { type CopilotReview, readPullRequest, type PullRequest as Snapshot } from "./github/snapshot.js";
import { waitForHead, waitForReview } from "./github/wait.js";
import { advance, end, inRound, moveOn, pause, pullOf } from "./progress.js";

const REVIEW_WAIT_MS = 20 * 60_000;
const FAILED_REVIEW_RETRIES = 2;

/** The pull request as it is now; or nothing, if it has been closed or has moved, and that has been recorded. */
export async function lookAt(run: Run, github: GitHub): Promise<Snapshot | undefined> {
  const pr = await readPullRequest(github, pullOf(run).ref);
  if (pr.state !== "OPEN") {
    await end(run, pr, "closed");
    return undefined;
  }
  preflight(pr);
  await updateDescription(run, github, pr);
  return (await pickUp(run, pr)) ? undefined : pr;
}

/** Notes how many reviews there are before one is asked for, so that a kill cannot lead to a second request. */
export async function begin(run: Run, github: GitHub): Promise<void> {
  const { options } = run.state;
  const { ref, head, rounds } = pullOf(run);
  const pr = await lookAt(run, github);
  if (!pr) return;
  if (options.singleIteration) return moveOn(run, { step: "triage" });
  if (rounds.length >= options.maxRounds) return end(run, pr, "max-rounds");
  // A review of a head that has to change would be paid for twice. Jobs that still run are waited for at the end.
  if (!isRunning(pr.jobs) && (await startRepair(run, github, pr))) return;
  if (pr.headOid === head)
    return moveOn(run, { step: "request", reviewsBefore: pr.copilotReviews.length, isCounted: undefined });
  const pollMs = Math.min(options.reviewPoll, 2_000);
  const { status } = await waitForHead(github, ref, { headOid: head, previousOid: pr.headOid, pollMs });
  if (status !== "timed-out") return;
  await pause(run, "head-lagging", words("pr.head-lagging", { head: head.slice(0, 7), url: pr.url }));
}

/** A request is counted before it is sent, so that neither a kill nor a lost answer hides one. */
export async function request(run: Run, github: GitHub): Promise<void> {
  const { ref, reviewsBefore, head, isCounted, requests = 0 } = pullOf(run);
  const pr = await readPullRequest(github, ref);
  if (pr.state !== "OPEN" || pr.headOid !== head) return moveOn(run, { step: "begin" });
  const hasBegun = pr.copilotPending || pr.copilotReviews.length > reviewsBefore;
  if (!hasBegun && !isCounted) {
    if (roundsSpent(pullOf(run)) >= run.state.options.maxRounds)
      return end(run, pr, "max-rounds", undefined, { step: "begin" });
    await moveOn(run, { requests: requests + 1, isCounted: true });
  }
  const asked = hasBegun ? undefined : await requestReview(github, ref);
  if (asked?.status !== "refused")
    return advance(run, inRound(run, words("pr.round.waiting", { head: head.slice(0, 7) })), { step: "wait" });
  const isUnreviewed = pr.copilotReviews.length === 0;
  const code = isUnreviewed ? endingOfRefusal(asked.reason, run.state.ownBranch !== undefined) : "request-refused";
  const ending = { head, code, detail: { message: asked.message, line: asked.line } };
  await moveOn(run, { step: "settle", ending, requests: isCounted ? requests - 1 : requests });
}

export async function wait(run: Run, github: GitHub): Promise<void> {
  const { ref, head, reviewsBefore } = pullOf(run);
  const timeoutMs = Math.min(REVIEW_WAIT_MS, remainingBudget(run.state).timeMs ?? Infinity);
  const pollMs = run.state.options.reviewPoll;
  const found = await waitForReview(github, ref, { headOid: head, reviewsBefore, timeoutMs, pollMs });
  if (found.status === "ready") return arrived(run, found.review);
  if (found.status !== "timed-out") return moveOn(run, { step: "begin" });
  // With less time than that, it is the budget that has run out, and the supervisor says so.
  if (timeoutMs < REVIEW_WAIT_MS) return;
  await moveOn(run, { step: "request", isCounted: undefined });
  await pause(run, "review-timeout", words("pr.review-timeout"));
}

function arrived(run: Run, { verdict, failure, body }: CopilotReview): Promise<void> {
  const { head, failedReviews } = pullOf(run);
  const detail = { message: withFullStop(oneLine(body, 300)) };
  const giveUp = (code: Outcome["code"]) => moveOn(run, { step: "settle", ending: { head, code, detail } });
  if (verdict === "unknown") return giveUp("review-unknown");
  if (verdict !== "failed") return moveOn(run, { step: "triage", failedReviews: 0 });
  if (failure !== "error" || failedReviews >= FAILED_REVIEW_RETRIES) return giveUp("review-failed");
  return advance(run, words("pr.review-again"), { step: "begin", failedReviews: failedReviews + 1 });
}
