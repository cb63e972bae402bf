// The parts of a Markdown plan that are passed on as they were written.
import type { Span } from "../source.js";
import { hasBox, type Leaf, lineage } from "./boxes.js";
import type { Heading, Item, Outline, Passage } from "./outline.js";

/** With plain line ends, and without the blank lines and rules around it. */
export function textBetween(text: string, { start, end }: Span): string {
  const lines = text
    .slice(start, end)
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
  const hasWords = (line: string) => !/^[\s*_-]*$/.test(line);
  return lines.slice(lines.findIndex(hasWords), lines.findLastIndex(hasWords) + 1).join("\n");
}

/** How far each task's or group's box reaches, and the paragraphs in that span which are not indented under it. */
export function spansOfBoxes(outline: Outline, leaves: Leaf[], length: number): Map<Item, Span & { prose?: Span }> {
  const boxes = new Set<unknown>(leaves.flatMap(({ item }) => lineage<Item>(item)));
  const prose = new Set<unknown>(outline.prose);
  const items = outline.items.filter((item) => !item.parent || boxes.has(item));
  const parts = [...outline.headings, ...outline.prose, ...items].sort((a, b) => a.start - b.start);
  const spans = new Map<Item, Span & { prose?: Span }>();
  for (const [index, part] of parts.entries()) {
    if (!boxes.has(part)) continue;
    let after = index + 1;
    while (prose.has(parts[after])) after += 1;
    // A last line such as "**Backend**" or "Then:" opens the next list.
    if (after > index + 1 && /^\*\*[^*]+\*\*$|[:：]$/.test(parts[after - 1]?.text ?? "")) after -= 1;
    const end = parts[after]?.start ?? length;
    const from = parts[index + 1]?.start ?? end;
    spans.set(part as Item, { start: part.start, end, ...(from < end && { prose: { start: from, end } }) });
  }
  return spans;
}

/** One for each list item and each paragraph. */
export function criteriaUnder(
  heading: Heading,
  { items, prose }: Outline,
): { text: string; start: number; isOpenBox: boolean }[] {
  const whole = (passage: Passage | Item): string[] => [
    passage.text,
    ...passage.code,
    ...("children" in passage ? passage.children.flatMap(whole) : []),
  ];
  return [...prose, ...items.filter((item) => !item.parent)]
    .filter(({ start }) => start > heading.start && start < heading.end)
    .sort((a, b) => a.start - b.start)
    .map((passage) => ({
      text: whole(passage).filter(Boolean).join("\n"),
      start: passage.start,
      isOpenBox: hasBox(passage) && !passage.box.ticked,
    }))
    .filter(({ text }) => text);
}

/** The text outside the `taken` spans, without comments and without the headings that are left with nothing. */
export function backgroundOf(text: string, { headings, prose, items }: Outline, taken: Span[]): string {
  const parts = [...headings, ...prose, ...items.filter((item) => !item.parent)].sort((a, b) => a.start - b.start);
  const spans = taken.toSorted((a, b) => b.start - a.start);
  const kept = parts.filter(({ start }) => {
    while ((spans.at(-1)?.end ?? Infinity) <= start) spans.pop();
    return start < (spans.at(-1)?.start ?? Infinity);
  });
  const passages = kept.filter((part): part is Passage => "code" in part && !hasBox(part));
  const shown = new Set([...passages, ...passages.flatMap(({ heading }) => lineage(heading))]);
  const pieces = parts.map((part, index) => (shown.has(part) ? text.slice(part.start, parts[index + 1]?.start) : ""));
  const joined = pieces.join("").replace(/^<!--[^]*?(-->|$(?![^]))/gm, "");
  return textBetween(joined, { start: 0, end: joined.length }).replace(/\n{3,}/g, "\n\n");
}
