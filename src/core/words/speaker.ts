import type { Words } from "./schema.js";

/** What a line of the catalogue may use besides its own fields. */
export interface Speaker {
  /** Other words that stand inside this line, in the reader's language. */
  text: (words: Words | string) => string;
  /** A `longrun` command about the run, quoted so that it works as printed. */
  command(...args: string[]): string;
  /** `a, b, c and 4 more`. */
  list(names: string[], most?: number): string;
}

/** A part of the catalogue. A line with no fields takes `void`. */
export type Lines = Record<string, (fields: never, say: Speaker) => string>;

/** The same lines in another language: one that is missing does not compile. */
export type Translation<English extends Lines> = {
  [Id in keyof English]: (fields: Parameters<English[Id]>[0], say: Speaker) => string;
};

/** `1 task`, `2 tasks`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** One word of a shell command. */
export function quoted(word: string): string {
  if (/^[\w\u4e00-\u9fff@%+=:,./-]+$/.test(word)) return word;
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}
