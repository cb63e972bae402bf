import { formatDuration } from "../../core/time.js";
import type { Run } from "../../store/run.js";
import { nested } from "../documents/parts.js";
import { firstOf } from "../facts.js";
import { blocks, code, codeBlock, inline, list, quote, section } from "../markdown.js";
import { totalsOf } from "./charts.js";
import type { Entry } from "./accounts.js";
import { type Report, reportOf } from "./data.js";
import { SIGNS } from "./parts.js";
import type { CheckView, TaskView } from "./task-data.js";
import { type Voice, voiceOf } from "./voice.js";

/** GitHub takes 65,536, and the description may have more in it than this. */
const MOST_CHARACTERS = 55_000;

/** The report for a pull request, which has the diff already. Long lists are shortened until the whole fits. */
export async function markdownReport(run: Run, state = run.state): Promise<string> {
  const report = await reportOf(run, state);
  const voice = voiceOf(report.language, report.runId);
  for (let most = 512; ; most /= 2) {
    const text = withoutMentions(markdownOf(report, most, voice));
    if (text.length <= MOST_CHARACTERS) return text;
    if (most === 1) return blocks(text.slice(0, text.lastIndexOf("\n", MOST_CHARACTERS)), voice.say("page.cut-to-fit"));
  }
}

function markdownOf(report: Report, most: number, voice: Voice): string {
  const { say, word } = voice;
  const { review, pullRequest } = report;
  const some = (items: string[]): string =>
    list(items.length > most ? [...items.slice(0, most), word("more", items.length - most)] : items);
  const said = (who: string | undefined, text: string): string => inline(who ? word("labelled", who, text) : text);
  const entry = ({ task, text, more = [] }: Entry): string => nested(said(task, text), more.map(inline));
  const finalJudge = review && word("labelled", word("finalJudge"), word(review.approved ? "approved" : "notApproved"));
  const tasks = report.tasks.length > most ? report.tasks.toSorted(doubtsFirst) : report.tasks;
  const testChanges = report.tasks.flatMap(({ id, testChanges }) =>
    testChanges.map(({ file, how, tests }) => entry({ task: id, text: word("aside", file, how), more: tests })),
  );
  const refusals = report.refusals.map(({ task, attempt, message }) =>
    said(task && attempt ? word("aside", task, say("page.attempt", { attempt })) : task, message),
  );
  const times = totalsOf(report.spans).map(([kind, ms]) => `${say(`page.span.${kind}`)} ${formatDuration(ms)}`);
  return blocks(
    `# ${SIGNS[report.tone]} ${word("labelled", report.verdict, inline(report.name))}`,
    quote(report.goal),
    list(
      report.answers
        .slice(0, 3)
        .map((one) => `**${one.question}** ${word("aside", one.answer, inline(one.details.join(word("comma"))))}`),
    ),
    ...report.caveats.map((caveat) => `**${caveat}**`),
    report.wait ? `${word("waitingUntil")} ${said(report.wait.until, report.wait.why)}` : "",
    section(
      say("page.title.needs"),
      some(report.needs.map(({ task, text, commands }) => nested(said(task, text), commands.map(code)))),
    ),
    section(word("testEdits"), some(testChanges)),
    section(word("modelSummary"), report.summary ? quote(report.summary) : ""),
    section(word("tasks"), some(tasks.map((task) => taskItem(task, voice)))),
    section(
      word("finalChecks"),
      some(report.checks.map((check) => checkItem(check, voice))),
      finalJudge ? blocks(finalJudge, some(review.issues.map(inline))) : "",
    ),
    ...report.accounts.map(({ title, entries }) => section(title, some(entries.map(entry)))),
    section(say("page.title.refusals"), some(refusals)),
    section(say("page.title.timeline"), times.join(word("comma"))),
    section(word("spending"), ...report.spending.map((rows) => table(rows.slice(0, most + 1)))),
    section(word("sources"), some(report.sources.map(({ title, url }) => said(title, url)))),
    section(
      say("page.title.rounds"),
      some(pullRequest?.rounds.map(({ round, summary }) => said(`(${round})`, summary)) ?? []),
    ),
    report.repeat ? section(word("checkAgain"), say("page.repeat"), codeBlock([report.repeat])) : "",
  );
}

function taskItem(task: TaskView, voice: Voice): string {
  const { say, word } = voice;
  const { verdict, dependsOn } = task;
  const asides = [...task.asides, ...(dependsOn.length > 0 ? [word("after", dependsOn.join(", "))] : [])];
  const title = `${task.id}: ${task.title}`;
  const named = inline(asides.length > 0 ? word("aside", title, asides.join(word("comma"))) : title);
  const labelled = (label: string, text?: string): string[] => (text ? [inline(word("labelled", label, text))] : []);
  const judgement = verdict ? [...verdict.suggestions, verdict.secondOpinion] : [];
  return nested(`${SIGNS[task.tone]} **${task.standing}** ${named}`, [
    ...task.checks.map((check) => checkItem(check, voice)),
    ...labelled(say("page.task.proof"), firstOf(task.proof, 8, word)),
    ...judgement.flatMap((text) => labelled(word("suggestion"), text)),
    ...labelled(word("files"), firstOf(task.files, 8, word)),
  ]);
}

function checkItem({ name, before, after, remark }: CheckView, { word }: Voice): string {
  const result = (passed?: boolean): string => word(passed ? "passed" : passed === false ? "checkFailed" : "notRun");
  const change = word("labelled", code(name), `${result(before)} → ${result(after)}`);
  return remark ? word("aside", change, inline(remark)) : change;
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
