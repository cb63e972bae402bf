import { distance } from "fastest-levenshtein";
import type { TaskSpec } from "../core/task-spec.js";
import { type DataPath, explain, isRecord } from "./data-tree.js";
import { cleanId, uniqueIds } from "./ids.js";
import { MAX_TASKS, NativeTask } from "./schema.js";
import { quote } from "./source.js";

export type Refuse = (path: DataPath, message: string) => Error;

interface DataTask {
  spec: TaskSpec;
  path: DataPath;
  hasOwnId: boolean;
}

export interface DataTasks {
  form: "native" | "prd" | "issues";
  /** In the order to run them. */
  tasks: DataTask[];
}

/** Keys are compared in lower case, without spaces, hyphens or underscores. An earlier spelling outranks a later. */
const SPELLINGS = {
  id: ["id", "taskid"],
  title: ["title", "name", "task", "summary"],
  criteria: ["criteria", "criterion", "acceptancecriteria", "acceptance", "successcriteria"],
  dependsOn: ["dependson", "dependon", "depends", "dependencies", "deps", "needs", "blockedby"],
  checks: ["checks", "check", "checkcommand", "checkcommands", "checkcmd"],
  mayEdit: ["mayedit", "mayedits"],
  images: ["images", "image"],
  optional: ["optional"],
  done: ["done", "passes", "completed", "complete", "checked", "status"],
  description: ["description", "details"],
  note: ["note", "notes"],
  file: ["file"],
  priority: ["priority"],
};
type Field = keyof typeof SPELLINGS;

