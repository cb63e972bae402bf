import { complaintOf } from "../../core/settings.js";
import type * as z from "zod";
import { type Words, words } from "../../core/words/index.js";
import { problemAt, quote, type Source, type Span } from "../source.js";

/** A JSON or YAML value that knows where it was written. */
export interface DataNode extends Span {
  value: unknown;
  items?: DataNode[];
  fields?: DataField[];
  /** A YAML mapping laid out by indentation, not braces. */
  isBlock?: boolean;
  /** A YAML anchor or alias: an edit here would reach other places too. */
  isShared?: boolean;
}

export interface DataField {
  key: string;
  start: number;
  node: DataNode;
}

export type DataPath = readonly PropertyKey[];

export type Refuse = (path: DataPath, problem: Words) => Error;

/** Refuses the two things that neither parser can explain. */
export function parsePlainData(source: Source, parse: () => DataNode): DataNode {
  const fence = /^\s*```/.exec(source.text)?.[0];
  if (fence) throw problemAt(source, fence.length, words("task-file.code-block"));
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError ? problemAt(source, 0, words("task-file.too-deep")) : error;
  }
}

export function listNode(span: Span, items: DataNode[]): DataNode {
  return { ...span, items, value: items.map((item) => item.value) };
}

/** A repeated key is refused: the second would silently replace the first. */
export function mapNode(source: Source, span: Span, fields: DataField[]): DataNode {
  const values = new Map<string, unknown>();
  for (const { key, start, node } of fields) {
    if (values.has(key)) throw problemAt(source, start, words("task-file.repeated-key", { key: quote(key) }));
    values.set(key, node.value);
  }
  return { ...span, fields, value: Object.fromEntries(values) };
}

export function nodeAt(root: DataNode, path: DataPath): DataNode | undefined {
  return path.reduce<DataNode | undefined>(
    (node, step) =>
      typeof step === "number" ? node?.items?.[step] : node?.fields?.find(({ key }) => key === step)?.node,
    root,
  );
}

/** Where the path leads, or the last place on the way that exists. */
export function offsetOf(node: DataNode, [step, ...rest]: DataPath): number {
  const field = node.fields?.find(({ key }) => key === step);
  if (field && rest.length === 0) return field.start;
  const child = typeof step === "number" ? node.items?.[step] : field?.node;
  return child ? offsetOf(child, rest) : node.start;
}

/** The first thing that a schema refused, in words that say what to do. Parse with `reportInput`. */
export function explain(error: z.ZodError): { path: DataPath; problem: Words } {
  const issue = error.issues[0] as z.core.$ZodIssue;
  if (issue.code === "unrecognized_keys") {
    const path = [...issue.path, ...issue.keys.slice(0, 1)];
    return { path, problem: words("task-file.unknown-key", { key: nameOf(path) }) };
  }
  const { path } = issue;
  if (issue.code === "invalid_type" && issue.input === undefined) {
    return { path, problem: words("task-file.missing-key", { key: nameOf(path) }) };
  }
  const reason = issue.message.replace(/^Invalid (input|option): /, "").replace(/\.$/, "");
  return { path, problem: words("task-file.bad-value", { key: nameOf(path), reason: complaintOf(reason) }) };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function nameOf(path: DataPath): string {
  return path.length > 0 ? quote(path.map(String).join(".")) : "";
}
