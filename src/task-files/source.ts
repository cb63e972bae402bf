import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { codeOf, LongRunError, messageOf } from "../core/errors.js";
import { type Words, words } from "../core/words/index.js";
import { readText } from "../system/text.js";

export const MAX_FILE_BYTES = 5 * 1024 * 1024;

/** A user's text, and the path of its file if it has one. */
export interface Source {
  name?: string;
  text: string;
}

export interface Span {
  start: number;
  end: number;
}

export function readSource(path: string): Source {
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isFIFO())
      throw new LongRunError("bad-input", words("task-file.not-a-file", { path }));
    if (stats.size > MAX_FILE_BYTES) throw tooLarge(path);
    const source = { name: path, text: readText(path) };
    // A pipe has no size until it has been read.
    if (source.text.length > MAX_FILE_BYTES) throw tooLarge(path);
    const garbled = source.text.indexOf("\uFFFD");
    if (garbled >= 0 && stats.isFile() && !isUtf8(readFileSync(path))) {
      throw problemAt(source, garbled, words("task-file.not-utf8"));
    }
    return source;
  } catch (cause) {
    if (cause instanceof LongRunError) throw cause;
    if (codeOf(cause) === "ENOENT") throw new LongRunError("not-found", words("task-file.no-such-path", { path }));
    throw new LongRunError("bad-input", words("task-file.unreadable", { path, cause: messageOf(cause) }), { cause });
  }
}

export function problemAt(source: Source, offset: number, problem: Words): LongRunError {
  const lineNumber = lineCounter(source.text)(offset);
  const said = source.name
    ? words("task-file.problem", { place: `${source.name}:${lineNumber}`, problem })
    : words("task-file.problem-at-line", { lineNumber, problem });
  return new LongRunError("bad-input", said);
}

/** Gives the line number of each offset, when asked in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let [counted, line] = [0, 1];
  return (offset) => {
    line += text.slice(counted, offset).split(/\r\n?|\n/).length - 1;
    counted = offset;
    return line;
  };
}

/** A user's words, short and without control characters, for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

function tooLarge(path: string): LongRunError {
  return new LongRunError("bad-input", words("task-file.too-large", { path }));
}
