import { stripVTControlCharacters } from "node:util";
import { oneLine } from "../core/text.js";

/* oxlint-disable no-control-regex */
/** Control characters but tab and line feed, and the marks that reorder or break a line unseen. */
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Safe for a terminal. Line breaks and tabs stay. */
export function plain(text: string): string {
  if (text.search(UNSAFE) < 0) return text;
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(UNSAFE, "");
}

/** Safe for a terminal, on one line of at most `most` characters. */
export function plainLine(text: string, most = 2_000): string {
  return oneLine(plain(text), most);
}
