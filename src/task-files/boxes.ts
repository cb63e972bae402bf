import { cleanId, uniqueIds } from "./ids.js";
import type { Heading, Item } from "./outline.js";
import { quote } from "./source.js";

type BoxItem = Item & Required<Pick<Item, "box">>;

/** A box that is a task. */
export interface Leaf {
  id: string;
  hasOwnId: boolean;
  title: string;
  item: BoxItem;
  /** The boxes that it stands under, nearest first. */
  groups: Group[];
  optionalBecause?: string;
}

export interface Group {
  id?: string;
  item: BoxItem;
  leaves: Leaf[];
}

const LABEL =
  /^(\*\*|\[|)([A-Z]{1,10}-?|)(\d{1,9}(?:\.\d{1,9}){0,9}[a-z]?)([.:)：、]?)(\*\*|\]|)([.:：]?)(?:\s+(?:[-–—]\s+)?|(?<=[：、]))(?=\S)/;
const NAMED = / \{#([^\s{}]{1,64})\}$/;
const LATER = "backlog|later|optional|deferred|future|icebox|someday|follow[ -]?ups?|后续|可选|暂缓|以后|待办池";
const FILLER =
  "for|the|maybe|possible|product|and|or|to|do|work|tasks?|items?|ideas?|extras?|enhancements?|improvements?|features?|" +
  "steps?|plans?|goals?|phases?|releases?|versions?|considerations?|polish|工作|任务|计划|规划|事项|优化|改进|功能|扩展|迭代|待办|再做|再说|项|的";
const LATER_WORD = new RegExp(LATER);
const ONLY_LATER_WORDS = new RegExp(`^(?:${LATER}|${FILLER}|[^\\p{L}])+$`, "u");

/** The tasks among the items: a box with boxes under it is a group, and a box with no words is a blank. */
export function leavesOf(items: readonly Item[]): Leaf[] {
  const boxes = items.filter((item): item is BoxItem => item.box !== undefined && item.text !== "");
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
      optionalBecause: whyOptional(item),
    };
    for (const group of leaf.groups) group.leaves.push(leaf);
    return leaf;
  });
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
    const isSetOff = Boolean(stop || closing || lateStop) || /^(T\d|[A-Z]+-?0\d)/.test(prefix + number);
    const isDotted = !prefix && number.includes(".");
    const isInSeries = (prefix !== "" || isDotted) && (numbersByPrefix.get(prefix)?.size ?? 0) > 1;
    if (!isSetOff && !isInSeries && !(isDotted && /^\P{Ll}/u.test(rest))) return undefined;
    return { id: prefix + number, title: (closing ? "" : opening) + rest };
  });
}

function whyOptional(item: Item): string | undefined {
  if (lineage(item).some((each) => each.box?.starred)) return "its box is marked with *";
  const heading = lineage<Heading>(item.heading).find(({ text }) => isAboutLaterWork(text));
  return heading && `it is under the heading ${quote(heading.text)}`;
}

/** True of "Future work" and "Phase 4 (optional)", but not of "Phase 2: optional parameters". */
function isAboutLaterWork(heading: string): boolean {
  return heading
    .slice(0, 200)
    .toLowerCase()
    .split(/[:：(（)）[\]【】,，、/|–—]| - /)
    .some((part) => LATER_WORD.test(part) && ONLY_LATER_WORDS.test(part));
}
