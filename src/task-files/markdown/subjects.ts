// What a heading is about, by its words.
import { type Words, words } from "../../core/words/index.js";
import { quote } from "../source.js";
import type { Heading } from "./outline.js";

const FILLER =
  "for|the|maybe|possible|product|and|or|to|do|work|tasks?|items?|ideas?|extras?|enhancements?|improvements?|features?|" +
  "steps?|plans?|goals?|phases?|releases?|versions?|considerations?|polish|工作|任务|计划|规划|事项|优化|改进|功能|扩展|迭代|待办|再做|再说|项|的";

/** True of "Future work" and "Phase 4 (optional)", but not of "Phase 2: optional parameters". */
const isAboutLaterWork = about(
  "backlog|later|optional|deferred|future|icebox|someday|follow[ -]?ups?|后续|可选|暂缓|以后|待办池|" +
    "out[ -]of[ -]scope|not in scope|non[ -]?goals?|won['’]t do|not doing|nice[ -]to[ -]haves?|post[ -]completion|不做|范围之?外|非目标",
  FILLER,
);

export const isAboutCriteria = about(
  "(success|acceptance|completion|exit|validation) criteria|definition of done|done when|validation commands|" +
    "global constraints|验收标准|成功标准|完成标准",
  "overall|final|the|checklist",
);

export const isAboutReview = about("(verification|validation|(self-)?review) checklist", "final|the");

export const isAboutTasks = about(
  "tasks|task list|to[ -]?dos?|steps|implementation|任务|待办|步骤",
  "the|next|open|remaining|list|plan|ordered|列表|清单|事项|实施",
);

export function isPhase({ text }: Heading): boolean {
  return /^\P{L}{0,10}((phase|stage|wave|milestone|chunk)\s*(\d|[A-Z]\b|[IVX]+\b)|阶段\s*[\d一二三四五六七八九十]|第.{1,3}阶段)/iu.test(
    text,
  );
}

/** `headings` are those that a task stands under. */
export function whyLater(headings: Heading[]): Words | undefined {
  const heading = headings.find(isAboutLaterWork);
  return heading && words("task-file.optional.heading", { heading: quote(heading.text) });
}

/** Some part of the heading names the subject, and has no other words than the filler. */
function about(subject: string, filler: string): (heading: Heading) => boolean {
  const named = new RegExp(subject);
  const only = new RegExp(`^(?:${subject}|${filler}|[^\\p{L}])+$`, "u");
  return ({ text }) =>
    text
      .slice(0, 200)
      .toLowerCase()
      .replace(/\s+/g, " ")
      .split(/[:：(（)）[\]【】,，、/|–—]| - /)
      .some((part) => named.test(part) && only.test(part));
}
