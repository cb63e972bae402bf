import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { lineEndOf, unusable } from "./entry.js";

// jsonc-parser's own `modify` reformats the lines around an edit and drops comments beside what it removes.
// These edits touch nothing but the member, so `withoutMember` undoes `withMember` exactly.

const STRING_OR_COMMENT = /"(?:\\.|[^"\\])*"|\/\*.*?\*\/|\/\/.*/g;

export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const problem = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    throw unusable("install.bad-line", {
      line: text.slice(0, errors[0].offset).split("\n").length,
      format: `JSON (${problem.toLowerCase()})`,
    });
  }
  if (tree?.type !== "object") throw unusable("install.no-json-object");
  return tree;
}

/** With one more member at the end of an object, or of an array if there is no `key`. */
export function withMember(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const last = parent.children?.at(-1);
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, parent.offset);
  const isOnOwnLine = last && text.lastIndexOf("\n", last.offset) > parent.offset;
  const indent = isOnOwnLine ? indentAt(text, last.offset) : outer + stepOf(text);
  const name = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const member = lineEndOf(text) + indent + name + printed(value, text, indent);
  if (!last) return text.slice(0, at) + member + (text.slice(at, close) || lineEndOf(text) + outer) + text.slice(close);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

export function withValue(text: string, node: Node, value: unknown): string {
  return text.slice(0, node.offset) + printed(value, text, indentAt(text, node.offset)) + text.slice(endOf(node));
}

/** Without this value, and without its key if it has one. */
export function withoutMember(text: string, value: Node): string {
  const member = value.parent?.type === "property" ? value.parent : value;
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const spaces = text.slice(0, member.offset).trimEnd().length;
  // The line break before it may be what ends a comment.
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  const line = text.slice(text.lastIndexOf("\n", spaces - 1) + 1, spaces);
  const endsComment = line.match(STRING_OR_COMMENT)?.at(-1)?.startsWith("//");
  const cuts = [[endsComment && !endsLine ? member.offset : spaces, endOf(member)]];
  if (comma !== undefined) cuts.push([comma, comma + 1]);
  return cuts.sort((a, b) => b[0]! - a[0]!).reduce((rest, [from, to]) => rest.slice(0, from) + rest.slice(to), text);
}

/** It has no member and no comment. */
export function isBare(text: string, node: Node): boolean {
  return /^[{[]\s*[}\]]$/.test(text.slice(node.offset, endOf(node)));
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function printed(value: unknown, text: string, indent: string): string {
  return JSON.stringify(value, null, stepOf(text)).replaceAll("\n", lineEndOf(text) + indent);
}

function stepOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