const KNOWN = new Set(Object.values(SPELLINGS).flat());
const LIST_FORMS = { tasks: "native", userstories: "prd", issues: "issues" } as const;
const YES = /^(true|yes|y|on|1|x)$/i;
const NO = /^(false|no|n|off|0|)$/i;
const FINISHED = /^(done|fixed|closed|resolved|completed?|passed|已?(完成|修复|解决|关闭))$/i;
const UNFINISHED = /^(pending|open|to[ _-]?do|doing|in[ _-]?progress|new|待\S\S|进行中|)$/i;
const DECLINED = /^(won'?t[ _-]?(fix|do)|deferred|cancell?ed|duplicate|skipped)$/i;

/** Reads the native form, ralphy's, prd.json and a list of issues. The dependencies are not looked at yet. */
export function dataTasks(value: unknown, refuse: Refuse): DataTasks {
  const { form, path, items } = findList(value, refuse);
  if (items.length === 0) throw refuse(path, "There are no tasks. Add at least one.");
  if (items.length > MAX_TASKS) throw refuse(path, tooMany(items.length));
  const records = items.map((item, index) => {
    if (isRecord(item)) return item;
    if (typeof item === "string") return { title: item };
    throw refuse([...path, index], `Task ${index + 1} is neither text nor an object. Write it as {"title": "…"}.`);
  });
  const read = records.map((record, index) =>
    readTask(record, form, (at, message) => refuse([...path, index, ...at], `Task ${index + 1}: ${message}`)),
  );
  const ids = uniqueIds(read.map((task) => task.id));
  const ranked = read.map((task, index) => ({
    // A repeated id stays as it is, to be refused: dependsOn could mean either task.
    spec: { ...task, id: task.id || (ids[index] as string) },
    path: [...path, index],
    hasOwnId: Boolean(task.id),
    rank: form === "prd" ? rankOf(records[index] ?? {}) : 0,
  }));
  return { form, tasks: ranked.sort((a, b) => a.rank - b.rank) };
}

/** The keys of a task that spell this field, best first. */
export function keysFor(record: Record<string, unknown>, field: Field): string[] {
  const keys = Object.keys(record);
  const plainKeys = keys.map(plain);
  return SPELLINGS[field].flatMap((spelling) => keys.filter((_, index) => plainKeys[index] === spelling));
}

/** Whether a `status` speaks of progress. Other data has statuses too, and a change to those is a real change. */
export function isProgress(status: unknown): boolean {
  return typeof status !== "string" || FINISHED.test(status) || UNFINISHED.test(status);
}

export function tooMany(count: number): string {
  return `There are ${count} tasks, and the limit is 5,000. Split them over several runs.`;
}

function findList(value: unknown, refuse: Refuse): { form: DataTasks["form"]; path: DataPath; items: unknown[] } {
  if (Array.isArray(value)) {
    const isIssue = (item: unknown) => isRecord(item) && ("file" in item || "note" in item) && !("title" in item);
    return { form: value.some(isIssue) ? "issues" : "native", path: [], items: value };
  }
  for (const [spelling, form] of Object.entries(LIST_FORMS)) {
    const [key, list] = Object.entries(isRecord(value) ? value : {}).find(([key]) => plain(key) === spelling) ?? [];
    if (key === undefined) continue;
    if (list === null || Array.isArray(list)) return { form, path: [key], items: list ?? [] };
    throw refuse([key], `${quote(key)} is not a list. Write it as [{"title": "…"}].`);
  }
  throw refuse([], 'There are no tasks. Write them as {"tasks": [{"title": "…"}]}.');
}

function readTask(record: Record<string, unknown>, form: DataTasks["form"], refuse: Refuse): NativeTask {
  refuseMisspelling(record, refuse);
  const values = (field: Field) => keysFor(record, field).map((key) => asText(record[key]));
  const one = (field: Field) => values(field).find((value) => value !== undefined);
  const list = (field: Field) =>
    values(field)
      .flat()
      .map(asText)
      .filter((value) => value !== undefined);
  const flag = (value: unknown) =>
    typeof value !== "string" ? value : YES.test(value) || (NO.test(value) ? false : value);

  const statusKey = keysFor(record, "done").find((key) => plain(key) === "status");
  const status = wordOf(record[statusKey ?? ""]);
  const issueTitle = form === "issues" ? titleOfIssue(one("id"), one("file"), one("note")) : undefined;
  const title = one("title") ?? one("description") ?? issueTitle;
  const context = [...list("description"), ...(form === "issues" && title !== issueTitle ? [issueTitle] : [])];
  const result = NativeTask.safeParse(
    {
      id: one("id"),
      title,
      criteria: [...context.filter((text) => typeof text === "string" && text !== title), ...list("criteria")],
      dependsOn: list("dependsOn").flatMap((id) => (typeof id === "string" ? id.split(",").map(cleanId) : id)),
      checks: list("checks"),
      mayEdit: list("mayEdit"),
      images: list("images"),
      optional: flag(one("optional")) ?? DECLINED.test(status),
      done: keysFor(record, "done")[0] === statusKey ? FINISHED.test(status) : flag(values("done")[0]),
    },
    { reportInput: true },
  );
  if (!result.success) {
    const { path, message } = explain(result.error);
    const needsQuotes = isRecord(result.error.issues[0]?.input) ? " Text that holds a colon needs quotes." : "";
    throw refuse(keysFor(record, path[0] as Field).slice(0, 1), message + needsQuotes);
  }
  const task = result.data;
  return {
    ...task,
    id: task.id && cleanId(task.id),
    title: task.title.replace(/\s+/g, " "),
    dependsOn: [...new Set(task.dependsOn)].filter(Boolean),
    ...(task.optional && DECLINED.test(status) && { optionalBecause: `its status is ${quote(status)}` }),
  };
}

/** Unknown keys are the user's own, unless one is so close to ours that ignoring it would lose a check or an order. */
function refuseMisspelling(record: Record<string, unknown>, refuse: Refuse): void {
  for (const key of Object.keys(record)) {
    if (KNOWN.has(plain(key))) continue;
    const meant = ["checks", "dependsOn", "criteria", "mayEdit", "optional"].find(
      (field) => distance(plain(key), plain(field)) <= 2 && plain(key) !== "options",
    );
    if (meant) throw refuse([key], `The key ${quote(key)} is unknown. Write "${meant}", or give it another name.`);
  }
}

export function titleOfIssue(id: unknown, file: unknown, note: unknown): string | undefined {
  const [name, place, detail] = [id, file, note].map((part) => (typeof part === "string" ? part : ""));
  if (!name && !place && !detail) return undefined;
  return `Fix ${name || "the issue"}${place && ` in ${place}`}${detail && `: ${detail}`}`;
}

/** Stories without a usable priority come last. */
function rankOf(record: Record<string, unknown>): number {
  const priority = wordOf(record[keysFor(record, "priority")[0] ?? ""]).toLowerCase();
  const named = ["critical", "high", "medium", "low"].indexOf(priority);
  return named >= 0 ? named : Number(/-?\d+(\.\d+)?/.exec(priority)?.[0] ?? Number.MAX_SAFE_INTEGER);
}

/** Scalars as trimmed text, and an empty one as absent. */
function asText(value: unknown): unknown {
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return typeof value === "string" ? value.trim() || undefined : (value ?? undefined);
}

function wordOf(value: unknown): string {
  const text = asText(value);
  return typeof text === "string" ? text : "";
}

function plain(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}
