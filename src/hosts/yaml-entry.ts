import { type Document, isMap, isSeq, parseDocument, type ScalarTag, stringify, type YAMLSeq } from "yaml";
import { type Entry, lineEndOf, unusable } from "./entry.js";

/** JavaScript that DSH evaluates as it starts, written `!!js`. */
export class Expression {
  constructor(readonly code: string) {}
}

const JS_TAG: ScalarTag = {
  tag: "tag:yaml.org,2002:js",
  identify: (value) => value instanceof Expression,
  resolve: (code) => new Expression(code),
  stringify: ({ value }) => JSON.stringify((value as Expression).code),
};

/** One `insert` at the end of a patch file of DeepSeek Harness, which is a YAML list. */
export function patchEntry(path: string, rows: { id: string }[]): Entry {
  const patch = stringify([{ insert: rows }], { lineWidth: 0, aliasDuplicateObjects: false, customTags: [JS_TAG] });
  const find = (text: string): { at: number; end: number; value: unknown } | undefined => {
    const { list, document } = read(text);
    const ours = list?.items.find((item) => isMap(item) && item.getIn(["insert", 0, "id"]) === rows[0]?.id);
    if (!isMap(ours) || !ours.range || list?.flow) return undefined;
    const at = text.lastIndexOf("\n", text.lastIndexOf("-", ours.range[0])) + 1;
    return { at, end: ours.range[1], value: ours.toJS(document) };
  };
  return {
    path,
    put(text) {
      const { list, document } = read(text);
      if (list?.flow && list.items.length > 0) {
        list.flow = false;
        return this.put(document.toString({ lineWidth: 0 }));
      }
      const indent = list && !list.flow ? /[ ]*$/.exec(text.slice(0, list.range![0]))![0] : "";
      const lines = patch.replace(/^(?=.)/gm, indent).replaceAll("\n", lineEndOf(text));
      const ours = find(text);
      if (ours && JSON.stringify(ours.value) === JSON.stringify({ insert: rows })) return text;
      if (ours) return text.slice(0, ours.at) + lines + text.slice(ours.end);
      const rest = list?.flow ? text.slice(0, list.range![0]) + text.slice(list.range![1]).trimStart() : text;
      const whole = rest.replace(/[^\n]$/, `$&${lineEndOf(text)}`) + lines;
      read(whole);
      return whole;
    },
    take(text) {
      const ours = find(text);
      if (!ours) return text;
      const rest = text.slice(0, ours.at) + text.slice(ours.end);
      // DSH refuses a file of nothing but comments.
      return rest.trim() === "" ? "" : read(rest).list ? rest : `${rest}[]${lineEndOf(text)}`;
    },
  };
}

function read(text: string): { document: Document; list?: YAMLSeq } {
  const document = parseDocument(text, { logLevel: "silent", customTags: [JS_TAG] });
  const [error] = document.errors;
  if (error) throw unusable("install.bad-line", { line: error.linePos?.[0].line ?? 1, format: "YAML" });
  if (isSeq(document.contents)) return { document, list: document.contents };
  if (document.toJS() !== null) throw unusable("install.no-yaml-list");
  return { document };
}
