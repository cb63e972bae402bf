import * as z from "zod";
import { LongRunError } from "../../core/errors.js";
import type { Language } from "../../core/options.js";
import type { AnswerKind } from "../../core/pull-request.js";
import { speaker, words } from "../../core/words/index.js";
import type { GitHub } from "./client.js";
import { GitHubError } from "./errors.js";
import { draftReviewError } from "./find.js";
import {
  allFindings,
  answerIn,
  type Finding,
  lastCommentId,
  type PostedReply,
  restsOnTrust,
  rulesOut,
} from "./findings.js";
import { MAX_TEXT, markerFor, publishable } from "./marker.js";
import { type PullRequestRef, readPullRequest, readThread } from "./snapshot.js";

export interface Reply {
  /** The finding's id. */
  id: string;
  kind: AnswerKind;
  text: string;
  /** It takes back our answer that the finding was fixed. */
  isCorrection?: boolean;
}

/** `changed`: someone spoke after the reply was drafted, so nothing was posted and the thread awaits triage again. */
export type ReplyOutcome = { status: "posted" | "already-posted"; url: string } | { status: "changed" | "resolved" };

/** Posts a reply to the comment `lastCommentId` exactly once, however often it is called or cut short. */
export function replyToThread(
  github: GitHub,
  reply: Reply & { lastCommentId: string },
  trust: readonly string[] = [],
): Promise<ReplyOutcome> {
  const mutation = `mutation Reply($id: ID!, $body: String!) {
    result: addPullRequestReviewThreadReply(input: { pullRequestReviewThreadId: $id, body: $body }) {
      comment { url state } } }`;
  const Posted = z.object({ result: z.object({ comment: z.object({ url: z.string(), state: z.string() }) }) });
  return github.untilCertain(async () => {
    const text = textOf(github, reply, MAX_TEXT);
    const { thread, pullRequestUrl, hasDraftReview } = await readThread(github, reply.id);
    const earlier = answerIn(thread, trust, reply.lastCommentId);
    if (isNeedless(reply, earlier)) return { status: "already-posted", url: earlier.url };
    if (thread.isResolved && !reply.isCorrection) return { status: "resolved" };
    if (lastCommentId(thread) !== reply.lastCommentId && !reply.isCorrection) return { status: "changed" };
    if (hasDraftReview) throw draftReviewError(pullRequestUrl);
    if (!thread.viewerCanReply)
      throw new GitHubError("forbidden", words("github.may-not-reply", { url: pullRequestUrl }));
    const body = `${markerFor([[reply.lastCommentId, reply.kind]], restsOnTrust(thread, trust))}\n\n${text}`;
    const { comment } = (await github.write(mutation, { id: reply.id, body }, Posted)).result;
    if (comment.state !== "SUBMITTED") throw draftReviewError(pullRequestUrl);
    return { status: "posted", url: comment.url };
  });
}

/**
 * Body-only findings have no thread, so they are answered together in a comment on the pull request, whose marker
 * lists them. Those that have their answer, or are gone, are left out.
 */
export async function answerBodyFindings(
  github: GitHub,
  ref: PullRequestRef,
  replies: Reply[],
  language: Language = "en",
): Promise<void> {
  const mutation = `mutation Comment($id: ID!, $body: String!) {
    result: addComment(input: { subjectId: $id, body: $body }) { subject { id } } }`;
  const Posted = z.object({ result: z.object({ subject: z.object({ id: z.string() }) }) });
  for (let start = 0; start < replies.length; start += ANSWERS_A_COMMENT) {
    await github.untilCertain(async () => {
      const pr = await readPullRequest(github, ref);
      const findings = allFindings(pr);
      const due = replies.slice(start, start + ANSWERS_A_COMMENT).flatMap((reply) => {
        const finding = findings.find(({ id, thread }) => id === reply.id && !thread);
        return finding && !isNeedless(reply, finding.answer) ? [{ reply, finding }] : [];
      });
      if (due.length === 0) return;
      const room = Math.floor(MAX_TEXT / due.length) - 2 * MAX_QUOTE;
      const parts = due.map(({ reply, finding }) => `${quote(github, finding)}\n\n${textOf(github, reply, room)}`);
      const marker = markerFor(due.map(({ reply }) => [reply.id, reply.kind]));
      const body = [marker, speaker(language)("pr.reply.no-thread"), ...parts].join("\n\n");
      await github.write(mutation, { id: pr.id, body }, Posted);
    });
  }
}

const ANSWERS_A_COMMENT = 20;
const MAX_QUOTE = 300;

function isNeedless({ kind, isCorrection }: Reply, earlier: PostedReply | null): earlier is PostedReply {
  return isCorrection ? earlier?.kind === "escalate" : rulesOut(earlier, kind);
}

function quote(github: GitHub, { path, line, text, url }: Finding): string {
  const summary = `${path ? `\`${path}:${line}\` ` : ""}${text.split("\n")[0]}`.replaceAll("<", "&lt;");
  return `> ${publishable(summary, github.options.redact, MAX_QUOTE)} ([review](${url}))`;
}

function textOf(github: GitHub, reply: Reply, maxLength: number): string {
  const text = publishable(reply.text, github.options.redact, maxLength);
  if (text) return text;
  throw new LongRunError("bad-input", words("github.empty-reply", { id: reply.id }));
}
