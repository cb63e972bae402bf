import { words } from "../../core/words/index.js";
import { isFinished, keyNamed, keysFor, textOf, without, wordOf } from "../data/keys.js";
import { byPriority, type DataFormat, type Entry } from "../data/list.js";
import { isRecord } from "../data/tree.js";

/** The issues.jsonl of beads. An epic with children is a group, and only a link that `blocks` orders the work. */
export const beads: DataFormat = {
  find: (value) => (Array.isArray(value) && value.some(isBead) ? [] : undefined),
  doneKey: "status",
  statuses: { done: "closed", open: "open" },
  arrange(entries, skip) {
    const byId = new Map(entries.map((entry) => [idOf(entry), entry]));
    const isEpic = (entry: Entry) => valueOf(entry.record, "issuetype").toLowerCase() === "epic";
    const epics = new Map(entries.map((entry) => [entry, epicsAbove(entry)]));
    const members = new Map<Entry, Entry[]>([...epics.values()].flat().map((epic) => [epic, []]));
    const tasks = entries.filter((entry) => !members.has(entry));
    for (const task of tasks) for (const epic of epics.get(task) ?? []) members.get(epic)?.push(task);
    for (const epic of [...members.keys()].filter(isOpen)) skip(epic, words("task-file.why.epic"));

    function epicsAbove(entry: Entry): Entry[] {
      const line = new Set([entry]);
      for (const each of line) {
        const parents = linksOf(each, "parent-child").flatMap((id) => byId.get(id) ?? []);
        for (const parent of parents.filter(isEpic)) line.add(parent);
      }
      return [...line].slice(1).reverse();
    }
    const arranged = tasks.map((task) => {
      const above = epics.get(task) ?? [];
      const blockers = [task, ...above].flatMap((entry) => linksOf(entry, "blocks"));
      const dependsOn = blockers.flatMap((id) => {
        const blocker = byId.get(id);
        if (!blocker && isOpen(task)) skip(task, words("task-file.why.unknown-dependency", { id }));
        return blocker && !above.includes(blocker) ? (members.get(blocker) ?? [blocker]) : [];
      });
      const record = {
        ...without(task.record, keysFor(task.record, "dependsOn")),
        dependsOn: dependsOn.filter((other) => other !== task).map(idOf),
      };
      return { ...task, record, headings: above.map((epic) => textOf(epic.record, "title")) };
    });
    // The file is sorted by id, which says nothing. What was begun comes first among equals.
    const isBegun = ({ record }: Entry) => Number(/progress/i.test(valueOf(record, "status")));
    return byPriority(arranged.sort((a, b) => isBegun(b) - isBegun(a)));
  },
};

function isBead(item: unknown): boolean {
  const linksIn = (record: Entry["record"]) => keysFor(record, "dependsOn").flatMap((key) => record[key]);
  const isLink = (link: unknown) => isRecord(link) && valueOf(link, "dependsonid") !== "";
  return isRecord(item) && (linksIn(item).some(isLink) || ["issuetype", "status"].every((key) => valueOf(item, key)));
}

function linksOf({ record }: Entry, type: string): string[] {
  return keysFor(record, "dependsOn")
    .flatMap((key) => record[key])
    .map((link) => (isRecord(link) ? link : { dependsOnId: link }))
    .filter((link) => (valueOf(link, "type").toLowerCase() || "blocks") === type)
    .flatMap((link) => valueOf(link, "dependsonid") || []);
}

function isOpen({ record }: Entry): boolean {
  return !isFinished(valueOf(record, "status"));
}

function idOf({ record }: Entry): string {
  return textOf(record, "id");
}

function valueOf(record: Entry["record"], name: string): string {
  return wordOf(record[keyNamed(record, name) ?? ""]);
}
