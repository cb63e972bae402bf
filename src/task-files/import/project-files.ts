import { basename, join } from "node:path";
import { lineage } from "../markdown/boxes.js";
import { codeSpansIn } from "../markdown/box-tasks.js";
import { type Heading, type Item, type Outline } from "../markdown/outline.js";
import {
  byHeading,
  decisionNote,
  type ImportedNote,
  type ImportedProject,
  type Line,
  linesOf,
  optionalOutline,
  progressNotes,
  type Step,
  stepsFromBoxes,
  tasksFromSteps,
} from "./imported.js";

/** Sections by their headings. The first pattern that fits names the section. */
const SECTIONS = {
  failed: /失败|failed|dead ends/i,
  log: /会话|session/i,
  completed: /完成的任务|已完成|^(completed|finished|done)\b/i,
  status: /当前状态|status|current state/i,
  next: /下一步|待办|^(next|to-?do|remaining)\b/i,
  deliverables: /交付物|deliverables?/i,
  criteria: /成功标准|验收标准|(success|acceptance) criteria/i,
  forbidden: /不要做|禁止|not to do|do not|don['’]t/i,
  goal: /概述|目标|简介|overview|goal|summary|description/i,
  decisions: /决策|decisions?/i,
  contracts: /契约|contracts?/i,
  blockers: /阻塞|卡点|block(ers?|ed)/i,
};
type Section = keyof typeof SECTIONS;

/** "**Result**: it hung", with the colon inside the bold or after it. */
const LABELLED = /^\*{0,2}([^*:：]{1,30})\*{0,2}[:：]\*{0,2}\s*(.*)$/s;
const PATH = /^(?!\w+:)[^\s`]*(\/[^\s`]*\.\w+|\/|\.[a-z]\w{0,4})$/;

/** PROJECT.md and CHANGELOG.md, with Chinese or English headings. */
export function importProjectFiles(dir: string): ImportedProject {
  const briefFile = optionalOutline(join(dir, "PROJECT.md"));
  const logFile = optionalOutline(join(dir, "CHANGELOG.md"));
  const [brief, log] = [linesOf(briefFile), linesOf(logFile)];
  const both = [...brief, ...log];
  const title = briefFile.headings.find(({ level }) => level === 1)?.text;
  const name = title?.replace(/^(?:PROJECT|项目)(\.md\s*[-–—:：]?|\s*[-–—:：])\s*/i, "") || basename(dir);
  const deliverables = within(brief, "deliverables").filter((line) => line.item);

  return {
    goal: goalOf(brief, name),
    name,
    tasks: tasksFromSteps([
      ...finishedSteps(logFile, log),
      ...nextSteps(log),
      ...stepsFromBoxes([briefFile, logFile].flatMap(otherBoxes)),
      // A deliverable that is described, not named by its path, can only be seen to as a task.
      ...deliverables.filter((line) => !pathIn(line)).map(asStep),
    ]),
    deliverables: deliverables.flatMap((line) => pathIn(line) ?? []),
    notes: [
      ...within(both, "decisions").map(decisionNote),
      ...within(both, "contracts").map(({ text }): ImportedNote => ({ kind: "contract", text })),
      ...failedApproaches(within(log, "failed")),
      ...within(both, "blockers").map(({ text }): ImportedNote => ({ kind: "blocker", text })),
      ...progressNotes(within(log, "log"), 3),
    ],
    sources: [],
  };
}

/** The section's own heading: the one just below the file's title. */
function sectionOf(heading: Heading | undefined): { name?: Section; heading?: Heading } {
  const top = lineage(heading).findLast(({ level }) => level > 1);
  const title = top?.text.split(/[:：]/)[0]?.replace(/^\P{L}+/u, "") ?? "";
  return { name: (Object.keys(SECTIONS) as Section[]).find((name) => SECTIONS[name].test(title)), heading: top };
}

function within(lines: Line[], section: Section): Line[] {
  return lines.filter((line) => sectionOf(line.heading).name === section && !/^(none|无|暂无)[.。]?$/i.test(line.text));
}

