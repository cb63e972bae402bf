import type { AnswerKind } from "../../core/pull-request.js";
import { shortDigest } from "../../system/digest.js";
import { answeredBy, wasTrusting } from "./marker.js";
import { isCopilot, type PullRequest, type Thread } from "./snapshot.js";
import type { Author, Comment } from "./wire.js";

/** Something a reviewer raised: a thread, or a finding that exists only in the body of a Copilot review. */
export interface Finding {
  /** A thread's id, or `body-` and a hash. It never changes. */
  id: string;
  url: string;
  path: string | null;
  line: number | null;
  /** The opening comment. Untrusted, like everything in `thread`. */
  text: string;
  thread: Thread | null;
  /** The comment that a reply would answer; for a body-only finding, its review. */
  lastCommentId: string;
  /** Whether the loop may fix, decline and resolve it. The rest can only be escalated. */
  owned: boolean;
  /** Ours, unless someone has spoken since. */
  answer: PostedReply | null;
}

export interface PostedReply {
  kind: AnswerKind;
  url: string;
}

/** Every finding that the pull request ever had. `trust` holds the logins given with `--trust`. */
export function allFindings(pr: PullRequest, trust: readonly string[] = []): Finding[] {
  const inThreads = pr.threads.map((thread) => ({
    id: thread.id,
    url: thread.comments[0]?.url ?? pr.url,
    path: thread.path,
    line: thread.line,
    text: thread.comments[0]?.body ?? "",
    thread,
    lastCommentId: lastCommentId(thread),
    owned: ownsThread(thread, trust),
    answer: answerIn(thread, trust),
  }));
  const inBodies = pr.copilotReviews.flatMap((review) =>
    review.bodyFindings.map((finding, index) => {
      const id = `body-${shortDigest(`${review.id} ${index}`, 12)}`;
      const answer = answerTo(id, pr.comments);
      return { id, url: review.url, ...finding, thread: null, lastCommentId: review.id, owned: true, answer };
    }),
  );
  // Reviews repeat what was not answered, and one answer does for all.
  const newest = new Map(inBodies.map((finding) => [`${finding.path} ${finding.text}`, finding.lastCommentId]));
  const stands = ({ answer, path, text, lastCommentId: review }: Finding): boolean =>
    answer !== null || newest.get(`${path} ${text}`) === review;
  return [...inThreads, ...inBodies.filter(stands)];
}

/** What needs an answer from us, outdated threads included. An escalated thread returns when someone else speaks. */
export function awaitingAnswer(pr: PullRequest, trust: readonly string[] = []): Finding[] {
  return allFindings(pr, trust).filter(({ answer, thread }) => !answer && !thread?.isResolved);
}

/** What we have answered and is still open: escalated, reopened, or left by a resolve that failed. */
export function handOff(pr: PullRequest): Finding[] {
  return allFindings(pr).filter(({ answer, thread }) =>
    thread ? answer && !thread.isResolved : answer?.kind === "escalate",
  );
}

/** The addresses of the hand-off, of what has no answer, and of what people have written since `since`. */
export function leftForUser(pr: PullRequest, since: string): string[] {
  const isNew = (comment: Comment | undefined): boolean =>
    comment?.author?.__typename === "User" &&
    !comment.viewerDidAuthor &&
    Date.parse(comment.createdAt) >= Date.parse(since);
  const resolved = pr.threads.filter(({ isResolved }) => isResolved).map(({ comments }) => comments.at(-1));
  return [...handOff(pr), ...awaitingAnswer(pr), ...[...resolved, ...pr.comments].filter(isNew)].map((one) => one!.url);
}

/** The findings that we last answered with a fix in this commit. Each `lastCommentId` is the one of that answer. */
export function fixedIn(pr: PullRequest, commit: string): Finding[] {
  return allFindings(pr).flatMap((finding) => {
    const ours =
      finding.thread?.comments.findLast(isOurs) ?? pr.comments.find(({ url }) => url === finding.answer?.url);
    const [answered, kind] = (ours && answeredBy(ours).find(([id]) => finding.thread || id === finding.id)) ?? [];
    if (!answered || kind === "decline" || kind === "escalate" || !ours?.body.includes(commit)) return [];
    return { ...finding, lastCommentId: answered };
  });
}

/** Our answer to an earlier, declined finding that says nearly the same about the same code. */
export function earlierDecline(all: Finding[], finding: Omit<Finding, "thread">): PostedReply | null {
  const isRepeated = ({ id, path, text, answer }: Finding) =>
    id !== finding.id && answer?.kind === "decline" && path === finding.path && saysTheSame(text, finding.text);
  return all.find(isRepeated)?.answer ?? null;
}

/** True when nobody wrote in it but Copilot, us and trusted logins. The user's own unmarked comment is a human's. */
export function ownsThread(thread: Thread, trust: readonly string[]): boolean {
  return outsidersIn(thread, trust).length === 0;
}

export function outsidersIn({ comments }: Thread, trust: readonly string[]): string[] {
  const theirs = comments.filter((one) => !isOurs(one) && !isCopilot(one.author) && !isTrusted(one.author, trust));
  return [...new Set(theirs.map(({ author }) => author?.login ?? "ghost"))];
}

/** The last comment that is not ours. A reply names it, so one that slips in just before ours still awaits an answer. */
export function lastCommentId(thread: Thread): string {
  return thread.comments.findLast((comment) => !isOurs(comment))?.id ?? thread.id;
}

/** Our answer in a thread. One that only said "not trusted" no longer stands once its people are trusted. */
export function answerIn(
  thread: Thread,
  trust: readonly string[],
  id: string = lastCommentId(thread),
): PostedReply | null {
  const answer = answerTo(id, thread.comments);
  const wasRead = thread.comments.some((comment) => comment.url === answer?.url && wasTrusting(comment));
  return answer?.kind === "escalate" && restsOnTrust(thread, trust) && !wasRead ? null : answer;
}

export function restsOnTrust(thread: Thread, trust: readonly string[]): boolean {
  return ownsThread(thread, trust) && !ownsThread(thread, []);
}

/** Our latest answer to this comment, or body-only finding. */
function answerTo(id: string, comments: Comment[]): PostedReply | null {
  for (const comment of comments.toReversed()) {
    const kind = answeredBy(comment).find(([answered]) => answered === id)?.[1];
    if (kind) return { kind, url: comment.url };
  }
  return null;
}

/** A finding gets one reply, except that an escalation can be followed by what was decided. */
export function rulesOut(answer: PostedReply | null, kind: AnswerKind): answer is PostedReply {
  return answer !== null && (answer.kind !== "escalate" || kind === "escalate");
}

export function isOurs(comment: Comment): boolean {
  return answeredBy(comment).length > 0;
}

export function isTrusted(author: Author, trust: readonly string[]): boolean {
  const login = author?.login?.toLowerCase().replace(/\[bot\]$/, "");
  const names = author?.__typename === "Bot" ? [login, `${login}[bot]`] : [login];
  return trust.some((trusted) => names.includes(trusted.trim().replace(/^@/, "").toLowerCase()));
}

/** Four words in five agree, and all the code that is named: one name can make it another finding. */
function saysTheSame(a: string, b: string): boolean {
  const codeIn = (text: string) => String(text.match(/`[^`\n]+`/g)?.sort());
  const wordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return codeIn(a) === codeIn(b) && shared >= 0.8 * Math.max(first.size, second.size, 1);
}
