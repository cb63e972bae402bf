import type { Span } from "../source.js";

/** The span takes in all that stands under the heading. */
export interface Heading extends Span {
  text: string;
  level: number;
  textStart: number;
  bodyStart: number;
  parent?: Heading;
}

/** A line of text, or a fenced block, outside any list. */
export interface Passage {
  text: string;
  start: number;
  /** The fenced blocks directly inside it. */
  code: string[];
  heading?: Heading;
}

/** A list item, or a paragraph inside one. */
export interface Item extends Passage {
  indent: number;
  /** The least indent of a line that continues the text. */
  textIndent: number;
  /** The span is what stands between the brackets or, for a box that `isMissing`, where the box would go. */
  box?: Span & { ticked: boolean; starred: boolean; isMissing?: boolean };
  children: Item[];
  parent?: Item;
}

export interface Outline {
  headings: Heading[];
  /** In file order, at every depth. Text outside any list is in `prose`. */
  items: Item[];
  prose: Passage[];
}

const MARKER = /^(?:[-*+•–]|\d{1,9}[.)、])(?:\s+|$|(?=\[))/;
const BOX = /^\[(\s{0,3}[xX✓✔√×~/>!?-]?\s{0,3})\](?![(:])(\\?\*(?=\s))?/;
const STATUS_BOX =
  /^\[(\s?(?:[o*+=.✅☑⏳🚧]\uFE0F?|wip|to[ -]?do|doing|in[ _-]progress|started|pending|blocked|done|completed?|进行中|已?完成)\s?)\](?=\s)(\*(?=\s))?/iu;
const TICKED = /[xX✓✔√✅☑]|done|complete|完成/iu;
/** A mark that LongRun does not know, or a tag. */
const BRACKETS = /^\[(?!\d+\])[^[\]]{1,20}\]\s+\S/;
const FENCE = /^(`{3,}(?!.*`)|~{3,})/s;
const NUMBER = /^\**(\d+(?:\.\d+)*)/;
const MAX_DEPTH = 50;

/** A sub-item that says something to LongRun, such as "check:", in bold or not. */
export const DIRECTIVE =
  /^[*_]{0,2}(checks?|may[ _-]?edit|depends(?:[ _-]?on)?|images?|检查|可修改|依赖|图片)[*_]{0,2}\s?[:：](?:[*_]{1,2}(?=\s|$))?\s*/i;

/**
 * The headings and lists of a Markdown text, in one pass over its lines. A CommonMark parser takes quadratic time on
 * a long list, and is stricter about indentation and boxes than the people who type them.
 */
