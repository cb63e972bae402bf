import type { Span } from "./source.js";

export interface Heading {
  text: string;
  level: number;
  start: number;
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
  /** The span is what stands between the brackets. */
  box?: Span & { ticked: boolean; starred: boolean };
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
  let fence: { marks: string; indent: number; lines: string[]; owner: Passage } | undefined;
  let inComment = false;

  const addHeading = (text: string, level: number, start: number) => {
    let parent = outline.headings.at(-1);
    while (parent && parent.level >= level) parent = parent.parent;
    outline.headings.push({ text, level, start, parent });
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
  };

  for (const { 1: line = "", index } of markdown.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const margin = /^[\s>]*/.exec(line)?.[0] ?? "";
    const indent = widthOf(margin);
    const start = index + margin.length;
    const content = line.slice(margin.length).trimEnd();
    const before = previous;
    previous = "other";

    if (fence) {
      if (content.startsWith(fence.marks) && /^(`+|~+)$/.test(content)) {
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
    const box = BOX.exec(content.slice(marker.length));
    const last = outline.items.at(-1);
    if (marks) {
      close(indent);
      fence = { marks, indent: margin.length, lines: [], owner: open.at(-1) ?? addProse("", start) };
    } else if (hashes) addHeading(content.slice(hashes.length).trim(), hashes.length, start);
    else if (before === "prose" && /^(={2,}|-{2,})$/.test(content)) {
      addHeading(outline.prose.pop()?.text ?? "", content.startsWith("=") ? 1 : 2, start);
    } else if (/^[-*_]{3,}$/.test(content.replaceAll(" ", ""))) open.length = 0;
    else if (box) {
      const [whole, inside = "", star] = box;
      const text = content.slice(marker.length + whole.length).trim();
      const from = start + marker.length + 1;
      const state = { ticked: /[xX✓✔√]/.test(inside), starred: Boolean(star) };
      close(indent, text);
      addItem({ text, start, indent, box: { start: from, end: from + inside.length, ...state } }, marker);
    } else if (!marker && last && before === "item" && indent >= last.textIndent && !DIRECTIVE.test(content)) {
      last.text += ` ${content}`;
      previous = "item";
    } else {
      close(indent);
      if (marker || open.length > 0) addItem({ text: content.slice(marker.length), start, indent }, marker);
      else {
        addProse(content, start);
        previous = "prose";
        afterProse = true;
      }
    }
  }
  return outline;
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
