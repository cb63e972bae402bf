import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Language } from "../../core/options.js";
import { resultOf } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import { localTime } from "../../core/time.js";
import { english, speaker } from "../../core/words/index.js";
import type { Run } from "../../store/run.js";
import type { RunFolder } from "../../store/run-folder.js";
import { type Account, accountsOf } from "../accounts.js";
import { capitalized, caveatsOf, finalJudgeLine, verdictOf, warningsOf } from "../facts.js";
import { plain } from "../plain.js";
import { answersOf, isInReview, type SummaryCard, type Tone, toneOf } from "./answers.js";
import { type DiffSource, diffsOf } from "./diffs.js";
import { type GraphLayout, graphOf } from "./graph.js";
import { type HeldSession, type Refused, refusalsIn, type Span, sessionsIn, spansIn, taskPaying } from "./history.js";
import { type Need, needsOf } from "./needs.js";
import { spendingTables } from "./spending.js";
import { type CheckView, checkView, type TaskView, taskView } from "./task-data.js";

/** All that the report, the page and the Markdown show. It is plain data, so it can be sent to a browser. */
export interface Report extends Pick<RunState, "runId" | "name" | "goal" | "summary" | "sources"> {
  language: Language;
  asOf: string;
  verdict: string;
  tone: Tone;
  answers: SummaryCard[];
  /** Why a completion proves less than it might. */
  caveats: string[];
  needs: Need[];
  wait: { until: string; why: string } | null;
  tasks: TaskView[];
  checks: CheckView[];
  /** The final judge's. */
  review?: { verdict: string; issues: string[] };
  accounts: Account[];
  refusals: Refused[];
  spans: Span[];
  graph?: GraphLayout;
  /** Those that belong to no task. */
  sessions: HeldSession[];
  /** Tables, each with its heading first. */
  spending: string[][][];
  pullRequest: { url: string; outcome?: string; rounds: { round: number; summary: string }[] } | null;
  /** The command that repeats the checks, once there is a receipt. */
  repeat?: string;
}

/** Fields that the views act on, which a secret that happens to be spelled alike must not alter. */
const OURS = /^(kind|tone|role|id|task|runId)$/;

/** Without `source`, it has no diffs and no graph. */
export async function reportOf(run: Run, state: RunState, source?: DiffSource): Promise<Report> {
  const [now, journal] = [run.clock.now(), run.journal()];
  const diffOf = source ? await diffsOf(run, source) : () => [];
  const { runId, name, goal, summary, review, sources, pullRequest, verification } = state;
  const say = speaker(state.naming.language, runId);
  const sessions = sessionsIn(journal);
  const sessionsOf = (task?: string): HeldSession[] => sessions.filter((session) => taskPaying(session) === task);
  const { waitUntil, waitingFor, waitingSaid } = state.recoveryState;
  const isLive = state.state === "running";

  const entries = [...(state.start?.checks ?? []), ...state.tasks.flatMap((task) => task.entry ?? [])];
  const report: Report = {
    runId,
    name,
    goal,
    summary,
    review: review ? { verdict: finalJudgeLine(review.approved, say), issues: review.issues } : undefined,
    sources,
    needs: needsOf(state, say),
    language: state.naming.language,
    asOf: `${localTime(isLive ? now : state.updatedAt)} ${/GMT\S*/.exec(new Date(now).toString())?.[0]}`,
    verdict: capitalized(isInReview(state) ? say("page.in-review") : verdictOf(state, say)),
    tone: toneOf(state),
    answers: answersOf(state, now, say),
    caveats: [...warningsOf(state, say), ...caveatsOf(state, say)],
    wait: isLive && waitUntil ? { until: waitUntil, why: say.text(waitingSaid ?? waitingFor ?? "") } : null,
    tasks: state.tasks.map((task) => taskView(task, state, diffOf(task), sessionsOf(task.id), say)),
    checks: verification.checks.map((result) => checkView(result, resultOf(entries, result), result, say)),
    accounts: accountsOf(state, say),
    refusals: refusalsIn(journal, sessions, say),
    spans: spansIn(journal, isLive ? now : undefined),
    graph: source ? graphOf(state.tasks) : undefined,
    sessions: sessionsOf(undefined),
    spending: spendingTables(journal, sessions, say),
    pullRequest: pullRequest && {
      url: pullRequest.url,
      outcome: pullRequest.outcome && say.text(pullRequest.outcome),
      rounds: pullRequest.rounds.map(({ round, summary: message, line }) => ({
        round,
        summary: say.text({ message, line }),
      })),
    },
    repeat: state.state === "complete" || state.state === "blocked" ? repeatCommand(run.folder) : undefined,
  };
  const safe = (key: string, value: unknown): unknown =>
    typeof value === "string" ? plain(OURS.test(key) ? value : run.redact(value)) : value;
  return JSON.parse(JSON.stringify(report, safe));
}

/** It is typed in the workspace. */
function repeatCommand({ dir, workspace }: RunFolder): string | undefined {
  const receipt = join(dir, "receipt.json");
  return existsSync(receipt) ? english.command("verify", "--receipt", relative(workspace.root, receipt)) : undefined;
}
