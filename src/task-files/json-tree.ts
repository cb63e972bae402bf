import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type DataNode, listNode, mapNode, parsePlainData } from "./data-tree.js";
import { problemAt, type Source } from "./source.js";

const FIXES: Record<string, string> = {
  CommaExpected: "Add the missing comma before this point.",
  ColonExpected: "Add a colon after the key.",
  CloseBraceExpected: "Add the missing }.",
  CloseBracketExpected: "Add the missing ].",
  ValueExpected: "Add the missing value.",
  EndOfFileExpected: "Remove what follows the last bracket.",
  UnexpectedEndOfString: "Close the string on this line.",
  UnexpectedEndOfComment: "Close the comment with */.",
  InvalidEscapeCharacter: "Write a backslash as \\\\.",
  InvalidCharacter: "Write a tab inside a string as \\t.",
};

/** JSON with comments and trailing commas. `numbersAsText` keeps an id such as 1.10 as it was written. */
export function parseJson(source: Source, { numbersAsText = false } = {}): DataNode {
  return parsePlainData(source, () => treeOf(source, numbersAsText));
}

function treeOf(source: Source, numbersAsText: boolean): DataNode {
  const convert = (node: Node): DataNode => {
    const span = { start: node.offset, end: node.offset + node.length };
    const children = node.children ?? [];
    if (node.type === "array") return listNode(span, children.map(convert));
    if (node.type === "object") {
      const fields = children.map((property) => {
        const [key, value] = property.children as [Node, Node];
        return { key: String(key.value), start: key.offset, node: convert(value) };
      });
      return mapNode(source, span, fields);
    }
    const asWritten = numbersAsText && node.type === "number";
    return { ...span, value: asWritten ? source.text.slice(span.start, span.end) : node.value };
  };

  const errors: ParseError[] = [];
  const root = parseTree(withPlainIndents(source.text), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return root ? convert(root) : { start: 0, end: 0, value: {} };
  const fix = FIXES[printParseErrorCode(error.error)] ?? 'Write keys and text in straight double quotes ("…").';
  throw problemAt(source, error.offset, `This is not valid JSON. ${fix}`);
}

/** Text copied from a web page is indented with no-break spaces. */
function withPlainIndents(text: string): string {
  return text.replace(/^[ \t\u00a0]+/gm, (indent) => " ".repeat(indent.length));
}
