import type { GitHub } from "./client.js";
import { isGitHubError } from "./errors.js";
import { type CopilotReview, type PullRequest, type PullRequestRef, readPullRequest, tipOf } from "./snapshot.js";

interface Timing {
  timeoutMs: number;
  pollMs: number;
}

export interface HeadWait extends Partial<Timing> {
  headOid: string;
  /** The head before our push. While GitHub still shows it, that is lag and not someone else's push. */
  previousOid?: string;
}

type Interrupted = { status: "closed" | "head-moved" | "timed-out" };

/** Waits until GitHub shows a pushed commit as the head; a review requested sooner would be of the old one. */
export async function waitForHead(
  github: GitHub,
  ref: PullRequestRef,
  wait: HeadWait,
): Promise<({ status: "ready" } | Interrupted) & { pr: PullRequest }> {
  const { timeoutMs = 5 * 60_000, pollMs = 2000 } = wait;
  const ready = (pr: PullRequest) => (pr.headOid === wait.headOid ? ({ status: "ready" } as const) : undefined);
  const { result, pr } = await poll(github, ref, { timeoutMs, pollMs }, (now) => interruption(now, wait) ?? ready(now));
  return { ...(result ?? { status: "timed-out" }), pr };
}

/**
 * Waits for a new review of this very head, and for all its threads to show. It may be a failed one: see its verdict.
 * `stale` means that the review that was under way was of another commit, so a new request is needed.
 */
export async function waitForReview(
  github: GitHub,
  ref: PullRequestRef,
  wait: HeadWait & { reviewsBefore: number },
): Promise<(Arrival | Interrupted) & { pr: PullRequest }> {
  const { timeoutMs = 20 * 60_000, pollMs = 30_000 } = wait;
  const look = (pr: PullRequest) => interruption(pr, wait) ?? arrival(pr, wait.headOid, wait.reviewsBefore);
  const { result, pr } = await poll(github, ref, { timeoutMs, pollMs }, look);
  return { ...(result ?? { status: "timed-out" }), pr };
}

/** Reads the pull request, through any outage, until `look` finds something in it or the time is up. */
export async function poll<T>(
  github: GitHub,
  ref: PullRequestRef,
  { timeoutMs, pollMs }: Timing,
  look: (pr: PullRequest) => T | undefined,
): Promise<{ result: T | undefined; pr: PullRequest }> {
  const { clock } = github.options;
  const deadline = clock.now() + timeoutMs;
  for (;;) {
    const pr = await readPullRequest(github, ref).catch((error) => {
      if (!isGitHubError(error, "unavailable") || clock.now() >= deadline) throw error;
    });
    const result = pr ? look(pr) : undefined;
    const leftMs = deadline - clock.now();
    if (pr && (result !== undefined || leftMs <= 0)) return { result, pr };
    await github.sleep(Math.min(pollMs, leftMs));
  }
}

type Arrival = { status: "ready"; review: CopilotReview } | { status: "stale" };

function arrival(pr: PullRequest, headOid: string, reviewsBefore: number): Arrival | undefined {
  const fresh = pr.copilotReviews.slice(reviewsBefore);
  if (pr.headOid !== headOid || fresh.length === 0) return undefined;
  const review = fresh.findLast(({ commitOid }) => commitOid === headOid);
  if (!review) return pr.copilotPending ? undefined : { status: "stale" };
  const shown = pr.threads.flatMap(({ comments }) => comments).filter(({ reviewId }) => reviewId === review.id);
  return shown.length >= review.commentCount ? { status: "ready", review } : undefined;
}

export function interruption(pr: PullRequest, { headOid, previousOid }: HeadWait): Interrupted | undefined {
  if (pr.state !== "OPEN") return { status: "closed" };
  const tip = tipOf(pr);
  return tip === headOid || tip === previousOid ? undefined : { status: "head-moved" };
}
