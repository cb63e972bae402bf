import { type Document, isAlias, isMap, isSeq, type ParsedNode, parseDocument } from "yaml";
import { words } from "../../core/words/index.js";
import { MAX_FILE_BYTES, problemAt, quote, type Source } from "../source.js";
import { type DataNode, isRecord, listNode, mapNode, parsePlainData } from "./tree.js";

/** Every scalar but null stays text: `1.10` is an id and `true` may be a command. */
export function parseYaml(source: Source): DataNode {
  return parsePlainData(source, () => treeOf(source));
}

function treeOf(source: Source): DataNode {
  const { text } = source;
  const { document, offsetInText } = parseIndented(withPlainBlanks(text));
  const [error] = document.errors;
  if (error) {
    const problem = words("task-file.bad-yaml", { fault: error.code, said: error.message.split(";")[0] ?? "" });
    throw problemAt(source, offsetInText(error.pos[0]), problem);
  }

  const anchors = new Map<string, { value: unknown; size: number }>();
  let aliasedSize = 0;
  const convert = (node: ParsedNode | null, fallbackOffset: number): DataNode => {
    if (!node?.range) return { start: fallbackOffset, end: fallbackOffset, value: null, isShared: true };
    const [start, end] = [offsetInText(node.range[0]), offsetInText(node.range[1])];
    // A block scalar's range takes in the line breaks after it.
    const span = { start, end: start + text.slice(start, end).trimEnd().length };
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      aliasedSize += target?.size ?? 0;
      if (aliasedSize > MAX_FILE_BYTES) throw problemAt(source, start, words("task-file.too-many-aliases"));
      if (target) return { ...span, value: target.value, isShared: true };
      throw problemAt(source, start, words("task-file.no-anchor", { alias: quote(`*${node.source}`) }));
    }
    const aliasedBefore = aliasedSize;
    let result: DataNode;
    if (isSeq(node)) {
      const items = node.items.map((item) => convert(item, start));
      result = listNode(span, items);
    } else if (isMap(node)) {
      const fields = node.items.map((pair) => {
        const key = convert(pair.key, start);
        return {
          key: typeof key.value === "string" ? key.value : "",
          start: key.start,
          node: convert(pair.value, key.end),
        };
      });
      result = { ...mapNode(source, span, fields), isBlock: !node.flow };
      result.value = withMerges(result.value as Record<string, unknown>);
    } else result = { ...span, value: node.value };
    if (node.anchor) anchors.set(node.anchor, { value: result.value, size: end - start + aliasedSize - aliasedBefore });
    return node.anchor ? { ...result, isShared: true } : result;
  };
  return convert(document.contents, 0);
}

/** YAML forbids tabs as indentation, but editors put them there. They are read at the first width that makes sense. */
function parseIndented(text: string): { document: Document.Parsed; offsetInText: (offset: number) => number } {
  const parse = (yaml: string) =>
    parseDocument(yaml, { schema: "failsafe", customTags: ["null"], uniqueKeys: false, prettyErrors: false });
  const asWritten = parse(text);
  const widths = asWritten.errors.some(({ code }) => code === "TAB_AS_INDENT") ? [2, 4, 8] : [];
  for (const width of widths) {
    const offsets: number[] = [];
    const spaced = text.replace(/^([ \t]*)([^\n]*\n?)/gm, (_, margin: string, rest: string, lineStart: number) => {
      const spaces = margin.replaceAll("\t", " ".repeat(width));
      for (let index = -spaces.length; index < rest.length; index++) {
        offsets.push(index < 0 ? lineStart : lineStart + margin.length + index);
      }
      return spaces + rest;
    });
    const document = parse(spaced);
    if (document.errors.length === 0) return { document, offsetInText: (offset) => offsets[offset] ?? text.length };
  }
  return { document: asWritten, offsetInText: (offset) => offset };
}

/** The same offsets, without bare carriage returns or the no-break spaces that come with text from a web page. */
function withPlainBlanks(text: string): string {
  return text
    .replace(/\r(?!\n)/g, "\n")
    .replace(/^[ \t\u00a0-]*(?:\w[\w-]*:\u00a0*)?/gm, (opening) => opening.replaceAll("\u00a0", " "));
}

function withMerges({ "<<": merged, ...own }: Record<string, unknown>): Record<string, unknown> {
  const maps = [own, ...[merged].flat()].filter(isRecord);
  return Object.fromEntries(maps.reverse().flatMap((map) => Object.entries(map)));
}
