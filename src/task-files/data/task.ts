import { distance } from "fastest-levenshtein";
import type { TaskSpec } from "../../core/task-spec.js";
import { words } from "../../core/words/index.js";
import { cleanId } from "../ids.js";
import { optionalFields } from "../plan.js";
import { NativeTask } from "../schema.js";
import { quote } from "../source.js";
import {
  asText,
  type DataRecord,
  type Field,
  isDeclined,
  isFinished,
  keyNamed,
  keysFor,
  plain,
  without,
  wordOf,
} from "./keys.js";
import { explain, isRecord, type Refuse } from "./tree.js";

const YES = /^(true|yes|y|on|1|x)$/i;
const NO = /^(false|no|n|off|0|)$/i;
const READ_WHOLE: Field[] = ["id", "criteria", "dependsOn", "checks", "mayEdit", "images", "optional", "done"];
/** What a tracker records about an entry says nothing about the work. */
const BOOKKEEPING = /^((created|updated|closed|completed|started)(at|by)|contenthash)$/;

/** One task of a list. Its id is "" when it has none. */
export function readTask(record: DataRecord, refuse: Refuse): TaskSpec {
  const values = (field: Field) => keysFor(record, field).map((key) => asText(record[key]));
  const one = (field: Field) => values(field).find((value) => value !== undefined);
  const list = (field: Field) =>
    values(field)
      .flat()
      .map(asText)
      .filter((value) => value !== undefined);
  const flag = (value: unknown) =>
    typeof value !== "string" ? value : YES.test(value) || (NO.test(value) ? false : value);

  const statusKey = keyNamed(record, "status");
  const status = wordOf(record[statusKey ?? ""]);
  const titleKeys = (["title", "description", "details"] as const).flatMap((field) => keysFor(record, field));
  const titleKey = titleKeys.find((key) => asText(record[key]) !== undefined) ?? "";
  const title = asText(record[titleKey]);
  const inWords = keysFor(record, "description").filter((key) => [record[key]].flat().every(wordOf));
  const description = inWords.flatMap((key) => record[key]).map(wordOf);
  const rest = without(record, [titleKey, ...inWords, ...READ_WHOLE.flatMap((field) => keysFor(record, field))]);
  refuseMisspelling(rest, refuse);
  const result = NativeTask.safeParse(
    {
      id: one("id"),
      title,
      criteria: [...description.filter((text) => text !== title), ...list("criteria")],
      dependsOn: list("dependsOn").flatMap((id) => (typeof id === "string" ? id.split(",").map(cleanId) : id)),
      checks: list("checks"),
      mayEdit: list("mayEdit"),
      images: list("images"),
      optional: flag(one("optional")) ?? isDeclined(status),
      done: keysFor(record, "done")[0] === statusKey ? isFinished(status) : flag(values("done")[0]),
    },
    { reportInput: true },
  );
  if (!result.success) {
    const { path, problem } = explain(result.error);
    const needsQuotes = isRecord(result.error.issues[0]?.input);
    throw refuse(
      keysFor(record, path[0] as Field).slice(0, 1),
      needsQuotes ? words("task-file.needs-quotes", { problem }) : problem,
    );
  }
  const task = result.data;
  const details = detailsOf(rest);
  const isSetAside = task.optional && isDeclined(status);
  return {
    ...task,
    id: cleanId(task.id ?? ""),
    title: task.title.replace(/\s+/g, " "),
    dependsOn: [...new Set(task.dependsOn)].filter(Boolean),
    ...(details && { details }),
    ...optionalFields(isSetAside ? words("task-file.optional.status", { status: quote(status) }) : undefined),
  };
}

/** The keys that LongRun does not act on, as Markdown for the worker. */
function detailsOf(record: DataRecord): string {
  const paragraphs = entriesOf(record).flatMap(([key, value]) => {
    const text = asMarkdown(value, 0);
    if (!text) return [];
    return plain(key) === "details" ? text : `**${key}:**${wordOf(value) ? " " : "\n"}${text}`;
  });
  return paragraphs.join("\n\n");
}

function asMarkdown(value: unknown, depth: number): string {
  if (typeof value !== "object" || value === null) return wordOf(value).replace(/\r\n?/g, "\n");
  if (depth > 8) return JSON.stringify(value);
  const lines = entriesOf(value).flatMap(([key, inner]) => {
    const text = asMarkdown(inner, depth + 1).replaceAll("\n", "\n  ");
    if (!text) return [];
    if (Array.isArray(value)) return `- ${isRecord(inner) ? text.replace(/^( {2})?- /gm, "$1") : text}`;
    return `- ${key}:${wordOf(inner) ? " " : "\n  "}${text}`;
  });
  return lines.join("\n");
}

function entriesOf(value: object): [string, unknown][] {
  return Object.entries(value).filter(([key]) => !BOOKKEEPING.test(plain(key)));
}

/** Unknown keys are the user's own, unless one is so close to ours that ignoring it would lose a check or an order. */
function refuseMisspelling(unknown: DataRecord, refuse: Refuse): void {
  for (const key of Object.keys(unknown)) {
    const meant = ["checks", "dependsOn", "criteria", "mayEdit", "optional"].find(
      (field) => distance(plain(key), plain(field)) <= 2 && plain(key) !== "options",
    );
    if (meant) throw refuse([key], words("task-file.misspelt-key", { key: quote(key), meant }));
  }
}
