import { LongRunError } from "../core/errors.js";
import type { AnswerKind } from "../core/pull-request.js";
import { sentences } from "../core/pull-request-rules.js";
import { words } from "../core/words/index.js";
import { refuseAgents } from "../engine/open.js";
import type { Workspace } from "../store/workspace.js";
import { connectionFor, type GitHub } from "./github/client.js";
import { findPullRequest, preflight } from "./github/find.js";
import { allFindings, earlierDecline, type Finding, type PostedReply, rulesOut } from "./github/findings.js";
import { answerBodyFindings, type ReplyOutcome, replyToThread } from "./github/reply.js";
import { type ReviewRequest, requestReview } from "./github/request-review.js";
import { type Cleanup, cleanUpOutdated, type ResolveOutcome, resolveThread } from "./github/resolve.js";
import { type PullRequest, readPullRequest } from "./github/snapshot.js";
import { waitForReview } from "./github/wait.js";

// The steps of a round, each by itself. They need no run and no agent.

export async function lookUp(workspace: Workspace, target?: string): Promise<{ github: GitHub; pr: PullRequest }> {
  const { github, ref } = await findPullRequest(workspace.root, target, connectionFor(workspace));
  return { github, pr: await readPullRequest(github, ref) };
}

/** `review` is how the wait ended: with the review's verdict, or without one. */
export async function askForReview(
  workspace: Workspace,
  target: string | undefined,
  waits = false,
): Promise<ReviewRequest & { review?: string }> {
  refuseAgents(workspace, "request a review");
  const { github, ref } = await findPullRequest(workspace.root, target, connectionFor(workspace));
  const asked = await requestReview(github, ref);
  if (asked.status === "refused")
    throw new LongRunError("forbidden", sentences(asked, words("github.use-single-iteration")));
  if (!waits) return asked;
  const found = await waitForReview(github, ref, asked);
  return { ...asked, review: found.status === "ready" ? found.review.verdict : found.status };
}

export interface OpenFinding extends Omit<Finding, "thread"> {
  isThread: boolean;
  isOutdated: boolean;
  /** Our answer to the same finding, when it was made before. */
  earlierDecline: PostedReply | null;
  comments: { id: string; author: string | null; body: string; url: string; createdAt: string }[];
}

/** Every unresolved thread, and the findings of review bodies that are unanswered or escalated. */
export function openFindings(pr: PullRequest, trust: string[] = []): OpenFinding[] {
  const isOpen = ({ thread, answer }: Finding): boolean =>
    thread ? !thread.isResolved : !answer || answer.kind === "escalate";
  const findings = allFindings(pr, trust);
  return findings.filter(isOpen).map(({ thread, ...finding }) => ({
    ...finding,
    isThread: thread !== null,
    isOutdated: thread?.isOutdated ?? false,
    earlierDecline: earlierDecline(findings, finding),
    comments: (thread?.comments ?? []).map(({ id, author, body, url, createdAt }) => {
      return { id, author: author?.login ?? null, body, url, createdAt };
    }),
  }));
}

interface ReplyRequest {
  id: string;
  kind: AnswerKind;
  text: string;
  /** The last comment that the writer has read. */
  after?: string;
  trust?: string[];
}

export async function replyByHand(
  workspace: Workspace,
  target: string,
  { after, trust = [], ...reply }: ReplyRequest,
): Promise<ReplyOutcome & { id: string; thread: ResolveOutcome | null }> {
  refuseAgents(workspace, "reply on a pull request");
  const { github, pr } = await lookUp(workspace, target);
  preflight(pr);
  const { id } = reply;
  const findIn = (now: PullRequest): Finding | undefined => allFindings(now, trust).find((one) => one.id === id);
  const finding = findIn(pr);
  if (!finding) throw new LongRunError("not-found", words("pr.no-finding", { url: pr.url, id, number: pr.ref.number }));
  if (!finding.thread) {
    if (rulesOut(finding.answer, reply.kind))
      return { id, status: "already-posted", url: finding.answer.url, thread: null };
    await answerBodyFindings(github, pr.ref, [reply]);
    const url = findIn(await readPullRequest(github, pr.ref))?.answer?.url ?? pr.url;
    return { id, status: "posted", url, thread: null };
  }
  const outcome = await replyToThread(github, { ...reply, lastCommentId: after ?? finding.lastCommentId }, trust);
  return { id, ...outcome, thread: "url" in outcome ? await resolveThread(github, id, { trust }) : null };
}

export async function cleanUp(
  workspace: Workspace,
  target: string | undefined,
  { dryRun, force }: { dryRun?: boolean; force?: boolean },
): Promise<Cleanup[]> {
  if (!dryRun) refuseAgents(workspace, "resolve threads");
  const { github, pr } = await lookUp(workspace, target);
  return cleanUpOutdated(github, pr, { dryRun, force, byHand: true });
}
