import type { Edit, Mark } from "../plan.js";
import type { Source, Span } from "../source.js";
import { isProgress, keysFor } from "./keys.js";
import type { DataFormat, DataTasks } from "./list.js";
import { type DataField, type DataNode, isRecord } from "./tree.js";

type Located = DataTasks["tasks"][number] & { node: DataNode };

export function dataMarks(source: Source, tasks: Located[], format: DataFormat): Mark[] {
  const newKey = tasks.map(({ node }) => doneFields(node)[0]?.key).find(Boolean) ?? format.doneKey;
  // A list whose tasks say "passing" goes on saying so.
  const isPassing = tasks.some(({ node }) => /^(passing|failing)$/.test(String(doneFields(node)[0]?.node.value)));
  const statuses =
    format.statuses ?? (isPassing ? { done: "passing", open: "failing" } : { done: "done", open: "pending" });

  return tasks.flatMap(({ spec: { id, title, done }, hasOwnId, node }) => {
    const [field] = doneFields(node);
    if (node.isShared || field?.node.isShared) return [];
    const literal = (state: boolean) => {
      if (!isStatus(field?.key ?? newKey)) return String(state);
      const status = state ? statuses.done : statuses.open;
      return node.isBlock ? status : `"${status}"`;
    };
    const { before, after, ...span } = field ? overValue(source.text, field.node) : newField(source.text, node, newKey);
    return { id, hasOwnId, title, done, places: [{ ...span, write: (state) => before + literal(state) + after }] };
  });
}

/** The edits that take a task's done marks out, undoing the layout that `newField` adds. */
export function dataMarkRemovals(source: Source, node: DataNode): Edit[] {
  const { fields, start, end } = node;
  if (!fields) return node.isShared ? [] : [{ start, end, text: `${openTitle(node)} }` }];
  const marks = doneFields(node).filter((field) => !isStatus(field.key) || isProgress(field.node.value));
  return marks.map((field) => {
    const index = fields.indexOf(field);
    const previous = fields[index - 1];
    if (!previous) return { start: field.start, end: fields[1]?.start ?? field.node.end, text: "" };
    const from = node.isBlock ? lineBreakBefore(source.text, field.start).start : previous.node.end;
    return { start: from, end: field.node.end, text: "" };
  });
}

type Insertion = Span & { before: string; after: string };

function doneFields(node: DataNode): DataField[] {
  const keys = isRecord(node.value) ? keysFor(node.value, "done") : [];
  return keys.flatMap((key) => node.fields?.find((field) => field.key === key) ?? []);
}

/** YAML allows `done:` with no value, and perhaps a comment right where the value would start. */
function overValue(text: string, { start, end }: Span): Insertion {
  const isEmpty = start === end;
  const before = isEmpty && text[start - 1] === ":" ? " " : "";
  return { start, end, before, after: isEmpty && text[end] === "#" ? " " : "" };
}

/** A new last key, laid out like its neighbours. A task that is plain text has to become an object to carry one. */
function newField(text: string, node: DataNode, key: string): Insertion {
  const last = node.fields?.at(-1);
  if (!last) return { start: node.start, end: node.end, before: `${openTitle(node)}, "${key}": `, after: " }" };
  const lineBreak = lineBreakBefore(text, last.start);
  const margin = text.slice(lineBreak.end, last.start);
  const newline = text.slice(lineBreak.start, lineBreak.end) || (text.includes("\r\n") ? "\r\n" : "\n");
  if (node.isBlock) {
    const rest = /[^\r\n]*/y;
    rest.lastIndex = last.node.end;
    const end = rest.lastIndex + (rest.exec(text)?.[0].length ?? 0);
    return { start: end, end, before: `${newline}${margin.replace(/\S/g, " ")}${key}: `, after: "" };
  }
  const { end } = last.node;
  return { start: end, end, before: `,${/\S/.test(margin) ? " " : newline + margin}"${key}": `, after: "" };
}

function isStatus(key: string): boolean {
  return /status/i.test(key);
}

function openTitle(node: DataNode): string {
  return `{ "title": ${JSON.stringify(node.value)}`;
}

function lineBreakBefore(text: string, offset: number): Span {
  const end = text.lastIndexOf("\n", offset) + 1;
  return { start: Math.max(0, end - (text[end - 2] === "\r" ? 2 : 1)), end };
}
