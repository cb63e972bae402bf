import { LongRunError } from "../core/errors.js";
import { type LineId, words } from "../core/words/index.js";

/** LongRun's part of one file. Both functions work on text, where "" is no file, and throw if they cannot read it. */
export interface Entry {
  path: string;
  /** The text with LongRun's part, up to date. */
  put(text: string): string;
  /** The text without it; "" if nothing else is left. */
  take: (text: string) => string;
}

/** The line by which LongRun knows a file for its own. */
export const OWN_MARK = "Written by `longrun install`, which replaces it; `longrun uninstall` removes it.";

/** A file that is all LongRun's. Its content must hold `OWN_MARK`. */
export function ownFile(path: string, content: string): Entry {
  const isOurs = (text: string): boolean => text.includes("Written by `longrun install`");
  return {
    path,
    put(text) {
      if (text !== "" && !isOurs(text)) throw unusable("install.foreign-file");
      return content;
    },
    take: (text) => (isOurs(text) ? "" : text),
  };
}

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** An MCP entry called `longrun` is LongRun's if it starts `… mcp`, wherever it says that the program is. */
export function isOurServer(value: unknown): boolean {
  const args = (value as { args?: unknown } | null)?.args;
  return Array.isArray(args) && args.at(-1) === "mcp";
}

/** Why a file has to be left as it is. */
export function unusable<Id extends LineId>(...line: Parameters<typeof words<Id>>): LongRunError {
  return new LongRunError("bad-input", words(...line));
}
