import { extname } from "node:path";
import { words } from "../../core/words/index.js";
import type { PlanFile, Skipped } from "../plan.js";
import { problemAt, type Source } from "../source.js";
import { parseJson, parseJsonLines } from "./json.js";
import { isFinished, keyNamed, keysFor, textOf, wordOf } from "./keys.js";
import { type DataFormat, dataTasks } from "./list.js";
import { dataMarkRemovals, dataMarks } from "./marks.js";
import { type DataNode, isRecord, nodeAt, offsetOf, type Refuse } from "./tree.js";
import { parseYaml } from "./yaml.js";

/** A task file in JSON, JSON Lines or YAML. Nothing for Markdown. */
export function dataFile(source: Source, formats: DataFormat[]): PlanFile | undefined {
  const root = parseData(source);
  if (!root) return undefined;
  const refuse: Refuse = (at, problem) => problemAt(source, offsetOf(root, at), problem);
  const { format, listPath, tasks, skipped } = dataTasks(root.value, formats, refuse);
  const located = tasks.flatMap((task) => {
    const node = nodeAt(root, task.path);
    return node ? { ...task, node } : [];
  });
  return {
    read() {
      const top = isRecord(root.value) ? root.value : {};
      const [stray] = keysFor(top, "checks");
      if (stray) throw refuse([stray], words("task-file.stray-checks"));
      return {
        tasks: tasks.map(({ spec, path }) => ({ spec, start: offsetOf(root, path) })),
        skipped: [
          ...skipped.map(({ path, ...rest }) => ({ ...rest, start: offsetOf(root, path) })),
          ...otherLists(root, listPath),
        ],
        criteria: keysFor(top, "criteria")
          .flatMap((key) => top[key])
          .map(wordOf)
          .filter(Boolean),
        background: textOf(top, "description"),
      };
    },
    marks: () => dataMarks(source, located, format),
    blanks: () => located.flatMap(({ node }) => dataMarkRemovals(source, node)),
  };
}

/** Without a telling extension, the opening decides. */
function parseData(source: Source): DataNode | undefined {
  const { name = "", text } = source;
  const extension = extname(name).toLowerCase();
  if (/^\.(md|markdown|mdx)$/.test(extension)) return undefined;
  if (/^\.ya?ml$/.test(extension)) return parseYaml(source);
  const hasLines = /^\.(jsonl|ndjson)$/.test(extension) || /^\{.*\}\s*[\r\n]\{/.test(text.trimStart());
  if (hasLines && !/^\s*\[/.test(text)) return parseJsonLines(source);
  if (/^\.json[c5]?$/.test(extension) || /^\s*(\{|\[\s*["{])/.test(text))
    return parseJson(source, { numbersAsText: true });
  return /^(tasks:\s+(- (?!\[.?\])|\[)|- (title|id):)/m.test(text) ? parseYaml(source) : undefined;
}

/** Lists beside the one that is run, such as another tag of Task Master, that hold open work. */
function otherLists(root: DataNode, listPath: string[]): Skipped[] {
  const isOpenTask = ({ value }: DataNode) => {
    if (!isRecord(value)) return false;
    const looksLikeTask = keyNamed(value, "title") ?? keyNamed(value, "tasks") ?? keysFor(value, "done")[0];
    const state = textOf(value, "done");
    return looksLikeTask !== undefined && state !== "true" && !isFinished(state);
  };
  return (root.fields ?? []).flatMap(({ key, start, node }) => {
    const lists = [node, ...(node.fields ?? []).map((field) => field.node)];
    const count = lists.flatMap(({ items }) => items ?? []).filter(isOpenTask).length;
    if (key === listPath[0] || count === 0) return [];
    return { text: key, start, why: words("task-file.why.other-list", { count, taken: listPath[0] ?? "" }) };
  });
}
