import type { TaskSpec } from "../../core/task-spec.js";
import { words } from "../../core/words/index.js";
import { cleanId } from "../ids.js";
import { type FoundTask, optionalFields } from "../plan.js";
import { problemAt, quote, type Source } from "../source.js";
import type { Group, Leaf } from "./boxes.js";
import { DIRECTIVE, type Item, type Passage } from "./outline.js";

type Details = Pick<TaskSpec, "criteria" | "checks" | "dependsOn" | "mayEdit" | "images">;

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/gs;

/** The task of each box, with what its sub-items and its groups say. */
export function boxTasks(source: Source, leaves: Leaf[]): FoundTask[] {
  const allGroups = new Set(leaves.flatMap((leaf) => leaf.groups));
  const shares = new Map([...allGroups].map((group) => [group, shareOf(source, group)]));
  const members = new Map<string | undefined, string[]>();
  for (const group of allGroups)
    members.set(
      group.id,
      group.leaves.map(({ id }) => id),
    );
  for (const { id } of leaves) members.set(id, [id]);

  return leaves.map(({ id, title, item, groups, whyOptional }) => {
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
      optional: false,
      ...optionalFields(whyOptional),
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
    throw problemAt(source, start, words("task-file.check-without-backticks", { check: quote(text) }));
  }
  const isBare = isOnlyCommands(text);
  const commands = [...(isBare ? spans : spans.slice(0, 1)), ...code.map((block) => block.trim())];
  return { commands: commands.filter(Boolean), remark: isBare ? "" : text };
}

export function isOnlyCommands(text: string): boolean {
  return /^(`|$)/.test(text) && /^[\s,，、;.。&]*$/.test(text.replace(CODE_SPAN, "").replaceAll("and", ""));
}

/** The contents of the `code spans` in a line. */
export function codeSpansIn(text: string): string[] {
  return [...text.matchAll(CODE_SPAN)].map(([, , code = ""]) => code.trim());
}

/** What a group says of its result can hold only once its last task is done; the rest goes for all its tasks. */
function shareOf(source: Source, group: Group): (leafId: string) => Details {
  const details = detailsOf(source, group.item);
  const last = group.leaves.findLast((leaf) => !leaf.whyOptional && !leaf.item.box.ticked) ?? group.leaves.at(-1);
  return (leafId) => (leafId === last?.id ? details : { ...details, criteria: [], checks: [], images: [] });
}

function detailsOf(source: Source, task: Item): Details {
  const details = { ...noDetails(), criteria: [...task.code] };
  const visit = (item: Item) => {
    if (item.box) return;
    const directive = DIRECTIVE.exec(item.text)?.[0];
    if (directive) directiveIn(source, item, details);
    else details.criteria.push([item.text, ...item.code].join("\n").trim());
    if (directive !== item.text) item.children.forEach(visit);
  };
  task.children.forEach(visit);
  return { ...details, criteria: details.criteria.filter(Boolean) };
}

/** Adds what a line such as "check:" says to `details`. Alone on its line, it heads a list of values. */
export function directiveIn(source: Source, item: Passage & { children: Item[] }, details = noDetails()): Details {
  const [directive = "", word = ""] = DIRECTIVE.exec(item.text) ?? [];
  const rest = item.text.slice(directive.length);
  const listed = rest ? [] : item.children.filter((child) => !child.box);
  for (const entry of [{ ...item, text: rest }, ...listed]) {
    if (/^(check|检查)/i.test(word)) {
      const { commands, remark } = commandsIn(source, entry);
      details.checks.push(...commands);
      details.criteria.push(remark);
    } else if (/^(depends|依赖)/i.test(word)) {
      details.dependsOn.push(...valuesIn(entry.text, /[,，、;\s]+/).map(cleanId));
    } else {
      const paths = valuesIn(entry.text, /[,，、](?![^{}]{0,200}\})/);
      details[/^(may|可)/i.test(word) ? "mayEdit" : "images"].push(...paths);
    }
  }
  return details;
}

function noDetails(): Details {
  return { criteria: [], checks: [], dependsOn: [], mayEdit: [], images: [] };
}

/** Values in backticks are taken as they are; bare words may be padded with "and" or "none". */
function valuesIn(text: string, separator: RegExp): string[] {
  const spans = codeSpansIn(text);
  if (spans.length > 0) return spans;
  const links = [...text.matchAll(/\]\(([^()]+)\)/g)].map(([, target = ""]) => target);
  const values = (links.length > 0 ? links : text.split(separator)).map((value) => value.trim());
  return values.filter((value) => !/^(and|tasks?|none|n\/a|无|-|—|)\.?$/i.test(value));
}
