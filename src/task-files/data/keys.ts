// The keys and statuses of a task in JSON or YAML, as different tools and people spell them.
export type DataRecord = Record<string, unknown>;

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
  description: ["description"],
  details: ["details"],
  note: ["note", "notes"],
  file: ["file"],
  priority: ["priority"],
};
export type Field = keyof typeof SPELLINGS;

const FINISHED = /^(done|fixed|closed|resolved|completed?|passed|passing|已?(完成|修复|解决|关闭))$/i;
const UNFINISHED =
  /^(pending|open|to[ _-]?do|doing|in[ _-]?progress|not[ _-]?started|failing|review|blocked|new|待\S\S|进行中|)$/i;
const DECLINED = /^(won'?t[ _-]?(fix|do)|deferred|cancell?ed|duplicate|skipped|tombstone)$/i;

export const isFinished = (status: string): boolean => FINISHED.test(status);
export const isDeclined = (status: string): boolean => DECLINED.test(status);

/** Whether a `status` speaks of progress. Other data has statuses too, and a change to those is a real change. */
export function isProgress(status: unknown): boolean {
  return typeof status !== "string" || FINISHED.test(status) || UNFINISHED.test(status);
}

/** The keys of a task that spell this field, best first. */
export function keysFor(record: DataRecord, field: Field): string[] {
  const keys = Object.keys(record);
  const plainKeys = keys.map(plain);
  return SPELLINGS[field].flatMap((spelling) => keys.filter((_, index) => plainKeys[index] === spelling));
}

export function keyNamed(record: DataRecord, spelling: string): string | undefined {
  return Object.keys(record).find((key) => plain(key) === spelling);
}

/** A field that is text, or "". */
export function textOf(record: DataRecord, field: Field): string {
  return (
    keysFor(record, field)
      .map((key) => wordOf(record[key]))
      .find(Boolean) ?? ""
  );
}

export function without(record: DataRecord, keys: string[]): DataRecord {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
}

/** Scalars as trimmed text, and an empty one as absent. */
export function asText(value: unknown): unknown {
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return typeof value === "string" ? value.trim() || undefined : (value ?? undefined);
}

export function wordOf(value: unknown): string {
  const text = asText(value);
  return typeof text === "string" ? text : "";
}

export function plain(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}
