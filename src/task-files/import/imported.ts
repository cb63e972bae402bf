import { existsSync } from "node:fs";
import type { TaskSpec } from "../../core/task-spec.js";
import { leavesOf } from "../markdown/boxes.js";
import { type Heading, type Item, type Outline, outlineOf, type Passage } from "../markdown/outline.js";
import { readSource } from "../source.js";

/** What another tool's state folder says, in LongRun's terms. */
export interface ImportedProject {
  goal: string;
  name?: string;
  tasks: TaskSpec[];
  deliverables: string[];
  profile?: "coding" | "research" | "office";
  notes: ImportedNote[];
  sources: { url: string; title?: string }[];
}

export interface ImportedNote {
  kind: "decision" | "contract" | "failed" | "blocker" | "progress";
  text: string;
  why?: string;
  result?: string;
  lesson?: string;
}

export type Step = Pick<TaskSpec, "title" | "done"> & Partial<Pick<TaskSpec, "criteria" | "optionalBecause">>;

/** A paragraph's line or a top-level list item, with the text of its sub-items. */
export interface Line {
  text: string;
  details: string[];
  heading?: Heading;
  item?: Item;
}

/** Numbers the steps. One that is listed twice is one task, and is done if either list says so. */
export function tasksFromSteps(steps: Step[]): TaskSpec[] {
  const byTitle = new Map<string, Step>();
  for (const step of steps) {
    const title = step.title.replace(/\s+/g, " ").trim();
    const earlier = byTitle.get(title);
    if (title) byTitle.set(title, { ...step, ...earlier, title, done: step.done || Boolean(earlier?.done) });
  }
  return [...byTitle.values()].map(({ title, done, criteria = [], optionalBecause }, index) => ({
    id: `t${index + 1}`,
    title,
    criteria,
    dependsOn: [],
    checks: [],
    mayEdit: [],
    images: [],
    optional: optionalBecause !== undefined,
    ...(optionalBecause && { optionalBecause }),
    done,
  }));
}

export function stepsFromBoxes(items: readonly Item[]): Step[] {
  return leavesOf(items).map(({ item, whyOptional }) => ({
    title: item.text,
    done: item.box.ticked,
    criteria: detailsOf(item),
    optionalBecause: whyOptional?.message,
  }));
}

export function linesOf({ items, prose }: Outline): Line[] {
  const passages: (Passage | Item)[] = [...prose, ...items.filter((item) => !item.parent)];
  return passages
    .sort((a, b) => a.start - b.start)
    .map((passage) => {
      const item = "children" in passage ? passage : undefined;
      return { text: textOf(passage), details: item ? detailsOf(item) : [], heading: passage.heading, item };
    })
    .filter((line) => line.text);
}

/** The lines under each heading, in file order. */
export function byHeading(lines: Line[]): [Heading | undefined, Line[]][] {
  const groups = new Map<Heading | undefined, Line[]>();
  for (const line of lines) {
    const group = groups.get(line.heading) ?? [];
    groups.set(line.heading, group);
    group.push(line);
  }
  return [...groups];
}

/** A log's entries: one for each heading below the title, and one for each line that has no such heading. */
export function progressNotes(lines: Line[], entryLevel: number): ImportedNote[] {
  return byHeading(lines).flatMap(([heading, group]) => {
    const texts = group.map((line) => [line.text, ...line.details].join("; ").replaceAll("**", ""));
    const entries = heading && heading.level >= entryLevel ? [`${heading.text}: ${texts.join("; ")}`] : texts;
    return entries.map((text) => ({ kind: "progress", text }));
  });
}

/** "Use zap: it is fast". A colon inside backticks, a URL or a time does not start the reason. */
export function decisionNote({ text, details }: Line): ImportedNote {
  const colon = text.replace(/`[^`]*`/g, (code) => "_".repeat(code.length)).search(/：|: /);
  const why = [colon > 0 ? text.slice(colon + 1).trim() : "", ...details].filter(Boolean).join("; ");
  return {
    kind: "decision",
    text: (colon > 0 ? text.slice(0, colon) : text).replaceAll("**", ""),
    ...(why && { why }),
  };
}

export function optionalOutline(path: string): Outline {
  return outlineOf(optionalText(path));
}

export function optionalText(path: string): string {
  return existsSync(path) ? readSource(path).text : "";
}

function textOf(passage: Passage): string {
  return [passage.text, ...passage.code].join("\n").trim();
}

function detailsOf(item: Item): string[] {
  return item.children.flatMap((child) => [textOf(child), ...detailsOf(child)]).filter(Boolean);
}
