import type { RunState } from "../core/state.js";
import { speaker } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { shortDigest } from "../system/digest.js";
import { markdownReport } from "../views/report/markdown.js";
import type { GitHub } from "./github/client.js";
import { parseTarget } from "./github/find.js";
import { MAX_TEXT, publishable } from "./github/marker.js";
import { setDescription } from "./github/open.js";
import { isSame, type Repository } from "./github/remotes.js";
import type { PullRequest as Snapshot } from "./github/snapshot.js";

const END = "<!-- longrun: end of the report. Text outside the report is kept. -->";
const ROOM_FOR_MARKS = 500;
const CLOSING_WORD =
  /\b(clos(?:e[sd]?)|fix(?:e[sd])?|resolve[sd]?)(:?\s+)(?=(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|\S+\/issues\/\d)/gi;

/** The report and the issues that it closes, between two hidden lines by which it is found again. */
export async function descriptionOf(run: Run, base: Repository): Promise<string> {
  const text = withClosingLines(await markdownReport(run), run.state, base);
  return `${openingOf(run.state)}\n\n${publishable(text, run.redact, MAX_TEXT - ROOM_FOR_MARKS)}\n\n${END}`;
}

/** Writes the report again if tasks were dropped since, or a merge would close issues that were not done. */
export async function updateDescription(run: Run, github: GitHub, { id, ref, state, body }: Snapshot): Promise<void> {
  const [start, end] = [body.indexOf(markOf(run.state)), body.lastIndexOf(END)];
  if (state !== "OPEN" || start < 0 || end < start || body.includes(openingOf(run.state))) return;
  const description = await descriptionOf(run, ref);
  await setDescription(github, id, body.slice(0, start) + description + body.slice(end + END.length));
}

function markOf({ runId }: RunState): string {
  return `<!-- longrun: report of ${runId},`;
}

function openingOf(state: RunState): string {
  return `${markOf(state)} version ${shortDigest(droppedFromMission(state).join(), 8)} -->`;
}

/** The fix of a review's finding is no part of what was asked. */
function droppedFromMission({ remarks, dropped = [] }: RunState): string[] {
  const isFix = (task: string): boolean => dropped.some(({ id, origin }) => id === task && origin === "finding");
  return remarks.flatMap(({ kind, task = "" }) => (kind === "dropped" && !isFix(task) ? task : []));
}

/** In a form that closes the issues that were done, and no other. */
export function withClosingLines(report: string, state: RunState, base: Repository): string {
  const { options, tasks, naming } = state;
  if (!options.issue && !options.issues) return report;
  const harmless = report.replace(CLOSING_WORD, "$1$2issue ");
  if (!options.issue) {
    const done = tasks.filter((task) => task.origin === "file" && task.state === "done");
    const lines = done.flatMap(({ id }) => (/^issue-\d+$/.test(id) ? id.replace("issue-", "Closes #") : []));
    return `${lines.join("\n")}\n\n${harmless}`;
  }
  const named = parseTarget(options.issue, "issues");
  const { number, ...repository } = typeof named === "number" ? { ...base, number: named } : named;
  // A pull request cannot close an issue on another server.
  if (repository.host !== base.host) return harmless;
  const issue = `${isSame(repository, base) ? "" : `${repository.owner}/${repository.name}`}#${number}`;
  const isWhole = droppedFromMission(state).length === 0;
  return `${isWhole ? `Closes ${issue}` : speaker(naming.language)("pr.body.part-of", { issue })}\n\n${harmless}`;
}
