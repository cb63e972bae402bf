import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";

/** Only `error` is worth another request. */
type ReviewFailure = "error" | "quota" | "too-large" | "no-files" | "other";

export interface ReviewReading {
  verdict: "clean" | "findings" | "needs-human" | "failed" | "unknown";
  failure: ReviewFailure | null;
  /** Findings that have no thread. */
  bodyFindings: BodyFinding[];
}

interface BodyFinding {
  path: string | null;
  line: number | null;
  text: string;
}

const FAILED =
  /^(?:Copilot (?:encountered an error|was unable to|(?:wasn['’]t|was not) able to review|reviewed 0 )|- \*\*Files reviewed:\*\* 0\/).*/im;
const FAILURES: [ReviewFailure, RegExp][] = [
  ["quota", /quota/i],
  ["too-large", /exceeds the maximum/i],
  ["no-files", /review any files|reviewed(?::\*\*)? 0/i],
  ["error", /encountered an error/i],
];
const SOME_FINDINGS =
  /^Copilot reviewed .*generated [1-9]|\*\*(?:Findings|Comments generated):\*\* *[1-9]|(?:^|>|\*\*|# )(?:[1-9]\d* open (?:finding|issue)|Open \([1-9])/im;
const NO_FINDINGS =
  /^(?:- )?\*\*(?:Findings:\*\* None|Comments generated:\*\* 0(?: new)?|0 open findings\*\*|No open issues\*\*)[^\p{L}\p{N}\n]*$/imu;
const OLDER_CLEAN = /^Copilot reviewed \d+ out of \d+ changed files? .*generated (?:no|0) (?:new )?comments\. *$/im;
const VERDICT = /^#{2,4} (\p{Extended_Pictographic}.*)/gmu;
/** The title of a section with a count: `<summary>Suppressed comments (2)`, or `<summary>2 previously missed issues`. */
const SECTION =
  /(?:(?:<summary>(?:<\w+>)*|^#{2,4} |^\*\*)([^<>()\n]{1,80} \([1-9]\d*\))|<summary>(?:<\w+>)*([1-9]\d* [^<>\n]{1,80})).*?(?:<\/summary>|$)/gm;
const BODY_ONLY = /suppressed|previously missed/i;
const HARMLESS = /resolved since last review|files? (?:not )?reviewed|what changed/i;
/** The Markdown parser takes quadratic time on these. */
const DEEP_NESTING = /(?<=^(?:[ \t]{0,8}(?:>|[-*+] |\d{1,9}[.)] )){8}).+/gm;
const SLOW_AND_IRRELEVANT = ["attention", "labelStartLink", "labelStartImage"];

/**
 * Reads the undocumented body of a Copilot review. Only a form that is known to mean "nothing found" is clean;
 * one that is not understood is `unknown`.
 */
export function classifyReview(rawBody: string, commentCount: number): ReviewReading {
  const body = rawBody.replace(/\r\n?/g, "\n").replace(/[\u200b\ufeff]/g, "");
  const prose = withoutQuotations(body);
  const sections = sectionsIn(prose);
  const bodyFindings: BodyFinding[] = [];
  let readUpTo = 0;
  for (const { start, count } of sections.filter(({ title }) => BODY_ONLY.test(title))) {
    if (start <= readUpTo) continue;
    readUpTo = start + sectionLength(prose.slice(start));
    bodyFindings.push(...findingsIn(body.slice(start, readUpTo), prose.slice(start, readUpTo), count));
  }
  const reading = (verdict: ReviewReading["verdict"]): ReviewReading => ({ verdict, failure: null, bodyFindings });

  if (commentCount > 0 || bodyFindings.length > 0 || SOME_FINDINGS.test(prose)) return reading("findings");
  const failure = FAILED.exec(prose)?.[0];
  if (failure)
    return { ...reading("failed"), failure: FAILURES.find(([, says]) => says.test(failure))?.[0] ?? "other" };
  const verdicts = [...prose.matchAll(VERDICT)].map(([, heading = ""]) => heading);
  if (verdicts.some((heading) => /^(🔵|🟡)/u.test(heading))) return reading("needs-human");
  if (sections.some(({ title }) => !HARMLESS.test(title))) return reading("unknown");
  const approves = verdicts.every((heading) => /^(🟢|✅ Ready to approve)/u.test(heading)) && NO_FINDINGS.test(prose);
  return reading((verdicts.length > 0 ? approves : OLDER_CLEAN.test(prose)) ? "clean" : "unknown");
}

/** Blanks out code and block quotes, keeping every offset: a pull request about reviews will quote their markers. */
function withoutQuotations(body: string): string {
  const blank = (text: string) => text.replace(/[^\n]/g, "·");
  let prose = body;
  const pending: Nodes[] = [
    fromMarkdown(body.replace(DEEP_NESTING, blank), { extensions: [{ disable: { null: SLOW_AND_IRRELEVANT } }] }),
  ];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const [start = 0, end = 0] = [node.position?.start.offset, node.position?.end.offset];
    const text = body.slice(start, end);
    let replacement: string | undefined;
    if (node.type === "code" || node.type === "inlineCode" || node.type === "blockquote") replacement = blank(text);
    else if (node.type === "html") replacement = text.replace(/`[^`\n]+`/g, blank);
    else if ("children" in node) pending.push(...node.children);
    if (replacement) prose = prose.slice(0, start) + replacement + prose.slice(end);
  }
  return prose.replace(/<(code|pre)\b.*?<\/\1>/gs, blank);
}

function sectionsIn(prose: string): { title: string; count: number; start: number }[] {
  return [...prose.matchAll(SECTION)].map(({ 0: heading, 1: countLast, 2: countFirst, index }) => {
    const title = countLast ?? countFirst ?? "";
    return { title, count: Number(/\d+(?=\)$)|^\d+/.exec(title)?.[0]), start: index + heading.length };
  });
}

function sectionLength(prose: string): number {
  let depth = 0;
  for (const { 0: token, index } of prose.matchAll(/<\/?details\b|^#{1,3} |^- \*\*(?:Files|Comments|Review) /gm)) {
    if (token === "<details") depth++;
    else if (depth === 0) return index;
    else if (token === "</details") depth--;
  }
  return prose.length;
}

function findingsIn(section: string, prose: string, declared: number): BodyFinding[] {
  const starts = [...prose.matchAll(/<details\b|^\*\*[^\n]+:\d+(?:-\d+)?\*\* *$/gm)].map(({ index }) => index);
  // When the entries cannot be told apart, the whole section is one finding, so that none is lost.
  if (starts.length !== declared) return [{ path: null, line: null, text: section.trim() }];
  return starts.map((start, index) => {
    const end = starts[index + 1];
    const entry = section.slice(start, end);
    const place =
      /^(?:\*\*|`)([^`\n]+):(\d+)(?:-\d+)?(?:\*\*|`) *$/m.exec(entry) ?? /`([^`\n]+):(\d+)[-\d]*`/.exec(entry);
    const text = withoutTags(entry, prose.slice(start, end)).replace(place?.[0] ?? "", "");
    const tidy = text.replace(/\n{3,}/g, "\n\n").trim();
    return { path: place?.[1] ?? null, line: place ? Number(place[2]) : null, text: tidy.replace(/^\* /, "") };
  });
}

function withoutTags(entry: string, prose: string): string {
  const tags = [...prose.matchAll(/<\/?(?:details|summary|strong|picture|source|img)\b[^>]*>/g)];
  return tags.reduceRight((text, { 0: tag, index }) => text.slice(0, index) + text.slice(index + tag.length), entry);
}
