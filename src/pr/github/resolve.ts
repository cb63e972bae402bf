import * as z from "zod";
import type { GitHub } from "./client.js";
import { isGitHubError } from "./errors.js";
import { answerIn, isOurs, ownsThread } from "./findings.js";
import { isCopilot, type PullRequest, readThread, type Thread } from "./snapshot.js";

type LeftOpen = "not-ours" | "unanswered" | "escalated" | "not-permitted";
export type ResolveOutcome = "resolved" | "already-resolved" | LeftOpen;

export interface Cleanup {
  id: string;
  path: string;
  outcome: ResolveOutcome | "would-resolve" | "failed";
  error?: string;
}

interface Leave {
  trust?: readonly string[];
  force?: boolean;
  /** The user's own comments count as ours, and as an answer. */
  byHand?: boolean;
}

/** Resolves a thread if, read again now, it is ours and has our answer. `force` waives only the answer. */
export function resolveThread(github: GitHub, id: string, leave: Leave = {}): Promise<ResolveOutcome> {
  const mutation = `mutation Resolve($id: ID!) {
    result: resolveReviewThread(input: { threadId: $id }) { thread { isResolved } } }`;
  const Resolved = z.object({ result: z.object({ thread: z.object({ isResolved: z.literal(true) }) }) });
  return github.untilCertain(async () => {
    const { thread } = await readThread(github, id);
    if (thread.isResolved) return "already-resolved";
    const reason = whyLeftOpen(thread, leave);
    if (reason) return reason;
    await github.write(mutation, { id }, Resolved);
    return "resolved";
  });
}

/** Opens a thread again, if we may. */
export function reopenThread(github: GitHub, id: string): Promise<void> {
  const mutation = `mutation Reopen($id: ID!) { unresolveReviewThread(input: { threadId: $id }) { thread { id } } }`;
  return github.untilCertain(async () => {
    if (!(await readThread(github, id)).thread.isResolved) return;
    await github.write(mutation, { id }, z.unknown()).catch((error) => {
      if (!isGitHubError(error, "forbidden", "rejected")) throw error;
    });
  });
}

/** Resolves the outdated threads that Copilot opened and we answered. One that fails does not stop the rest. */
export async function cleanUpOutdated(
  github: GitHub,
  pr: PullRequest,
  { dryRun = false, ...leave }: Leave & { dryRun?: boolean } = {},
): Promise<Cleanup[]> {
  const results: Cleanup[] = [];
  for (const thread of pr.threads) {
    if (thread.isResolved || !thread.isOutdated || !isCopilot(thread.comments[0]?.author ?? null)) continue;
    const { id, path } = thread;
    try {
      const known = whyLeftOpen(thread, leave) ?? (dryRun ? "would-resolve" : undefined);
      results.push({ id, path, outcome: known ?? (await resolveThread(github, id, leave)) });
    } catch (error) {
      if (!isGitHubError(error, "forbidden", "rejected", "not-found", "unavailable")) throw error;
      results.push({ id, path, outcome: "failed", error: error.message });
    }
  }
  return results;
}

function whyLeftOpen(thread: Thread, { trust = [], force, byHand }: Leave): LeftOpen | undefined {
  const own = thread.comments.filter((comment) => byHand && comment.viewerDidAuthor && !isOurs(comment));
  const trusted = [...trust, ...own.flatMap(({ author }) => author?.login ?? [])];
  const answer = answerIn(thread, trusted);
  const hasOwnAnswer = own.includes(thread.comments.findLast((comment) => !isOurs(comment))!);
  if (!ownsThread(thread, trusted)) return "not-ours";
  if (answer?.kind === "escalate") return "escalated";
  if (!answer && !hasOwnAnswer && !force) return "unanswered";
  return thread.viewerCanResolve ? undefined : "not-permitted";
}