export function outlineOf(markdown: string): Outline {
  const outline: Outline = { headings: [], items: [], prose: [] };
  const open: Item[] = [];
  let previous = "blank" as "blank" | "item" | "prose" | "other";
  let afterProse = false;
  let fence: { marks: string; indent: number; lines: string[]; owner: Passage; inner?: number } | undefined;
  let inComment = false;
  const bracketed = new Map<Item, number>();

  const addHeading = (heading: Omit<Heading, "end" | "parent">) => {
    let parent = outline.headings.at(-1);
    for (; parent && parent.level >= heading.level; parent = parent.parent) parent.end = heading.start;
    outline.headings.push({ ...heading, end: markdown.length, parent });
    open.length = 0;
    afterProse = false;
  };
  const close = (indent: number, text = "") => {
    for (let last = open.at(-1); last && last.indent >= indent; last = open.at(-1)) {
      if (last.indent === indent && isNumberedUnder(text, last)) break;
      open.pop();
    }
  };
  const addProse = (text: string, start: number) => {
    const passage: Passage = { text, start, code: [], heading: outline.headings.at(-1) };
    outline.prose.push(passage);
    return passage;
  };
  const addItem = (fields: Pick<Item, "text" | "start" | "indent" | "box">, marker: string) => {
    const place = { parent: open.at(-1), heading: outline.headings.at(-1) };
    const textIndent = fields.indent + (marker || fields.box ? 1 : 0);
    const item: Item = { ...fields, ...place, textIndent, code: [], children: [] };
    item.parent?.children.push(item);
    outline.items.push(item);
    if (open.length < MAX_DEPTH) open.push(item);
    previous = "item";
    afterProse = false;
    return item;
  };

  const bodyStart = frontMatterOf(markdown)?.end ?? 0;
  for (const { 1: line = "", index } of markdown.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (index < bodyStart) continue;
    const margin = /^[\s>]*/.exec(line)?.[0] ?? "";
    const indent = widthOf(margin);
    const start = index + margin.length;
    const content = line.slice(margin.length).trimEnd();
    const before = previous;
    previous = "other";

    if (fence) {
      const isFence = content.startsWith(fence.marks);
      const closes = isFence && /^(`+|~+)$/.test(content);
      // People nest blocks in a block of Markdown without making the outer fence longer.
      if (fence.inner !== undefined && (closes || (isFence && /^(`+|~+)\w+$/.test(content))))
        fence.inner += closes ? -1 : 1;
      if (closes && (fence.inner ?? -1) < 0) {
        fence.owner.code.push(fence.lines.join("\n"));
        fence = undefined;
      } else fence.lines.push(line.slice(Math.min(fence.indent, line.length - line.trimStart().length)));
      continue;
    }
    if (inComment || content.startsWith("<!--")) {
      inComment = !content.includes("-->");
      continue;
    }
    const isIndentedCode = afterProse && before === "blank" && indent >= 4;
    if (!content || isIndentedCode) {
      previous = "blank";
      continue;
    }

    const marks = FENCE.exec(content)?.[1];
    const hashes = /^#{1,6}(?=\s|$|\p{Script=Han})/u.exec(content)?.[0];
    const marker = MARKER.exec(content)?.[0] ?? "";
    const box =
      BOX.exec(content.slice(marker.length)) ?? (marker ? STATUS_BOX.exec(content.slice(marker.length)) : null);
    const lineEnd = index + line.length;
    const last = outline.items.at(-1);
    if (marks) {
      close(indent);
      fence = { marks, indent: margin.length, lines: [], owner: open.at(-1) ?? addProse("", start) };
      if (/^\W+(md|markdown)$/i.test(content)) fence.inner = 0;
    } else if (hashes) {
      const text = content.slice(hashes.length).trim();
      addHeading({
        text,
        level: hashes.length,
        start,
        textStart: start + content.length - text.length,
        bodyStart: lineEnd,
      });
    } else if (before === "prose" && /^(={2,}|-{2,})$/.test(content)) {
      const { text = "", start: from = start } = outline.prose.pop() ?? {};
      addHeading({ text, level: content.startsWith("=") ? 1 : 2, start: from, textStart: from, bodyStart: lineEnd });
    } else if (/^[-*_]{3,}$/.test(content.replaceAll(" ", ""))) open.length = 0;
    else if (box) {
      const [whole, inside = "", star] = box;
      const text = content.slice(marker.length + whole.length).trim();
      const from = start + marker.length + 1;
      const state = { ticked: TICKED.test(inside), starred: Boolean(star) };
      close(indent, text);
      addItem({ text, start, indent, box: { start: from, end: from + inside.length, ...state } }, marker);
    } else if (!marker && last && before === "item" && indent >= last.textIndent && !DIRECTIVE.test(content)) {
      last.text += ` ${content}`;
      previous = "item";
    } else {
      close(indent);
      if (marker || open.length > 0) {
        const item = addItem({ text: content.slice(marker.length), start, indent }, marker);
        if (marker && BRACKETS.test(item.text)) bracketed.set(item, start + marker.length);
      } else {
        addProse(content, start);
        previous = "prose";
        afterProse = true;
      }
    }
  }
  boxAmongBoxes(bracketed, outline.items);
  return outline;
}

/** The YAML between two `---` lines at the top: `inner` is where it ends, and `end` is after the second line. */
export function frontMatterOf(markdown: string): { inner: number; end: number } | undefined {
  const [whole, head] = /^(\s*---[ \t]*[\r\n]\s*[\w-]+ ?:[^]*?[\r\n])---[ \t]*(?![^\r\n])/.exec(markdown) ?? [];
  return whole && head && !/^\s*[-*] \[.\]/m.test(head) ? { inner: head.length, end: whole.length } : undefined;
}

/** `- [later] Add search` among boxes is an open task. Its brackets may be a tag, so they stay, and a box is added. */
function boxAmongBoxes(bracketed: Map<Item, number>, items: Item[]): void {
  const listOf = (item: Item) => item.parent ?? item.heading;
  const withBoxes = new Set(items.filter((item) => item.box).map(listOf));
  for (const [item, start] of bracketed) {
    if (withBoxes.has(listOf(item))) item.box = { start, end: start, ticked: false, starred: false, isMissing: true };
  }
}

/** Kiro writes 2.1 under 2 without indenting it. */
function isNumberedUnder(text: string, parent: Item): boolean {
  const number = parent.box && NUMBER.exec(parent.text)?.[1];
  return Boolean(number && NUMBER.exec(text)?.[1]?.startsWith(`${number}.`));
}

function widthOf(margin: string): number {
  let width = 0;
  for (const character of margin) width += character === "\t" ? 4 - (width % 4) : 1;
  return width;
}
