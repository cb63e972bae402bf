/** At most `most` characters, with `…` where the rest was. It never splits a surrogate pair. */
export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function oneLine(text: string, most: number): string {
  const opening = text.slice(0, most * 20);
  return shorten(opening.replace(/\s+/g, " ").trim(), most);
}

export function withFullStop(text: string, stop = "."): string {
  return text.trimEnd().replace(/(?<![.?!。？！…])$/, stop);
}

/** `a, b, c and 4 more`. */
export function someOf(names: string[], most = 3): string {
  const shown = names.slice(0, most).join(", ");
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

export function languageOf(text: string): "en" | "zh" {
  // An English mission may quote a Chinese name, and a Chinese one is full of English identifiers.
  const opening = text.slice(0, 4_000);
  const han = opening.match(/\p{Script=Han}/gu)?.length ?? 0;
  return han > (opening.match(/[a-z]+/gi)?.length ?? 0) / 2 ? "zh" : "en";
}
