import { keysFor, textOf, without } from "../data/keys.js";
import { type DataFormat, listUnder } from "../data/list.js";
import { isRecord } from "../data/tree.js";

/** A list of faults, each with an `id`, a `file` and a `note`. */
export const issues: DataFormat = {
  find: (value) => (isIssueList(value) ? [] : listUnder(value, "issues")),
  doneKey: "status",
  statuses: { done: "fixed", open: "pending" },
  arrange: (entries) =>
    entries.map((entry) => {
      const { record } = entry;
      const said = titleOfIssue(textOf(record, "id"), textOf(record, "file"), textOf(record, "note"));
      const rest = without(record, [...keysFor(record, "file"), ...keysFor(record, "note").slice(0, 1)]);
      const hasTitle = textOf(record, "title") || textOf(record, "description");
      return { ...entry, record: { ...rest, [hasTitle ? "criterion" : "title"]: said } };
    }),
};

export function isIssueList(value: unknown): boolean {
  const isIssue = (item: unknown) => isRecord(item) && ("file" in item || "note" in item) && !("title" in item);
  return Array.isArray(value) && value.some(isIssue);
}

export function titleOfIssue(id = "", file = "", note = ""): string | undefined {
  if (!id && !file && !note) return undefined;
  return `Fix ${id || "the issue"}${file && ` in ${file}`}${note && `: ${note}`}`;
}
