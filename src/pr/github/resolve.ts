import * as z from "zod";
import type { GitHub } from "./client.js";
import { isGitHubError } from "./errors.js";
import { answerTo, lastCommentId, ownsThread } from "./findings.js";
import { isCopilot, type PullRequest, readThread, type Thread } from "./snapshot.js";

type LeftOpen = "not-ours" | "unanswered" | "escalated" | "not-permitted";
export type ResolveOutcome = "resolved" | "already-resolved" | LeftOpen;

export interface Cleanup {
  id: string;
  path: string;
  outcome: ResolveOutcome | "would-resolve" | "failed";
  error?: string;
}

/** Resolves a thread if, read again now, it is ours and has our answer. `force` waives only the answer. */
export function resolveThread(
  github: GitHub,
  id: string,
  { trust = [], force = false }: { trust?: readonly string[]; force?: boolean } = {},
): Promise<ResolveOutcome> {
  const mutation = `mutation Resolve($id: ID!) {
    result: resolveReviewThread(input: { threadId: $id }) { thread { isResolved } } }`;
  const Resolved = z.object({ result: z.object({ thread: z.object({ isResolved: z.literal(true) }) }) });
  return github.untilCertain(async () => {
    const { thread } = await readThread(github, id);
    if (thread.isResolved) return "already-resolved";
    const reason = whyLeftOpen(thread, trust, force);
    if (reason) return reason;
    await github.write(mutation, { id }, Resolved);
    return "resolved";
  });
}

/** Resolves the outdated threads that Copilot opened and we answered. One that fails does not stop the rest. */
export async function cleanUpOutdated(
  github: GitHub,
  pr: PullRequest,
  { dryRun = false, force = false } = {},
): Promise<Cleanup[]> {
  const results: Cleanup[] = [];
  for (const thread of pr.threads) {
    if (thread.isResolved || !thread.isOutdated || !isCopilot(thread.comments[0]?.author ?? null)) continue;
    const { id, path } = thread;
    try {
      const known = whyLeftOpen(thread, [], force) ?? (dryRun ? "would-resolve" : undefined);
      results.push({ id, path, outcome: known ?? (await resolveThread(github, id, { force })) });
    } catch (error) {
      if (!isGitHubError(error, "forbidden", "rejected", "not-found", "unavailable")) throw error;
      results.push({ id, path, outcome: "failed", error: error.message });
    }
  }
  return results;
}

function whyLeftOpen(thread: Thread, trust: readonly string[], force: boolean): LeftOpen | undefined {
  const answer = answerTo(lastCommentId(thread), thread.comments);
  if (!ownsThread(thread, trust)) return "not-ours";
  if (answer?.kind === "escalate") return "escalated";
  if (!answer && !force) return "unanswered";
  return thread.viewerCanResolve ? undefined : "not-permitted";
}
