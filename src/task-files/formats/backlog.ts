import { taskSpec } from "../../core/new-run.js";
import { words } from "../../core/words/index.js";
import { isDeclined, isFinished, keyNamed, textOf, wordOf } from "../data/keys.js";
import { isRecord } from "../data/tree.js";
import { parseYaml } from "../data/yaml.js";
import { cleanId } from "../ids.js";
import { type BoxItem, boxPlace, hasBox, lineage } from "../markdown/boxes.js";
import { frontMatterOf, outlineOf } from "../markdown/outline.js";
import { isAboutCriteria } from "../markdown/subjects.js";
import { taskSectionsOf } from "../markdown/task-headings.js";
import { textBetween } from "../markdown/text.js";
import { editsFor, type Format, optionalFields, type Place } from "../plan.js";
import { quote } from "../source.js";

/** A task file of Backlog.md: one task, named in the front matter. Its boxes are criteria. */
export const backlogTask: Format = (source) => {
  const { text } = source;
  const front = frontMatterOf(text);
  const header = text.slice(0, front?.inner);
  if (!front || !["id", "title", "status"].every((key) => new RegExp(`^${key}\\s*:`, "im").test(header))) return;
  const outline = outlineOf(text);
  const boxes = outline.items.filter(hasBox);
  const criteria = boxes.filter((box) => lineage(box.heading).some(isAboutCriteria));
  // A plan of several tasks may have such front matter too.
  const isTask = (box: BoxItem) =>
    criteria.length === 0 || lineage(box.heading).some(({ text }) => /^tasks/i.test(text));
  const hasTasks =
    boxes.some(isTask) || taskSectionsOf(outline).some(({ heading }) => criteria.length === 0 || heading.level <= 2);
  if (hasTasks) return;

  // Backlog.md writes `assignee: @name`, which YAML forbids.
  const root = parseYaml({ ...source, text: header.replace(/(?<=^(?:assignee|reporter):.*|^\s*- )@/gim, "_") });
  const record = isRecord(root.value) ? root.value : {};
  const status = root.fields?.find(({ key }) => key === keyNamed(record, "status"))?.node;
  const title = textOf(record, "title").replace(/\s+/g, " ");
  if (!status || !title) return;
  const state = wordOf(status.value);
  const task = { id: cleanId(textOf(record, "id")) || "t1", title, done: isFinished(state) };
  const gap = text[status.start - 1] === ":" ? " " : "";
  const statusPlace: Place = { start: status.start, end: status.end, write: (done) => gap + (done ? "Done" : "To Do") };
  const places = [statusPlace, ...criteria.map(boxPlace)];
  const spec = taskSpec(task.id, title, {
    details: textBetween(text, { start: front.end, end: text.length })
      .replace(/^<!-- [A-Z_:]+ -->\n?/gm, "")
      .trim(),
    criteria: criteria.map((box) => box.text.replace(/^#\d+\s+/, "")),
    done: task.done,
    ...optionalFields(isDeclined(state) ? words("task-file.optional.status", { status: quote(state) }) : undefined),
  });
  return {
    read: () => ({ tasks: [{ spec, start: 0 }] }),
    marks: () => [{ ...task, hasOwnId: true, places }],
    blanks: () => editsFor([statusPlace, ...boxes.map(boxPlace)], false),
  };
};
