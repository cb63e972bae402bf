import { type ErrorCode, LongRunError } from "../../core/errors.js";
import type { Words } from "../../core/words/index.js";

const CODES = {
  "gh-missing": "missing-prerequisite",
  "logged-out": "missing-prerequisite",
  /** The server's schema lacks a field that we asked for. */
  unsupported: "missing-prerequisite",
  "not-found": "not-found",
  forbidden: "forbidden",
  rejected: "bad-input",
  "not-open": "bad-input",
  "draft-review": "bad-input",
  "rate-limited": "busy",
  /** No whole answer came, so a write may or may not have happened. */
  unavailable: "busy",
} as const satisfies Record<string, ErrorCode>;

export type GitHubErrorKind = keyof typeof CODES;

export class GitHubError extends LongRunError {
  constructor(
    readonly kind: GitHubErrorKind,
    said: Words,
    /** The reply's headers, and the path to the field that it refused. */
    readonly reply?: { headers: Map<string, string>; path: unknown[] },
  ) {
    super(CODES[kind], said);
  }
}

export function isGitHubError(error: unknown, ...kinds: GitHubErrorKind[]): error is GitHubError {
  return error instanceof GitHubError && kinds.includes(error.kind);
}
