import * as z from "zod";
import { type Words, words } from "../../core/words/index.js";
import type { GitHub } from "./client.js";
import { isGitHubError } from "./errors.js";
import { preflight } from "./find.js";
import { COPILOT, type PullRequest, type PullRequestRef, readPullRequest } from "./snapshot.js";
import { poll } from "./wait.js";

type Outcome = { status: "requested" | "in-flight" } | ({ status: "refused"; reason: string } & Words);

/** `reviewsBefore` is for `waitForReview`, which takes only a later review. */
export type ReviewRequest = Outcome & { headOid: string; reviewsBefore: number };

const REASONS = [
  "NO_QUOTA_REMAINING",
  "ACTOR_INELIGIBLE",
  "REPOSITORY_INELIGIBLE",
  "APP_NOT_INSTALLED",
  "LICENSED_ORGANIZATION_UNAVAILABLE",
  "NOT_STARTED",
] as const;

/** Asks Copilot for a review, unless one is under way, and confirms that it began. */
export async function requestReview(
  github: GitHub,
  ref: PullRequestRef,
  { confirmMs = 45_000, pollMs = 5000 } = {},
): Promise<ReviewRequest> {
  const before = await readPullRequest(github, ref);
  preflight({ ...before, hasDraftReview: false });
  const baseline = { headOid: before.headOid, reviewsBefore: before.copilotReviews.length };
  if (before.copilotPending) return { status: "in-flight", ...baseline };

  const hasBegun = (pr: PullRequest) => pr.copilotPending || pr.copilotReviews.length > baseline.reviewsBefore;
  const confirm = () => poll(github, ref, { timeoutMs: confirmMs, pollMs }, (pr) => hasBegun(pr) || undefined);
  let wasSent = false;
  try {
    const outcome = await github.untilCertain<Outcome>(async () => {
      if (wasSent && (await confirm()).result) return { status: "requested" };
      wasSent = true;
      const answer = await ask(github, before.id);
      return answer ?? ((await confirm()).result ? { status: "requested" } : refusal("NOT_STARTED"));
    });
    return { ...outcome, ...baseline };
  } catch (error) {
    if (!isGitHubError(error, "forbidden", "rejected", "unsupported", "not-found")) throw error;
    return { ...refusal(error.kind.toUpperCase().replace("-", "_"), error.words), ...baseline };
  }
}

/** Undefined from an older server, whose answer does not say whether a review began. */
async function ask(github: GitHub, id: string): Promise<Outcome | undefined> {
  const mutation = `mutation RequestReview($id: ID!) {
    result: requestCopilotCodeReview(input: { pullRequestId: $id }) { success failureReason } }`;
  const Reply = z.object({
    result: z.object({ success: z.boolean().nullable(), failureReason: z.string().nullable() }),
  });
  try {
    const { success, failureReason } = (await github.write(mutation, { id }, Reply)).result;
    if (failureReason) return failureReason === "REQUEST_CONFLICT" ? { status: "in-flight" } : refusal(failureReason);
    return success ? { status: "requested" } : undefined;
  } catch (error) {
    if (!isGitHubError(error, "unsupported")) throw error;
  }
  // Without `union`, the request replaces the human reviewers.
  const byLogin = `mutation RequestReviewByLogin($id: ID!, $bots: [String!]) {
    requestReviewsByLogin(input: { pullRequestId: $id, botLogins: $bots, union: true }) { pullRequest { id } } }`;
  await github.write(byLogin, { id, bots: [`${COPILOT}[bot]`] }, z.unknown());
  return undefined;
}

function refusal(reason: string, said?: Words): Outcome {
  const cause = said ?? words(`github.refusal.${REASONS.find((known) => known === reason) ?? "OTHER"}`);
  return { status: "refused", reason, ...words("github.review-refused", { reason, cause }) };
}
