import { ANSWER_KINDS, type AnswerKind } from "../../core/pull-request.js";
import { shorten } from "../../core/text.js";
import type { Comment } from "./wire.js";

/** What one of our comments answers: the id of a comment or of a body-only finding, and how. */
export type Answered = [id: string, kind: AnswerKind];

/** GitHub takes 65,536 characters; the rest is room for the marker. */
export const MAX_TEXT = 60_000;

/** The hidden first line by which our comments are told from those that the user writes under the same login. */
export function markerFor(answered: Answered[], trusting = false): string {
  return `<!-- longrun ${answered.map(([id, kind]) => `${kind}:${id}`).join(" ")}${trusting ? " trusting" : ""} -->`;
}

/** Our comment was written after reading what the people in its thread had said. */
export function wasTrusting({ body }: Comment): boolean {
  return /^<!-- longrun [^>]* trusting -->/.test(body);
}

/** Empty unless the comment is ours. Anyone can type a marker, so it counts only from our own login. */
export function answeredBy(comment: Comment): Answered[] {
  const entries = (comment.viewerDidAuthor && /^<!-- longrun (.+?) -->/.exec(comment.body)?.[1]) || "";
  return entries.split(" ").flatMap((entry): Answered[] => {
    const kind = ANSWER_KINDS.find((known) => entry.startsWith(`${known}:`));
    return kind ? [[entry.slice(kind.length + 1), kind]] : [];
  });
}

/** Text fit to post. A mention of Copilot would summon its coding agent, which commits. */
export function publishable(text: string, redact: (text: string) => string, maxLength: number = MAX_TEXT): string {
  const safe = redact(text)
    // gh may keep its token in a file, where `redact` does not look but an agent can.
    .replace(/\b(?:gh[pousr]|github_pat)_\w{20,}/g, "[token]")
    .replace(/(?:@|&#0*64;|&#x0*40;|&commat;)+(?=copilot)/gi, "")
    .trim();
  return shorten(safe, maxLength);
}
