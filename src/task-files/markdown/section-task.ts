import { taskSpec } from "../../core/new-run.js";
import { words } from "../../core/words/index.js";
import { optionalFields, type Skipped } from "../plan.js";
import type { Source } from "../source.js";
import { directiveIn, isOnlyCommands } from "./box-tasks.js";
import { hasBox, lineage } from "./boxes.js";
import type { PlacedTask } from "./dependencies.js";
import { DIRECTIVE } from "./outline.js";
import { whyLater } from "./subjects.js";
import type { TaskSection } from "./task-headings.js";
import { textBetween } from "./text.js";

/** All the text under the heading goes to the worker. A line such as "check:" counts as it does under a box. */
export function sectionTask(source: Source, section: TaskSection, skipped: Skipped[]): PlacedTask {
  const { id, title, done, heading, passages } = section;
  const details = textBetween(source.text, { start: heading.bodyStart, end: heading.end });
  const spec = taskSpec(id, title, {
    ...(details && { details }),
    done,
    ...optionalFields(whyLater(lineage(heading))),
  });
  for (const passage of passages) {
    const [directive, word = ""] = DIRECTIVE.exec(passage.text) ?? [];
    if (!directive || hasBox(passage) || /^(depends|依赖)/i.test(word)) continue;
    const item = { children: [], ...passage };
    const rest = passage.text.slice(directive.length);
    // In a written plan, "Check: the page loads" is as likely to be prose, and prose is never run.
    const isCommand = (text: string) => isOnlyCommands(text) || ("children" in passage && /^`[^`]+`/.test(text));
    if (/^(check|检查)/i.test(word) && !(rest ? [rest] : item.children.map(({ text }) => text)).every(isCommand)) {
      if (!done) skipped.push({ text: passage.text, start: passage.start, why: words("task-file.why.no-command") });
      continue;
    }
    const { checks, mayEdit, images } = directiveIn(source, item);
    spec.checks.push(...checks);
    spec.mayEdit.push(...mayEdit);
    if ("children" in passage) spec.images.push(...images);
  }
  return { spec, start: heading.start, heading: heading.parent, groups: [], lines: passages.map(({ text }) => text) };
}
