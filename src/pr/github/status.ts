import { english } from "../../core/words/index.js";
import type { Ci } from "./ci.js";
import { awaitingAnswer, handOff } from "./findings.js";
import type { CopilotReview, PullRequest } from "./snapshot.js";

type Obstacle =
  | "not-open"
  | "head-lagging"
  | "no-review"
  | `review-${"pending" | "stale" | Exclude<CopilotReview["verdict"], "clean">}`
  | "awaiting-reply";

export interface PullRequestStatus {
  number: number;
  url: string;
  state: PullRequest["state"];
  converged: boolean;
  /** Converged, and CI is neither red nor still running. */
  ready: boolean;
  whyNotConverged: { code: Obstacle; message: string }[];
  headOid: string;
  latestCopilotReview: ReturnType<typeof summaryOf> | null;
  reviewAtHead: boolean;
  copilotPending: boolean;
  /** Copilot's reviews so far, without the failed ones. */
  round: number;
  openThreadCount: number;
  openThreadsAwaitingReply: number;
  bodyFindingsAwaitingReply: number;
  handOff: { id: string; url: string; path: string | null; line: number | null }[];
  ci: Ci;
}

/** With `singleIteration` no review is expected: it is enough that everything has an answer. */
export function statusOf(pr: PullRequest, { singleIteration = false, trust = [] as string[] } = {}): PullRequestStatus {
  const review = latestReview(pr);
  const awaiting = awaitingAnswer(pr, trust);
  const obstacles: Obstacle[] = [];
  if (pr.state !== "OPEN") obstacles.push("not-open");
  if (!singleIteration) obstacles.push(...reviewObstacles(pr, review));
  if (awaiting.length > 0) obstacles.push("awaiting-reply");
  const converged = obstacles.length === 0;
  return {
    number: pr.ref.number,
    url: pr.url,
    state: pr.state,
    converged,
    ready: converged && !isHeadLagging(pr) && (pr.ci.state === "passing" || pr.ci.state === "none"),
    whyNotConverged: obstacles.map((code) => ({ code, message: english(`pr.obstacle.${code}`) })),
    headOid: pr.headOid,
    latestCopilotReview: review ? summaryOf(review) : null,
    reviewAtHead: review?.commitOid === pr.headOid,
    copilotPending: pr.copilotPending,
    round: pr.copilotReviews.filter(({ verdict }) => verdict !== "failed").length,
    openThreadCount: pr.threads.filter((thread) => !thread.isResolved).length,
    openThreadsAwaitingReply: awaiting.filter(({ thread }) => thread).length,
    bodyFindingsAwaitingReply: awaiting.filter(({ thread }) => !thread).length,
    handOff: handOff(pr).map(({ id, url, path, line }) => ({ id, url, path, line })),
    ci: pr.ci,
  };
}

/** The newest review of the head, or else the newest of all. */
export function latestReview(pr: PullRequest): CopilotReview | undefined {
  return pr.copilotReviews.findLast(({ commitOid }) => commitOid === pr.headOid) ?? pr.copilotReviews.at(-1);
}

function isHeadLagging(pr: PullRequest): boolean {
  return pr.state === "OPEN" && pr.branchOid !== null && pr.branchOid !== pr.headOid;
}

function reviewObstacles(pr: PullRequest, review: CopilotReview | undefined): Obstacle[] {
  const obstacles: Obstacle[] = [];
  if (isHeadLagging(pr)) obstacles.push("head-lagging");
  if (pr.copilotPending) obstacles.push("review-pending");
  if (!review) obstacles.push("no-review");
  else if (review.commitOid !== pr.headOid) obstacles.push("review-stale");
  else if (review.verdict !== "clean") obstacles.push(`review-${review.verdict}`);
  return obstacles;
}

function summaryOf({ url, state, submittedAt, commitOid, verdict, failure, body }: CopilotReview) {
  return { url, state, submittedAt, commitOid, verdict, failure, bodyHead: body.slice(0, 300) };
}
