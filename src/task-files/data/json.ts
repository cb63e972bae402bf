import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { words } from "../../core/words/index.js";
import { problemAt, type Source } from "../source.js";
import { type DataNode, listNode, mapNode, parsePlainData } from "./tree.js";

/** JSON with comments and trailing commas. `numbersAsText` keeps an id such as 1.10 as it was written. */
export function parseJson(source: Source, { numbersAsText = false } = {}): DataNode {
  return parsePlainData(source, () => treeOf(source, source.text, 0, numbersAsText));
}

/** A value on each line, as one list. */
export function parseJsonLines(source: Source): DataNode {
  return parsePlainData(source, () => {
    const lines = [...source.text.matchAll(/\S[^\r\n]*/g)];
    const items = lines.map(({ 0: line, index }) => treeOf(source, line, index, true));
    // A line with only a comment has no length.
    return listNode(
      { start: 0, end: source.text.length },
      items.filter(({ end }) => end > 0),
    );
  });
}

/** `text` is the part of the source that begins at `base`. */
function treeOf(source: Source, text: string, base: number, numbersAsText: boolean): DataNode {
  const convert = (node: Node): DataNode => {
    const span = { start: base + node.offset, end: base + node.offset + node.length };
    const children = node.children ?? [];
    if (node.type === "array") return listNode(span, children.map(convert));
    if (node.type === "object") {
      const fields = children.map((property) => {
        const [key, value] = property.children as [Node, Node];
        return { key: String(key.value), start: base + key.offset, node: convert(value) };
      });
      return mapNode(source, span, fields);
    }
    const asWritten = numbersAsText && node.type === "number";
    return { ...span, value: asWritten ? source.text.slice(span.start, span.end) : node.value };
  };

  const errors: ParseError[] = [];
  const root = parseTree(withPlainIndents(text), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return root ? convert(root) : { start: 0, end: 0, value: {} };
  throw problemAt(
    source,
    base + error.offset,
    words("task-file.bad-json", { fault: printParseErrorCode(error.error) }),
  );
}

/** Text copied from a web page is indented with no-break spaces. */
function withPlainIndents(text: string): string {
  return text.replace(/^[ \t\u00a0]+/gm, (indent) => " ".repeat(indent.length));
}
