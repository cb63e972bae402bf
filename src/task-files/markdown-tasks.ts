import type { TaskSpec } from "../core/task-spec.js";
import { type Group, leavesOf } from "./boxes.js";
import { tooMany } from "./data-tasks.js";
import { cleanId } from "./ids.js";
import { DIRECTIVE, type Item, type Passage } from "./outline.js";
import { MAX_TASKS } from "./schema.js";
import { problemAt, quote, type Source } from "./source.js";

type Details = Pick<TaskSpec, "criteria" | "checks" | "dependsOn" | "mayEdit" | "images">;

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/gs;

/** The tasks of a checklist, each with the offset of its line. The dependencies are not looked at yet. */
export function markdownTasks(source: Source, items: readonly Item[]): { spec: TaskSpec; start: number }[] {
  const leaves = leavesOf(items);
  if (leaves.length === 0) throw problemAt(source, 0, 'There are no tasks. Write each as a line "- [ ] What to do".');
  const beyond = leaves[MAX_TASKS];
  if (beyond) throw problemAt(source, beyond.item.start, tooMany(leaves.length));

  const allGroups = new Set(leaves.flatMap((leaf) => leaf.groups));
  const shares = new Map([...allGroups].map((group) => [group, shareOf(source, group)]));
  const members = new Map<string | undefined, string[]>();
  for (const group of allGroups)
    members.set(
      group.id,
      group.leaves.map(({ id }) => id),
    );
  for (const { id } of leaves) members.set(id, [id]);

  return leaves.map(({ id, title, item, groups, optionalBecause }) => {
    const parts = [detailsOf(source, item), ...groups.flatMap((group) => shares.get(group)?.(id) ?? [])];
    const all = (field: keyof Details) => parts.flatMap((part) => part[field]);
    const spec: TaskSpec = {
      id,
      title,
      criteria: all("criteria"),
      dependsOn: [...new Set(all("dependsOn").flatMap((other) => members.get(other) ?? other))],
      checks: all("checks"),
      mayEdit: all("mayEdit"),
      images: all("images"),
      optional: optionalBecause !== undefined,
      ...(optionalBecause && { optionalBecause }),
      done: item.box.ticked,
    };
    return { spec, start: item.start };
  });
}

/**
 * The commands in a passage, and its text if that says more. Only what is marked as code is ever run: bare words could
 * be a command or a remark, so they are refused.
 */
export function commandsIn(source: Source, { text, code, start }: Passage): { commands: string[]; remark: string } {
  const spans = text.startsWith("`") ? codeSpansIn(text) : [];
  if (text && code.length === 0 && !spans[0]) {
    const fix = "Write it as `COMMAND`, or do not call it a check.";
    throw problemAt(source, start, `The check ${quote(text)} is not a command in backticks. ${fix}`);
  }
  const isOnlyCommands = /^[\s,，、;.。&]*$/.test(text.replace(CODE_SPAN, "").replaceAll("and", ""));
  const commands = [...(isOnlyCommands ? spans : spans.slice(0, 1)), ...code.map((block) => block.trim())];
  return { commands: commands.filter(Boolean), remark: isOnlyCommands ? "" : text };
}

/** The contents of the `code spans` in a line. */
export function codeSpansIn(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map(([, , code = ""]) => code.trim());
}

/** What a group says of its result can hold only once its last task is done; the rest goes for all its tasks. */
function shareOf(source: Source, group: Group): (leafId: string) => Details {
  const details = detailsOf(source, group.item);
  const last = group.leaves.findLast((leaf) => !leaf.optionalBecause && !leaf.item.box.ticked) ?? group.leaves.at(-1);
  return (leafId) => (leafId === last?.id ? details : { ...details, criteria: [], checks: [], images: [] });
}

function detailsOf(source: Source, task: Item): Details {
  const details: Details = { criteria: [...task.code], checks: [], dependsOn: [], mayEdit: [], images: [] };
  const visit = (item: Item) => {
    if (item.box) return;
    const [directive, word] = DIRECTIVE.exec(item.text) ?? [];
    if (!directive || !word) {
      details.criteria.push([item.text, ...item.code].join("\n").trim());
      return item.children.forEach(visit);
    }
    // "checks:" alone on its line heads a list of them.
    const rest = item.text.slice(directive.length);
    const listed = rest ? [] : item.children.filter((child) => !child.box);
    for (const entry of [{ ...item, text: rest }, ...listed]) {
      if (/^(check|检查)/i.test(word)) {
        const { commands, remark } = commandsIn(source, entry);
        details.checks.push(...commands);
        details.criteria.push(remark);
      } else if (/^(depends|依赖)/i.test(word))
        details.dependsOn.push(...valuesIn(entry.text, /[,，、;\s]+/).map(cleanId));
      else
        details[/^(may|可)/i.test(word) ? "mayEdit" : "images"].push(
          ...valuesIn(entry.text, /[,，、](?![^{}]{0,200}\})/),
        );
    }
    if (rest) item.children.forEach(visit);
  };
  task.children.forEach(visit);
  return { ...details, criteria: details.criteria.filter(Boolean) };
}

/** Values in backticks are taken as they are; bare words may be padded with "and" or "none". */
function valuesIn(text: string, separator: RegExp): string[] {
  const spans = codeSpansIn(text);
  if (spans.length > 0) return spans;
  const links = [...text.matchAll(/\]\(([^()]+)\)/g)].map(([, target = ""]) => target);
  const values = (links.length > 0 ? links : text.split(separator)).map((value) => value.trim());
  return values.filter((value) => !/^(and|tasks?|none|n\/a|无|-|—|)\.?$/i.test(value));
}
