// Task runners whose files LongRun can read. Only the tasks that a check leads to are part of the test baseline.
import { parse as parseJsonc } from "jsonc-parser";
import * as yaml from "yaml";
import { type Format, JSON_FORMAT, parseManifest, restoreFields } from "./fields.js";
import { restoreSpans, spansMatching } from "./spans.js";

interface TaskRunner {
  /** Matches the start of a command. The words after it name tasks. */
  call: RegExp;
  files: string[];
  /** Each task's lines. A line is a command or the name of another task. */
  tasksIn(text: string): Map<string, string[]>;
  restore: (before: string, after: string, tasks: Set<string>) => string;
}

const JSONC_FORMAT: Format = { ...JSON_FORMAT, parse: (text) => parseJsonc(text) };
const YAML_FORMAT: Format = { parse: (text) => yaml.parse(text), stringify: (table) => yaml.stringify(table) };

/** A recipe, variable or setting of a justfile, with its attributes and its indented lines. */
const JUST_ENTRY = /^(?:\[.*\n)*@?(?:alias +)?(?<key>[\w-]+).*(?:\s*\n[ \t]+\S.*)*/gm;

export const TASK_RUNNERS: TaskRunner[] = [
  { call: /^just( |$)/, files: ["justfile", "Justfile", ".justfile"], tasksIn: recipesIn, restore: restoreRecipes },
  {
    call: /^(go-)?task( |$)/,
    files: ["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml"],
    ...inTable(YAML_FORMAT, "tasks", ["vars", "env", "includes", "set"]),
  },
  { call: /^deno (task|(?=test))/, files: ["deno.json", "deno.jsonc"], ...inTable(JSONC_FORMAT, "tasks", ["test"]) },
  { call: /^composer( run(-script)?)?/, files: ["composer.json"], ...inTable(JSON_FORMAT, "scripts", []) },
];

/** The tasks that the goals lead to, and their commands. With no goal, a runner takes `default` or its first task. */
export function reachInTasks(tasks: Map<string, string[]>, goals: string[]): { parts: string[]; commands: string[] } {
  const wanted = goals.length > 0 ? goals : ["default", ...[...tasks.keys()].slice(0, 1)];
  const parts = new Set(wanted.filter((goal) => tasks.has(goal)));
  const commands: string[] = [];
  for (const name of parts) {
    for (const line of tasks.get(name) ?? []) {
      const bare = line.replace(/^[\s@-]+/, "");
      if (tasks.has(bare)) parts.add(bare);
      commands.push(bare);
    }
  }
  return { parts: [...parts], commands };
}

function inTable(format: Format, key: string, settings: string[]): Pick<TaskRunner, "tasksIn" | "restore"> {
  const strings = (value: unknown): string[] =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(strings);
  return {
    tasksIn: (text) =>
      new Map(Object.entries(parseManifest(text, format)?.[key] ?? {}).map(([name, task]) => [name, strings(task)])),
    restore: (before, after, tasks) =>
      restoreFields(before, after, format, [
        ...settings.map((name) => [name]),
        ...[...tasks].map((name) => [key, name]),
      ]),
  };
}

function recipesIn(text: string): Map<string, string[]> {
  const recipes = [...text.replaceAll("\r", "").matchAll(JUST_ENTRY)].map((match): [string, string[]] => {
    const [head = "", ...body] = match[0].replace(/^(\[.*\n)*/, "").split("\n");
    const needed = head.slice(head.indexOf(":")).match(/[\w-]+/g) ?? [];
    return [match.groups?.key ?? "", [...needed, ...body]];
  });
  const isSetting = (name: string) => new RegExp(`^(${name} *:=|(?=${name} )(set|export|import|mod) )`, "m").test(text);
  return new Map(recipes.filter(([name]) => !isSetting(name)));
}

/** Settings and variables can change any recipe, so all comes back but the recipes that no check leads to. */
function restoreRecipes(before: string, after: string, tasks: Set<string>): string {
  const find = (text: string) => {
    const recipes = recipesIn(text);
    const matters = (key: string) => !recipes.has(key) && (key === "set" || before.includes(key));
    return spansMatching(text, JUST_ENTRY).filter(({ key }) => tasks.has(key) || matters(key));
  };
  return restoreSpans(before, after, { find });
}
