import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { codeOf, LongRunError, messageOf } from "../core/errors.js";
import { readText } from "../system/text.js";

export const MAX_FILE_BYTES = 5 * 1024 * 1024;

/** A user's text, and what to call it in a message. */
export interface Source {
  name: string;
  text: string;
}

export interface Span {
  start: number;
  end: number;
}

export function readSource(path: string): Source {
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isFIFO()) throw new LongRunError("bad-input", `${path} is not a file. Name a file.`);
    if (stats.size > MAX_FILE_BYTES) throw tooLarge(path);
    const source = { name: path, text: readText(path) };
    // A pipe has no size until it has been read.
    if (source.text.length > MAX_FILE_BYTES) throw tooLarge(path);
    const garbled = source.text.indexOf("\uFFFD");
    if (garbled >= 0 && stats.isFile() && !isUtf8(readFileSync(path))) {
      throw problemAt(source, garbled, "This is not UTF-8 text. Save the file as UTF-8.");
    }
    return source;
  } catch (cause) {
    if (cause instanceof LongRunError) throw cause;
    if (codeOf(cause) === "ENOENT") throw new LongRunError("not-found", `${path} does not exist. Check the path.`);
    const message = `${path} cannot be read (${messageOf(cause)}). Check the path and its permissions.`;
    throw new LongRunError("bad-input", message, { cause });
  }
}

export function problemAt(source: Source, offset: number, message: string): LongRunError {
  const line = source.text.slice(0, offset).split(/\r\n?|\n/).length;
  return new LongRunError("bad-input", `${source.name}:${line}: ${message}`);
}

/** A user's words, short and without control characters, for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

function tooLarge(path: string): LongRunError {
  return new LongRunError("bad-input", `${path} is larger than the limit of 5 MB. Split it into smaller files.`);
}