/** The overview, followed by the success criteria and what not to do, which every brief should carry. */
function goalOf(brief: Line[], name: string): string {
  const render = (lines: Line[]) => lines.map((line) => (line.item ? `- ${line.text}` : line.text)).join("\n");
  const opening = brief.filter((line) => !sectionOf(line.heading).heading);
  const terms = byHeading([...within(brief, "criteria"), ...within(brief, "forbidden")]).map(
    ([heading, lines]) => `## ${heading?.text}\n${render(lines)}`,
  );
  return [render(within(brief, "goal")) || render(opening) || name, ...terms].join("\n\n");
}

/** Each finished task is a dated heading, or else a list item. */
function finishedSteps(logFile: Outline, log: Line[]): Step[] {
  const entries = logFile.headings.filter(({ parent }) => {
    const section = sectionOf(parent);
    return section.name === "completed" && section.heading === parent;
  });
  const lines = within(log, "completed").filter((line) => line.item);
  const undated = (text: string) => text.replace(/^\[?\d{4}[-/]\d\d?[-/]\d\d?\]?\s*[-–—:：]?\s*/, "");
  const titled = entries.filter((heading) => undated(heading.text));
  const linesUnder = new Map(byHeading(lines));
  return [
    ...titled.map((heading) => ({
      title: undated(heading.text),
      done: true,
      criteria: linesUnder.get(heading)?.map((line) => line.text),
    })),
    ...lines
      .filter((line) => !lineage(line.heading).some((heading) => titled.includes(heading)))
      .map((line) => ({ ...asStep(line), title: undated(line.text), done: line.item?.box?.ticked ?? true })),
  ];
}

/** Under a heading of their own, or after a label such as "**Next steps**:" in the status. */
function nextSteps(log: Line[]): Step[] {
  const steps: Step[] = [];
  let label: Line | undefined;
  for (const line of log) {
    const section = sectionOf(line.heading).name;
    if (section !== "next" && section !== "status" && section !== undefined) continue;
    const [, key = "", value = ""] = LABELLED.exec(line.text) ?? [];
    const isLabel = SECTIONS.next.test(key);
    const isListed =
      section === "next" || SECTIONS.next.test(line.heading?.text ?? "") || label?.heading === line.heading;
    if (isLabel) steps.push(...[value, ...line.details].map((title) => ({ title, done: false })));
    else if (line.item && line.heading && isListed) steps.push(asStep(line));
    if (!line.item) label = isLabel ? line : undefined;
  }
  return steps;
}

/** Boxes under headings of the user's own, such as a list of phases. */
function otherBoxes({ items }: Outline): Item[] {
  return items.filter((item) => (sectionOf(item.heading).name ?? "status") === "status");
}

function failedApproaches(lines: Line[]): ImportedNote[] {
  return byHeading(lines).flatMap(([heading, group]) => {
    if (heading && heading !== sectionOf(heading).heading) {
      return failedApproach(
        heading.text,
        group.flatMap((line) => [line.text, ...line.details]),
      );
    }
    return group.filter((line) => line.item).map((line) => failedApproach(line.text, line.details));
  });
}

function failedApproach(title: string, texts: string[]): ImportedNote {
  const labelled = texts.map((text) => LABELLED.exec(text));
  const field = (label: RegExp) => labelled.find((match) => label.test(match?.[1] ?? ""))?.[2];
  const result = field(/结果|result|outcome/i) ?? texts.filter((_, index) => !labelled[index]).join(" ");
  const lesson = field(/教训|lesson/i);
  return {
    kind: "failed",
    text: field(/尝试|tried|attempt/i) || title,
    ...(result && { result }),
    ...(lesson && { lesson }),
  };
}

function asStep({ text, details, item }: Line): Step {
  return { title: text, done: item?.box?.ticked ?? false, criteria: details };
}

/** The path that a deliverable's line is, or opens with in backticks. */
function pathIn({ text }: Line): string | undefined {
  const [path = text] = text.startsWith("`") ? codeSpansIn(text) : [];
  return path.length < 300 && PATH.test(path) ? path : undefined;
}
