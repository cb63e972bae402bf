import { words } from "../../core/words/index.js";
import { addImpliedOrder } from "../order.js";
import type { FoundTask, Skipped } from "../plan.js";
import { lineage } from "./boxes.js";
import type { Heading } from "./outline.js";
import { isPhase } from "./subjects.js";

export interface PlacedTask extends FoundTask {
  heading?: Heading;
  /** The list items that it stands under, the outermost first. */
  groups: string[];
  /** Its own lines, when they are not its criteria. */
  lines?: string[];
}

const PARALLEL = /^(\[[^\]]{1,20}\]\s*){0,3}\[P\]|\[P\]$/i;
const ID = String.raw`(?:(?:tasks?|任务)\s*)?#?(?:[A-Z]{1,10}-?)?\d{1,9}(?:\.\d{1,9}){0,9}[a-z]?\b`;
const IDS = String.raw`(${ID}(?:(?:[\s,，、&+~–-]|and|through|to){1,6}${ID}){0,100})`;
const IN_TITLE = new RegExp(
  String.raw`(?:\bdepends on|\bblocked by|依赖于?|[(（](?:after|requires|needs))[:：]?\s*${IDS}`,
  "gi",
);
const ON_LINE = new RegExp(
  String.raw`^[*_]{0,2}(?:depends(?: on)?|dependencies|blocked by|依赖)[*_:：\s]{1,6}${IDS}`,
  "gi",
);

/** Gives each task its headings, and the order that the plan sets by "depends on", by phases and by `[P]`. */
export function linkTasks(tasks: PlacedTask[], skipped: Skipped[]): void {
  const ids = tasks.map(({ spec }) => spec.id);
  const positions = new Map(
    [...ids.map((id) => id.toLowerCase()), ...ids].map((id, index) => [id, index % ids.length]),
  );
  const positionOf = (id: string) => positions.get(id) ?? positions.get(id.toLowerCase());
  for (const { spec, start, heading, groups, lines } of tasks) {
    const headings = [
      ...lineage(heading)
        .map(({ text }) => text)
        .reverse(),
      ...groups,
    ].filter(Boolean);
    if (headings.length > 0) spec.headings = headings;
    const mentions = [
      ...spec.title.matchAll(IN_TITLE),
      ...(lines ?? spec.criteria).flatMap((line) => [...line.matchAll(ON_LINE)]),
    ];
    const mentioned = mentions.flatMap(rangesIn).flatMap(([first, last]) => {
      const [from, to] = [positionOf(first), positionOf(last)];
      if (from !== undefined && to !== undefined) return ids.slice(from, to + 1);
      const why = words("task-file.why.unknown-dependency", { id: from === undefined ? first : last });
      if (!spec.done) skipped.push({ text: spec.title, start, why });
      return [];
    });
    const written = spec.dependsOn.map((id) => ids[positionOf(id) ?? -1] ?? id);
    spec.dependsOn = [...new Set([...written, ...mentioned.filter((id) => id !== spec.id)])];
  }

  // Where some tasks are marked as parallel, the others are not.
  const marksParallel = tasks.some(({ spec }) => PARALLEL.test(spec.title));
  const stepOf = ({ spec, heading }: PlacedTask) => {
    if (!marksParallel) return lineage(heading).find(isPhase);
    return PARALLEL.test(spec.title) ? (heading ?? "top") : spec;
  };
  addImpliedOrder(tasks.map((task) => ({ spec: task.spec, step: stepOf(task) })));
}

/** "T002, T004-T006" is T002 to T002, and T004 to T006. "Depends on 3 libraries" names no task. */
function rangesIn(mention: RegExpExecArray): [string, string][] {
  const [whole, list = ""] = mention;
  if (/^\d+$/.test(list) && /^\s*\p{L}/u.test(mention.input.slice(mention.index + whole.length))) return [];
  const id = String.raw`(?:[A-Z]{1,10}-?)?\d+(?:\.\d+)*[a-z]?\b`;
  const range = new RegExp(String.raw`(${id})(?:\s*(?:[~–-]|through|to)\s*(${id}))?`, "gi");
  const bare = list.replace(/(tasks?\b(?!-)|任务)\s*#?/gi, "");
  return [...bare.matchAll(range)].map(([, first = "", last = first]) => [first, last]);
}
