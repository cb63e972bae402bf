import { formatDuration } from "../../core/time.js";
import type { Run } from "../../store/run.js";
import { nested } from "../documents/parts.js";
import { firstOf } from "../facts.js";
import { blocks, code, codeBlock, inline, list, quote, section } from "../markdown.js";
import { totalsOf } from "./charts.js";
import { type CheckView, type Report, reportOf, type TaskView } from "./data.js";
import { SIGNS } from "./parts.js";
import { reportWords, type Say } from "./words.js";

/** GitHub takes 65,536, and the description may have more in it than this. */
const MOST_CHARACTERS = 55_000;

/** The report for a pull request, which has the diff already. Long lists are shortened until the whole fits. */
export async function markdownReport(run: Run, state = run.state): Promise<string> {
  const report = await reportOf(run, state, { diffs: false });
  const say = reportWords(report.language);
  for (let most = 512; ; most /= 2) {
    const text = withoutMentions(markdownOf(report, most, say));
    if (text.length <= MOST_CHARACTERS) return text;
    if (most === 1) return blocks(text.slice(0, text.lastIndexOf("\n", MOST_CHARACTERS)), say("cutToFit"));
  }
}

function markdownOf(report: Report, most: number, say: Say): string {
  const { review, pullRequest } = report;
  const some = (items: string[]): string =>
    list(items.length > most ? [...items.slice(0, most), say("more", items.length - most)] : items);
  const said = (who: string | undefined, text: string): string => inline(who ? say("labelled", who, text) : text);
  const finalJudge = review && say("labelled", say("finalJudge"), say(review.approved ? "approved" : "notApproved"));
  const tasks = report.tasks.length > most ? report.tasks.toSorted(doubtsFirst) : report.tasks;
  return blocks(
    `# ${SIGNS[report.tone]} ${say("labelled", report.verdict, inline(report.name))}`,
    quote(report.goal),
    list(
      report.answers
        .slice(0, 3)
        .map((one) => `**${one.question}** ${say("aside", one.answer, inline(one.details.join(say("comma"))))}`),
    ),
    ...report.caveats.map((caveat) => `**${caveat}**`),
    report.wait ? `${say("waitingUntil")} ${said(report.wait.until, report.wait.why)}` : "",
    section(
      say("needsYou"),
      some(report.needs.map(({ text, command }) => nested(inline(text), command ? [code(command)] : []))),
    ),
    section(say("modelSummary"), report.summary ? quote(report.summary) : ""),
    section(say("tasks"), some(tasks.map((task) => taskItem(task, say)))),
    section(
      say("finalChecks"),
      some(report.checks.map((check) => checkItem(check, say))),
      finalJudge ? blocks(finalJudge, some(review.issues.map(inline))) : "",
    ),
    section(say("refusals"), some(report.refusals.map(({ task, message }) => said(task, message)))),
    section(say("remarks"), some(report.remarks.map(({ task, message }) => said(task, message)))),
    section(
      say("timeline"),
      totalsOf(report.spans)
        .map(([kind, ms]) => `${say(kind)} ${formatDuration(ms)}`)
        .join(say("comma")),
    ),
    section(say("spending"), ...report.spending.map((rows) => table(rows.slice(0, most + 1)))),
    section(say("sources"), some(report.sources.map(({ title, url }) => said(title, url)))),
    section(say("rounds"), some(pullRequest?.rounds.map(({ round, summary }) => said(`(${round})`, summary)) ?? [])),
    report.hasEnded
      ? section(say("checkAgain"), say("repeat"), codeBlock(["longrun verify --receipt receipt.json"]))
      : "",
  );
}

function taskItem(task: TaskView, say: Say): string {
  const { verdict, dependsOn, files } = task;
  const asides = [...task.asides, ...(dependsOn.length > 0 ? [say("after", dependsOn.join(", "))] : [])];
  const title = `${task.id}: ${task.title}`;
  const named = inline(asides.length > 0 ? say("aside", title, asides.join(say("comma"))) : title);
  const judgement = verdict ? [...verdict.suggestions, verdict.secondOpinion ?? ""] : [];
  const testEdits = task.testEdits.map((edit) => say("aside", say("testEdits"), edit));
  return nested(`${SIGNS[task.tone]} **${task.standing}** ${named}`, [
    ...task.checks.map((check) => checkItem(check, say)),
    ...[...judgement.map((text) => text && say("labelled", say("suggestion"), text)), ...testEdits]
      .filter(Boolean)
      .map(inline),
    ...(files.length > 0 ? [inline(say("labelled", say("files"), firstOf(files, 8, say)))] : []),
  ]);
}

function checkItem({ name, before, after, remark }: CheckView, say: Say): string {
  const result = (passed?: boolean): string => say(passed ? "passed" : passed === false ? "checkFailed" : "notRun");
  const change = say("labelled", code(name), `${result(before)} → ${result(after)}`);
  return remark ? say("aside", change, inline(remark)) : change;
}

/** An agent's `@name` must not call anyone to the pull request. Code stays exact. */
function withoutMentions(text: string): string {
  return text.replace(/(`+)[^`\n].*?\1|(?<!\w)@(?=\w)/g, (found) => (found === "@" ? "@\u200b" : found));
}

function doubtsFirst(one: TaskView, other: TaskView): number {
  const order = ["bad", "doubt", "judged", "busy", "idle", "good"];
  return order.indexOf(one.tone) - order.indexOf(other.tone);
}

function table([headings, ...rows]: string[][]): string {
  if (rows.length === 0) return "";
  const line = (cells: string[]): string => `| ${cells.map((cell) => inline(cell.replaceAll("|", "¦"))).join(" | ")} |`;
  return [line(headings!), `|---${"|--:".repeat(headings!.length - 1)}|`, ...rows.map(line)].join("\n");
}
