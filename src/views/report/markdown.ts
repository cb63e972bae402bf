import { formatDuration } from "../../core/time.js";
import { type Say, speaker } from "../../core/words/index.js";
import type { Run } from "../../store/run.js";
import { entryItem } from "../accounts.js";
import { labelled, nested, withAsides } from "../documents/parts.js";
import { aboutTask, firstOf } from "../facts.js";
import { blocks, code, codeBlock, inline, list, quote, section } from "../markdown.js";
import { type Report, reportOf } from "./data.js";
import { totalsOf } from "./history.js";
import { SIGNS } from "./parts.js";
import type { CheckView, TaskView } from "./task-data.js";

/** GitHub takes 65,536, and the description may have more in it than this. */
const MOST_CHARACTERS = 55_000;

/** The report for a pull request, which has the diff already. Long lists are shortened until the whole fits. */
export async function markdownReport(run: Run, state = run.state): Promise<string> {
  const report = await reportOf(run, state);
  const say = speaker(report.language, report.runId);
  for (let most = 512; ; most /= 2) {
    const text = withoutMentions(markdownOf(report, most, say));
    if (text.length <= MOST_CHARACTERS) return text;
    if (most === 1) return blocks(text.slice(0, text.lastIndexOf("\n", MOST_CHARACTERS)), say("page.cut-to-fit"));
  }
}

function markdownOf(report: Report, most: number, say: Say): string {
  const { review, pullRequest } = report;
  const some = (items: string[]): string =>
    list(items.length > most ? [...items.slice(0, most), say("text.more", items.length - most)] : items);
  const said = (who: string | undefined, text: string): string => inline(aboutTask(who, text, say));
  const tasks = report.tasks.length > most ? report.tasks.toSorted(doubtsFirst) : report.tasks;
  const testChanges = report.tasks.flatMap(({ id, testChanges }) =>
    testChanges.map(({ file, how, tests }) =>
      entryItem({ task: id, text: say("text.aside", [file, how]), more: tests }, say),
    ),
  );
  const refusals = report.refusals.map(({ task, attempt, message }) =>
    said(task && attempt ? say("text.aside", [task, say("status.attempt", { attempt })]) : task, message),
  );
  const times = totalsOf(report.spans).map(([kind, ms]) => `${say(`page.span.${kind}`)} ${formatDuration(ms)}`);
  return blocks(
    `# ${SIGNS[report.tone]} ${say("text.labelled", [report.verdict, inline(report.name)])}`,
    quote(report.goal),
    list(
      report.answers
        .slice(0, 3)
        .map(
          (one) =>
            `**${one.question}** ${say("text.aside", [one.answer, inline(one.details.join(say("text.comma")))])}`,
        ),
    ),
    ...report.caveats.map((caveat) => `**${caveat}**`),
    report.wait ? `${say("label.waitingUntil")} ${said(report.wait.until, report.wait.why)}` : "",
    section(
      say("page.title.needs"),
      some(report.needs.map(({ task, text, commands }) => nested(said(task, text), commands.map(code)))),
    ),
    section(say("label.testEdits"), some(testChanges)),
    section(say("label.modelSummary"), report.summary ? quote(report.summary) : ""),
    section(say("label.tasks"), some(tasks.map((task) => taskItem(task, say)))),
    section(
      say("label.finalChecks"),
      some(report.checks.map((check) => checkItem(check, say))),
      review ? blocks(review.verdict, some(review.issues.map(inline))) : "",
    ),
    ...report.accounts.map(({ title, entries }) => section(title, some(entries.map((entry) => entryItem(entry, say))))),
    section(say("page.title.refusals"), some(refusals)),
    section(say("page.title.timeline"), times.join(say("text.comma"))),
    section(say("label.spending"), ...report.spending.map((rows) => table(rows.slice(0, most + 1)))),
    section(say("label.sources"), some(report.sources.map(({ title, url }) => said(title, url)))),
    section(
      say("page.title.rounds"),
      some(pullRequest?.rounds.map(({ round, summary }) => said(`(${round})`, summary)) ?? []),
    ),
    report.repeat ? section(say("label.checkAgain"), say("page.repeat"), codeBlock([report.repeat])) : "",
  );
}

function taskItem(task: TaskView, say: Say): string {
  const { verdict, dependsOn } = task;
  const asides = [...task.asides, dependsOn.length > 0 && say("doc.after", dependsOn.join(", "))];
  const named = inline(withAsides(say, `${task.id}: ${task.title}`, asides));
  const judgement = verdict ? [...verdict.suggestions, verdict.secondOpinion] : [];
  const facts = [
    ...labelled(say, { proof: firstOf(task.proof, 8, say) }),
    ...judgement.flatMap((suggestion) => labelled(say, { suggestion })),
    ...labelled(say, { files: firstOf(task.files, 8, say) }),
  ];
  const checks = task.checks.map((check) => checkItem(check, say));
  return nested(`${SIGNS[task.tone]} **${task.standing}** ${named}`, [...checks, ...facts.map(inline)]);
}

function checkItem({ name, before, after, remark }: CheckView, say: Say): string {
  const result = (passed?: boolean): string =>
    say(passed ? "doc.passed" : passed === false ? "doc.failed" : "doc.not-run");
  const change = say("text.labelled", [code(name), `${result(before)} → ${result(after)}`]);
  return remark ? say("text.aside", [change, inline(remark)]) : change;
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
