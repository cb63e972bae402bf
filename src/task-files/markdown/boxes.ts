import { type Words, words } from "../../core/words/index.js";
import { cleanId, uniqueIds } from "../ids.js";
import type { Place } from "../plan.js";
import type { Item, Passage } from "./outline.js";
import { whyLater } from "./subjects.js";

export type BoxItem = Item & Required<Pick<Item, "box">>;

/** A box that is a task. */
export interface Leaf {
  id: string;
  hasOwnId: boolean;
  title: string;
  item: BoxItem;
  /** The boxes that it stands under, nearest first. */
  groups: Group[];
  whyOptional?: Words;
}

export interface Group {
  id?: string;
  item: BoxItem;
  leaves: Leaf[];
}

const LABEL =
  /^(\*\*|\[|)([A-Z]{1,10}-?|t(?=\d{3})|)(\d{1,9}(?:\.\d{1,9}){0,9}[a-z]?)([.:)：、]?)(\*\*|\]|)([.:：]?)(?:\s+(?:[-–—]\s+)?|(?<=[：、]))(?=\S)/;
const NAMED = / \{#([^\s{}]{1,64})\}$/;

/** The tasks among the items: a box with boxes under it is a group, and a box with no words is a blank. */
export function leavesOf(items: readonly Item[]): Leaf[] {
  const boxes = items.filter(hasBox).filter((item) => item.text !== "");
  const labels = labelsOf(boxes.map((item) => item.text));
  const groups = new Map<Item, Group>(boxes.map((item, index) => [item, { id: labels[index]?.id, item, leaves: [] }]));
  const above = (item: Item) => lineage(item.parent).flatMap((parent) => groups.get(parent) ?? []);
  const parents = new Set(boxes.flatMap((item) => above(item)[0]?.item ?? []));

  const found = boxes.map((item, index) => ({ item, label: labels[index] })).filter(({ item }) => !parents.has(item));
  const ids = uniqueIds(found.map(({ label }) => label?.id));
  return found.map(({ item, label }, index) => {
    const leaf: Leaf = {
      id: ids[index] as string,
      hasOwnId: label !== undefined,
      title: (label?.title ?? item.text).replace(/\s+/g, " "),
      item,
      groups: above(item),
      whyOptional: whyOptional(item),
    };
    for (const group of leaf.groups) group.leaves.push(leaf);
    return leaf;
  });
}

export function hasBox(passage: Passage | Item): passage is BoxItem {
  return "box" in passage && passage.box !== undefined;
}

export function boxPlace({ box: { start, end, isMissing } }: BoxItem): Place {
  const mark = (done: boolean) => (done ? "x" : " ");
  return { start, end, write: (done) => (isMissing ? `[${mark(done)}] ` : mark(done)) };
}

/** A heading or an item, then those that it stands under. */
export function lineage<T extends { parent?: T }>(node: T | undefined): T[] {
  const line: T[] = [];
  for (let each = node; each; each = each.parent) line.push(each);
  return line;
}

/** "UTF-8" and "1.5" may just be first words. They are ids when set off as such, or when others count along. */
function labelsOf(texts: string[]): ({ id: string; title: string } | undefined)[] {
  const matches = texts.map((text) => LABEL.exec(text));
  const numbersByPrefix = new Map<string, Set<string>>();
  for (const [, , prefix = "", number = "", stop] of matches.filter((match) => match !== null)) {
    if (!prefix && !stop && !number.includes(".")) continue;
    numbersByPrefix.set(prefix, (numbersByPrefix.get(prefix) ?? new Set<string>()).add(number));
  }
  return matches.map((match, index) => {
    const named = NAMED.exec(texts[index] ?? "");
    if (named) return { id: cleanId(named[1] ?? ""), title: named.input.slice(0, named.index).trim() };
    if (!match) return undefined;
    const [whole, opening = "", prefix = "", number = "", stop, closing, lateStop] = match;
    const rest = match.input.slice(whole.length);
    const isSetOff = Boolean(stop || closing || lateStop) || /^([Tt]\d|[A-Z]+-?0\d)/.test(prefix + number);
    const isDotted = !prefix && number.includes(".");
    const isInSeries = (prefix !== "" || isDotted) && (numbersByPrefix.get(prefix)?.size ?? 0) > 1;
    if (!isSetOff && !isInSeries && !(isDotted && /^\P{Ll}/u.test(rest))) return undefined;
    return { id: prefix + number, title: (closing ? "" : opening) + rest };
  });
}

function whyOptional(item: Item): Words | undefined {
  return lineage(item).some((each) => each.box?.starred)
    ? words("task-file.optional.star")
    : whyLater(lineage(item.heading));
}
