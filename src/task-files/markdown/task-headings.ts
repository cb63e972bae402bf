import type { Mark, Place } from "../plan.js";
import { type BoxItem, boxPlace, hasBox, lineage } from "./boxes.js";
import type { Heading, Item, Outline, Passage } from "./outline.js";
import { isAboutCriteria, isAboutTasks, whyLater } from "./subjects.js";

/** A heading that names a task, with all that stands under it. */
export interface TaskSection extends Mark {
  heading: Heading;
  headingMark: Place;
  passages: (Passage | Item)[];
  /** Boxes elsewhere that stand for this task, as in an overview. */
  listed: BoxItem[];
}

interface Label {
  kind: "task" | "step" | "phase" | "number";
  id: string;
  title: string;
}

const NUMBER = String.raw`(?:[A-Z]{1,3}-?)?\d{1,9}(?:\.\d{1,9}){0,9}[a-z]?(?![a-z\d])|(?<=\s)[A-Z](?=:)|[一二三四五六七八九十]{1,3}`;
const LABELS = Object.entries({
  task: String.raw`(?:task|iteration|任务)\s*#?(${NUMBER})|((?:US-|TASK-|T-|T(?=\d{3}))\d{1,9}[a-z]?)\b`,
  step: String.raw`(?:step|步骤)\s*(${NUMBER})`,
  phase: String.raw`(?:phase|阶段)\s*(${NUMBER})`,
  number: String.raw`(\d{1,3}(?:\.\d{1,3}){0,3})(?=[.)、]?\s|、)`,
}).map(([kind, label]) => ({
  kind: kind as Label["kind"],
  pattern: new RegExp(String.raw`^[^\p{L}\p{N}]{0,10}(?:${label})[\s*:：.)、–—-]*`, "iu"),
}));
const HEADING_BOX = /^\[([ xX])\]\s*/;
const SAYS_DONE =
  /\s?(✅\uFE0F?( ?(done|completed?))?|[✓✔]\uFE0F?|[([（](done|completed?|已完成)[)\]）]| [-–—] (done|completed?))$|^✅ ?/i;

export function taskSectionsOf(outline: Outline): TaskSection[] {
  const under = new Map<Heading, (Passage | Item)[]>(outline.headings.map((heading) => [heading, []]));
  for (const passage of [...outline.prose, ...outline.items].sort((a, b) => a.start - b.start)) {
    for (const heading of lineage(passage.heading)) under.get(heading)?.push(passage);
  }
  const labelled = outline.headings.flatMap((heading) => {
    const label = labelOf(heading.text);
    return label ? { ...label, heading, passages: under.get(heading) ?? [] } : [];
  });
  const found = chosenFrom(labelled, outline);

  const aboveOthers = new Set(found.flatMap(({ heading }) => lineage(heading.parent)));
  const sections = found.filter(({ heading }) => !aboveOthers.has(heading));
  const inside = new Set(sections.flatMap(({ passages }) => passages));
  const overview = new Map<string | undefined, BoxItem[]>();
  for (const box of outline.items.filter(hasBox).filter((item) => !inside.has(item) && item.children.length === 0)) {
    const label = labelOf(box.text);
    const key = label && label.kind + label.id;
    if (label?.kind !== "number") overview.set(key, overview.get(key) ?? [box]);
  }
  return sections.map((section) => {
    const listed = overview.get(section.kind + section.id) ?? [];
    overview.delete(section.kind + section.id);
    return withMarks(section, listed);
  });
}

export function labelOf(headingText: string): Label | undefined {
  const text = headingText.replace(HEADING_BOX, "").replace(SAYS_DONE, "").trim();
  for (const { kind, pattern } of LABELS) {
    const [whole, number, name] = pattern.exec(text) ?? [];
    if (!whole) continue;
    const rest = text.slice(whole.length);
    const title = text.startsWith("**") ? rest.replace(/\*\*$/, "") : rest;
    return { kind, id: number ?? name ?? "", title: (title || text).replace(/\s+/g, " ") };
  }
  return undefined;
}

type Candidate = Label & Pick<TaskSection, "heading" | "passages">;

/** "Task 1" names a task. "Step 1", "Phase 1" and "1." do so only in a plan that has nothing better. */
function chosenFrom(labelled: Candidate[], { items }: Outline): Candidate[] {
  const ofKind = (kind: Label["kind"]) => labelled.filter((each) => each.kind === kind);
  const lacksBox = (pattern: RegExp) => (each: Candidate) =>
    !each.passages.some((passage) => hasBox(passage) && pattern.test(passage.text));
  const tasks = ofKind("task").filter(lacksBox(/^\W{0,2}T\d{3}\b|\{#\S+\}$/i));
  if (tasks.length > 0) return tasks;

  const isWork = ({ heading }: Item) => !lineage(heading).some(isAboutCriteria) && !whyLater(lineage(heading));
  const isChecklist = items.filter(hasBox).some(isWork);
  const looksLikeTask = ({ kind, passages }: Candidate) =>
    passages.some(hasBox) &&
    (kind === "step" || passages.some(({ text }) => /^\W{0,2}(files?\W{0,2}:|step 1\b)/i.test(text)));
  const numbered = ofKind("number").filter(({ heading }) => heading.parent && isAboutTasks(heading.parent));
  for (const series of [ofKind("step"), numbered, isChecklist ? [] : ofKind("phase")]) {
    // Boxes with ids of their own are tasks.
    const free = series.filter(lacksBox(/^\W{0,2}(T\d{3}|\d+\.\d+)\b|\{#\S+\}$/i));
    if (isChecklist ? free.length === series.length && free.some(looksLikeTask) : free.length > 0) return free;
  }
  return [];
}

/** Progress goes into the boxes of a task. One that has none gets a check mark after its heading. */
function withMarks({ id, title, heading, passages }: Candidate, listed: BoxItem[]): TaskSection {
  const steps = passages.filter(hasBox).filter(({ box, text }) => text && !box.starred);
  const boxes = [...steps, ...listed];
  const headingBox = HEADING_BOX.exec(heading.text);
  const said = headingBox ? undefined : SAYS_DONE.exec(heading.text);
  const start = heading.textStart + (headingBox ? 1 : (said?.index ?? heading.text.length));
  const [end, doneText, openText] = headingBox
    ? [start + 1, "x", " "]
    : [start + (said?.[0].length ?? 0), said?.[0] ?? " ✅", ""];
  const headingMark: Place = { start, end, write: (done) => (done ? doneText : openText) };
  const isTicked = (some: BoxItem[]) => some.length > 0 && some.every(({ box }) => box.ticked);
  return {
    id,
    hasOwnId: true,
    title,
    done: Boolean(said || headingBox?.[1]?.trim()) || isTicked(steps) || isTicked(listed),
    places: [...(headingBox || said || boxes.length === 0 ? [headingMark] : []), ...boxes.map(boxPlace)],
    heading,
    headingMark,
    passages,
    listed,
  };
}
