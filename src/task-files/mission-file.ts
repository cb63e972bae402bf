import type { TaskSpec } from "../core/task-spec.js";
import { boxTasks, codeSpansIn, commandsIn } from "./markdown/box-tasks.js";
import { leavesOf, lineage } from "./markdown/boxes.js";
import { DIRECTIVE, outlineOf, type Passage } from "./markdown/outline.js";
import { soundTasksIn } from "./read.js";
import { countProblem } from "./schema.js";
import { problemAt } from "./source.js";

export interface Mission {
  goal: string;
  deliverables: string[];
  checks: string[];
  limits: string[];
  tasks: TaskSpec[];
}

const MARKER = "<!-- LONGRUN:MISSION -->";

const WORDS = {
  en: {
    title: "Mission",
    help: "Edit anything, but keep the line above and the headings. Commands and paths go in backticks.",
    sections: { goal: "Goal", deliverables: "Deliverables", checks: "Checks", limits: "Limits", tasks: "Tasks" },
    details: { checks: "check: ", dependsOn: "depends on: ", mayEdit: "may edit: ", images: "image: " },
  },
  zh: {
    title: "任务书",
    help: "可以随意修改，但请保留上一行和各级标题。命令和路径写在反引号里。",
    sections: { goal: "目标", deliverables: "交付物", checks: "检查", limits: "限制", tasks: "任务" },
    details: { checks: "检查：", dependsOn: "依赖：", mayEdit: "可修改：", images: "图片：" },
  },
};
type Words = typeof WORDS.en;
type Section = keyof Words["sections"];

/** A mission with its plan, as Markdown that a person can edit and `readMissionFile` reads back. */
export function renderMissionFile(mission: Mission, language: "en" | "zh"): string {
  const words = WORDS[language];
  const bodies: Record<Section, string[]> = {
    goal: [disturbsOutline(mission.goal) ? fenced(mission.goal.trim(), "") : mission.goal.trim()],
    deliverables: mission.deliverables.map((path) => codeItem("", "", path)),
    checks: mission.checks.map((command) => codeItem("", "", command)),
    limits: mission.limits.map((limit) => textItem("", limit)),
    tasks: mission.tasks.flatMap((task) => taskLines(task, words)),
  };
  const sections = sectionNames().map((name) => `## ${words.sections[name]}\n\n${bodies[name].join("\n")}`.trimEnd());
  return `${[`${MARKER}\n<!-- ${words.help} -->`, `# ${words.title}`, ...sections].join("\n\n")}\n`;
}

/** The plan in a mission file, whose `tasks` may be empty. Undefined for any other text: an ordinary mission. */
export function readMissionFile(text: string): Pick<Mission, "deliverables" | "checks" | "tasks"> | undefined {
  if (!/^[\uFEFF \t]*<!--\s*LONGRUN:MISSION\s*-->[ \t]*$/m.test(text)) return undefined;
  const source = { text };
  const { items, prose } = outlineOf(text);
  const passages = [...prose, ...items.filter((item) => !item.parent)].sort((a, b) => a.start - b.start);
  const under = (section: Section) => passages.filter((passage) => sectionOf(passage) === section);
  // Boxes under a heading of the user's own, such as "Later", are tasks too.
  const taskItems = items.filter((item) => (sectionOf(item) ?? "tasks") === "tasks");
  const leaves = leavesOf(taskItems);
  const tooMany = countProblem(leaves.length);
  if (tooMany) throw problemAt(source, 0, tooMany);
  return {
    deliverables: under("deliverables").flatMap(({ text, code }) => {
      const [path = text] = codeSpansIn(text);
      return [path, ...code].filter(Boolean);
    }),
    checks: under("checks").flatMap((passage) => commandsIn(source, passage).commands),
    tasks: soundTasksIn(source, boxTasks(source, leaves)),
  };
}

/** What names a run of this file: its goal, without the marker and the headings. */
export function goalInMissionFile(text: string): string {
  const passages = outlineOf(text).prose.filter((passage) => sectionOf(passage) === "goal");
  return passages
    .flatMap((passage) => [passage.text, ...passage.code])
    .join(" ")
    .trim();
}

function sectionNames(): Section[] {
  return Object.keys(WORDS.en.sections) as Section[];
}

/** The outermost heading decides, so that a heading "Checks" among the tasks stays a group of tasks. */
function sectionOf(passage: Passage): Section | undefined {
  for (const heading of lineage(passage.heading).reverse()) {
    const title = heading.text.replace(/\P{L}/gu, "").toLowerCase();
    const section = sectionNames().find((name) => title === name || title === WORDS.zh.sections[name]);
    if (section) return section;
  }
  return undefined;
}

function taskLines(task: TaskSpec, { details }: Words): string[] {
  const box = `[${task.done ? "x" : " "}]${task.optional ? "*" : ""}`;
  const list = (label: string, values: string[]) =>
    values.length > 0 ? [`  - ${label}${values.map(codeSpan).join(", ")}`] : [];
  return [
    `- ${box} ${task.title.replace(/\s+/g, " ").trim()} {#${task.id}}`,
    ...[...task.criteria, ...(task.details ? [task.details] : [])].map((criterion) => textItem("  ", criterion)),
    ...task.checks.map((command) => codeItem("  ", details.checks, command)),
    ...list(details.dependsOn, task.dependsOn),
    ...list(details.mayEdit, task.mayEdit),
    ...list(details.images, task.images),
  ];
}

/** Text that would be read as a box, a rule or a directive, or that has several lines, goes in a fenced block. */
function textItem(indent: string, text: string): string {
  const isPlain = !/[\r\n]|^\[|^[-*_ ]+$/.test(text) && !DIRECTIVE.test(text);
  return isPlain ? `${indent}- ${text}` : `${indent}-\n${fenced(text, `${indent}  `)}`;
}

function codeItem(indent: string, label: string, code: string): string {
  if (!/[\r\n]/.test(code)) return `${indent}- ${label}${codeSpan(code)}`;
  return `${`${indent}- ${label}`.trimEnd()}\n${fenced(code, `${indent}  `)}`;
}

function codeSpan(code: string): string {
  const marks = backticksAround(code, 1);
  return code.includes("`") ? `${marks} ${code} ${marks}` : marks + code + marks;
}

function fenced(text: string, indent: string): string {
  const marks = backticksAround(text, 3);
  return [marks, ...text.split(/\r\n?|\n/), marks].map((line) => line && indent + line).join("\n");
}

function backticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** True of text with a heading of its own, or with a fence or a comment left open. */
function disturbsOutline(text: string): boolean {
  const { headings } = outlineOf(`${text.trim()}\n\n# End`);
  return headings.length !== 1 || headings[0]?.start !== text.trim().length + 2;
}
