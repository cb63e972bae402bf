import { extname } from "node:path";
import type { DataNode } from "./data-tree.js";
import { parseJson } from "./json-tree.js";
import type { Source } from "./source.js";
import { parseYaml } from "./yaml-tree.js";

/** The data in a JSON or YAML task file; undefined for Markdown. Without a telling extension, the opening decides. */
export function parseData(source: Source): DataNode | undefined {
  const extension = extname(source.name).toLowerCase();
  if (/^\.(md|markdown|mdx)$/.test(extension)) return undefined;
  if (/^\.ya?ml$/.test(extension)) return parseYaml(source);
  if (/^\.json[c5]?$/.test(extension) || /^\s*(\{|\[\s*["{])/.test(source.text)) {
    return parseJson(source, { numbersAsText: true });
  }
  return /^(tasks:\s+(- (?!\[.?\])|\[)|- (title|id):)/m.test(source.text) ? parseYaml(source) : undefined;
}
