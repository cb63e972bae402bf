import { words } from "../../core/words/index.js";
import { uniqueIds } from "../ids.js";
import { boxTasks } from "../markdown/box-tasks.js";
import { boxPlace, hasBox, type Leaf, leavesOf, lineage } from "../markdown/boxes.js";
import { linkTasks, type PlacedTask } from "../markdown/dependencies.js";
import { notTakenIn } from "../markdown/not-taken.js";
import { type Heading, type Item, type Outline, outlineOf } from "../markdown/outline.js";
import { sectionTask } from "../markdown/section-task.js";
import { isAboutCriteria, isAboutReview } from "../markdown/subjects.js";
import { type TaskSection, taskSectionsOf } from "../markdown/task-headings.js";
import { backgroundOf, criteriaUnder, spansOfBoxes, textBetween } from "../markdown/text.js";
import { editsFor, type Mark, type PlanFile, type Skipped } from "../plan.js";
import { countProblem } from "../schema.js";
import { problemAt, type Source } from "../source.js";

/** Each heading that names a task is one, and so is each box that stands elsewhere. */
interface Layout {
  outline: Outline;
  sections: TaskSection[];
  leaves: Leaf[];
  criteriaHeadings: Heading[];
}

/** Checklists (plain, Kiro, OpenSpec, spec-kit, Ralph) and written plans (Superpowers, ralphex), or a mix of them. */
export function markdownPlan(source: Source): PlanFile {
  const layout = layoutOf(outlineOf(source.text));
  const { outline, sections, leaves } = layout;
  const leafMark = ({ item, ...leaf }: Leaf): Mark => ({ ...leaf, done: item.box.ticked, places: [boxPlace(item)] });
  const places = () => [
    ...outline.items.filter(hasBox).map(boxPlace),
    ...sections.map((section) => section.headingMark),
  ];
  return {
    read: () => read(source, layout),
    marks: () => [...sections, ...leaves.map(leafMark)],
    blanks: () => editsFor(places(), false),
  };
}

function layoutOf(outline: Outline): Layout {
  const sections = taskSectionsOf(outline);
  const taskHeadings = new Set(sections.map(({ heading }) => heading));
  const isIn = (headings: Set<Heading>, heading?: Heading) => lineage(heading).some((each) => headings.has(each));
  const listed = new Set<unknown>(sections.flatMap((section) => section.listed));
  const items = outline.items.filter((item) => !listed.has(item) && !isIn(taskHeadings, item.heading));

  const aboveTasks = new Set(sections.flatMap(({ heading }) => lineage(heading)));
  const criteria = new Set<Heading>();
  const holdsCriteria = (heading: Heading) =>
    isAboutCriteria(heading) || (sections.length > 0 && isAboutReview(heading));
  for (const heading of outline.headings.filter(holdsCriteria)) {
    if (!aboveTasks.has(heading) && !isIn(taskHeadings, heading) && !isIn(criteria, heading)) criteria.add(heading);
  }
  let leaves = leavesOf(items.filter((item) => !isIn(criteria, item.heading)));
  // Where there is nothing else to do, the criteria are the work.
  if (sections.length === 0 && leaves.every((leaf) => leaf.whyOptional)) {
    leaves = leavesOf(items);
    criteria.clear();
  }
  const tasks = [...sections, ...leaves];
  uniqueIds(tasks.map(({ id }) => id)).forEach((id, index) => Object.assign(tasks[index] ?? {}, { id }));
  return { outline, sections, leaves, criteriaHeadings: [...criteria] };
}

function read(source: Source, { outline, sections, leaves, criteriaHeadings }: Layout): ReturnType<PlanFile["read"]> {
  const skipped: Skipped[] = [];
  const boxSpans = spansOfBoxes(outline, leaves, source.text.length);
  const fromBoxes = boxTasks(source, leaves).map((task, index): PlacedTask => {
    const { item } = leaves[index] as Leaf;
    const line = lineage<Item>(item).reverse();
    const proseAfter = line.flatMap((each) => boxSpans.get(each)?.prose ?? []);
    const details = proseAfter.map((span) => textBetween(source.text, span)).join("\n\n");
    const groups = line.slice(0, -1).map(({ text }) => text);
    return { ...task, spec: { ...task.spec, ...(details && { details }) }, heading: item.heading, groups };
  });
  const fromSections = sections.map((section) => sectionTask(source, section, skipped));
  const tasks = [...fromSections, ...fromBoxes].sort((a, b) => a.start - b.start);
  const problem = tasks.length === 0 ? words("task-file.no-tasks-in-markdown") : countProblem(tasks.length);
  if (problem) throw problemAt(source, tasks.at(-1)?.start ?? 0, problem);
  linkTasks(tasks, skipped);

  const criteria: string[] = [];
  for (const heading of criteriaHeadings) {
    // The criteria of one phase or story can hold only once its last task is done.
    const required = tasks.filter(({ spec }) => !spec.optional);
    const part = required.filter((task) => heading.parent && lineage(task.heading).includes(heading.parent));
    const last = part.findLast(({ spec }) => !spec.done) ?? part.at(-1);
    const owner = part.length < required.length ? last?.spec : undefined;
    const found = criteriaUnder(heading, outline);
    (owner?.criteria ?? criteria).push(...found.map(({ text }) => text));
    const why = owner ? words("task-file.why.task-criterion", { id: owner.id }) : words("task-file.why.run-criterion");
    skipped.push(...found.filter(({ isOpenBox }) => isOpenBox).map(({ text, start }) => ({ text, start, why })));
  }
  const taken = [...sections.map(({ heading }) => heading), ...criteriaHeadings];
  return {
    tasks,
    criteria,
    skipped: [...skipped, ...notTakenIn(source.text, outline, tasks, new Set(taken))],
    background: backgroundOf(source.text, outline, [...taken, ...boxSpans.values()]),
  };
}
