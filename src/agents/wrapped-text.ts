import { stripVTControlCharacters } from "node:util";

/**
 * A message on one line. A line may have been broken at a space or inside a word, so the break is dropped,
 * and `loose` makes every space of a pattern optional.
 */
export function unwrap(message: string): string {
  return stripVTControlCharacters(message)
    .replace(/\s+/g, (gap) => (gap.includes("\n") ? "" : " "))
    .replaceAll("’", "'");
}

export function loose(pattern: string, flags = ""): RegExp {
  return new RegExp(pattern.replaceAll(" ", " ?"), `i${flags}`);
}
