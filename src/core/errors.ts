import type { Words } from "./words/schema.js";

export const EXIT = { ok: 0, failed: 1, usage: 2, blocked: 3, paused: 4, unproven: 5 } as const;

export type ErrorCode =
  "bad-input" | "not-found" | "missing-prerequisite" | "busy" | "forbidden" | "damaged" | "too-new";

/** Something the user can put right. The message names the cause and then the fix; the command exits 2. */
export class LongRunError extends Error {
  override readonly name = "LongRunError";
  /** The message, in the form that can be shown in another language. */
  readonly words: Words;

  constructor(
    readonly code: ErrorCode,
    said: Words | string,
    options?: ErrorOptions,
  ) {
    const words = typeof said === "string" ? { message: said } : said;
    super(words.message, options);
    this.words = words;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** A full or unwritable disk, as Node or git reports it. */
export function isDiskTrouble(error: unknown): boolean {
  const byGit =
    /No space left|Read-only file system|quota exceeded|File too large|SIGXFSZ|: Permission denied$|insufficient permission/im;
  return [/ENOSPC|EDQUOT|EROFS|EACCES|EFBIG/, byGit].some((words) => words.test(messageOf(error)));
}
