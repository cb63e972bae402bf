import { remainingBudget } from "../core/budget.js";
import type { Run } from "../store/run.js";
import { pickUp } from "./branch.js";
import type { GitHub } from "./github/client.js";
import { preflight } from "./github/find.js";
import { requestReview } from "./github/request-review.js";
import { type CopilotReview, type PullRequest as Snapshot, readPullRequest } from "./github/snapshot.js";
import { waitForHead, waitForReview } from "./github/wait.js";
import { advance, end, pause, pullOf } from "./progress.js";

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
  return (await pickUp(run, pr)) ? undefined : pr;
}

/** Notes how many reviews there are before one is asked for, so that a kill cannot lead to a second request. */
export async function begin(run: Run, github: GitHub): Promise<void> {
  const { options } = run.state;
  const { ref, head, rounds } = pullOf(run);
  const pr = await lookAt(run, github);
  if (!pr) return;
  if (options.singleIteration) return advance(run, "", { step: "triage" });
  if (rounds.length >= options.maxRounds) return end(run, pr, "max-rounds");
  if (pr.headOid === head) return advance(run, "", { step: "request", reviewsBefore: pr.copilotReviews.length });
  const pollMs = Math.min(options.reviewPoll, 2_000);
  const { status } = await waitForHead(github, ref, { headOid: head, previousOid: pr.headOid, pollMs });
  if (status !== "timed-out") return;
  const cause = `GitHub does not yet show ${head.slice(0, 7)} as the head of ${pr.url}`;
  await pause(run, "head-lagging", `${cause}. Try again later: longrun resume`);
}

export async function request(run: Run, github: GitHub): Promise<void> {
  const { ref, reviewsBefore, rounds, head } = pullOf(run);
  const pr = await readPullRequest(github, ref);
  if (pr.state !== "OPEN" || pr.headOid !== head) return advance(run, "", { step: "begin" });
  const hasArrived = pr.copilotReviews.length > reviewsBefore;
  const asked = hasArrived ? undefined : await requestReview(github, ref);
  if (asked?.status === "refused") return end(run, pr, "request-refused", asked.message, { step: "begin" });
  await advance(run, `Round ${rounds.length + 1}: waiting for Copilot's review of ${head.slice(0, 7)}`, {
    step: "wait",
  });
}

export async function wait(run: Run, github: GitHub): Promise<void> {
  const { ref, head, reviewsBefore } = pullOf(run);
  const timeoutMs = Math.min(REVIEW_WAIT_MS, remainingBudget(run.state).timeMs ?? Infinity);
  const pollMs = run.state.options.reviewPoll;
  const found = await waitForReview(github, ref, { headOid: head, reviewsBefore, timeoutMs, pollMs });
  if (found.status === "ready") return arrived(run, found.pr, found.review);
  if (found.status !== "timed-out") return advance(run, "", { step: "begin" });
  // With less time than that, it is the budget that has run out, and the supervisor says so.
  if (timeoutMs < REVIEW_WAIT_MS) return;
  await advance(run, "", { step: "request" });
  await pause(run, "review-timeout", "No review came from Copilot in 20 minutes. Try again with: longrun resume");
}

function arrived(run: Run, pr: Snapshot, { verdict, failure, body }: CopilotReview): Promise<void> {
  const { failedReviews } = pullOf(run);
  if (verdict === "unknown") return end(run, pr, "review-unknown", body, { step: "begin" });
  if (verdict !== "failed") return advance(run, "", { step: "triage", failedReviews: 0 });
  if (failure !== "error" || failedReviews >= FAILED_REVIEW_RETRIES)
    return end(run, pr, "review-failed", body, { step: "begin" });
  return advance(run, "Copilot's review failed; asking again", { step: "begin", failedReviews: failedReviews + 1 });
}
