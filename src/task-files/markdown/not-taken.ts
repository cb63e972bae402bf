import { type Words, words } from "../../core/words/index.js";
import type { Skipped } from "../plan.js";
import { hasBox, lineage } from "./boxes.js";
import type { PlacedTask } from "./dependencies.js";
import type { Heading, Item, Outline } from "./outline.js";
import { isAboutTasks, whyLater } from "./subjects.js";
import { labelOf } from "./task-headings.js";

const BOX_IN_PROSE = /^\|.*(\[ \]|[☐⬜])|^([☐⬜]|TODO[:：])/;
const BOX_OR_HEADING = /^([ \t>]*)(?:[-*+] \[ \] |(#{1,6} ))(.+)/gm;

/** What looks like work, and is neither a task nor under one of the `taken` headings. */
export function notTakenIn(text: string, outline: Outline, tasks: PlacedTask[], taken: Set<Heading>): Skipped[] {
  const isLoose = (heading?: Heading) => !lineage(heading).some((each) => taken.has(each));
  const isWanted = ({ heading }: { heading?: Heading }) => isLoose(heading) && !whyLater(lineage(heading));
  const because = (why: Words) => (each: Omit<Skipped, "why">) => ({ text: each.text, start: each.start, why });
  const noBox = [
    ...itemsWithoutBox(outline, taken.size > 0),
    ...outline.prose.filter((line) => BOX_IN_PROSE.test(line.text)),
  ];

  const withTasks = new Set([...tasks.map(({ heading }) => heading), ...taken].flatMap(lineage));
  const seriesOf = (heading: Heading) => `${heading.parent?.start} ${labelOf(heading.text)?.kind}`;
  const series = new Set([...withTasks].filter((heading) => /step|phase/.test(seriesOf(heading))).map(seriesOf));
  const isLeftOut = (heading: Heading) => labelOf(heading.text)?.kind === "task" || series.has(seriesOf(heading));
  const empty = outline.headings.filter(
    (heading) => !withTasks.has(heading) && isLeftOut(heading) && isWanted({ heading }),
  );

  return [
    ...noBox.filter(isWanted).map(because(words("task-file.why.no-box"))),
    ...empty.map(because(words("task-file.why.empty-heading"))),
    ...hiddenIn(text, outline, tasks, isLoose).map(because(words("task-file.why.hidden"))),
  ];
}

/** List items in a list that has boxes, or under a heading such as "To do". */
function itemsWithoutBox({ headings, items, prose }: Outline, isWrittenPlan: boolean): Item[] {
  const withBox = new Set(items.filter(hasBox).flatMap(lineage<Item>));
  const lists: Item[][] = [];
  let list: Item[] | undefined;
  for (const passage of [...prose, ...items.filter((item) => !item.parent)].sort((a, b) => a.start - b.start)) {
    if (!("children" in passage)) list = undefined;
    else if (list && list[0]?.heading === passage.heading) list.push(passage as Item);
    else lists.push((list = [passage as Item]));
  }
  const underTasks = new Set(isWrittenPlan ? [] : headings.filter(isAboutTasks));
  // After a paragraph, a list is more often part of what that paragraph says.
  for (const { heading } of prose) if (heading) underTasks.delete(heading);
  const isOfTasks = ([first]: Item[]) => first?.heading && underTasks.has(first.heading);
  const ofWork = lists.filter((each) => each.some(hasBox) || isOfTasks(each)).flat();
  const oddlyMarked = items.filter((item) => !item.parent && /^([☐⬜]|\[[^\dP\s]\] |TODO\b)/.test(item.text));
  return [...new Set([...ofWork, ...oddlyMarked])].filter((item) => item.text && !withBox.has(item));
}

/** Boxes and task headings in code or comments. One that was never closed would hide the rest of the plan. */
function hiddenIn(
  text: string,
  { items, headings }: Outline,
  tasks: PlacedTask[],
  isLoose: (heading?: Heading) => boolean,
) {
  const seen = new Set([...items, ...headings].map(({ start }) => start));
  const ids = new Set(tasks.map(({ spec }) => spec.id));
  let next = 0;
  return [...text.matchAll(BOX_OR_HEADING)].flatMap(({ 1: margin = "", 2: hashes, 3: rest = "", index }) => {
    const start = index + margin.length;
    while ((headings[next]?.start ?? Infinity) <= start) next += 1;
    const label = hashes ? labelOf(rest) : undefined;
    const isWork = hashes
      ? label?.kind === "task" && /\d/.test(label.id) && !ids.has(label.id)
      : isLoose(headings[next - 1]);
    return isWork && !seen.has(start) ? { text: rest.trim(), start } : [];
  });
}
