import type { Check, CheckResult } from "../../core/check.js";
import type { Language } from "../../core/options.js";
import { ownChecks, resultOf } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Evidence, Task, Usage } from "../../core/task.js";
import { localTime } from "../../core/time.js";
import type { Run } from "../../store/run.js";
import { currentActions } from "../activity.js";
import { amount, placeOf, verdictOf } from "../facts.js";
import { plain } from "../plain.js";
import { type Answer, answersOf, isInReview, type Need, needsOf, type Tone, toneOf } from "./answers.js";
import { type Diff, diffsOf } from "./diffs.js";
import { type HeldSession, type Refused, refusalsIn, type Span, sessionsIn, spansIn, spendingBy } from "./history.js";
import { reportWords, type Say } from "./words.js";

/** All that the report, the page and the Markdown show. It is plain data, so it can be sent to a browser. */
export interface Report
  extends Pick<RunState, "runId" | "name" | "goal" | "summary" | "review" | "remarks" | "sources" | "pullRequest"> {
  language: Language;
  asOf: string;
  verdict: string;
  tone: Tone;
  hasEnded: boolean;
  answers: Answer[];
  /** Why a completion proves less than it might. */
  caveats: string[];
  needs: Need[];
  wait: { until: string; why: string } | null;
  tasks: TaskView[];
  checks: CheckView[];
  refusals: Refused[];
  spans: Span[];
  /** Those that belong to no task. */
  sessions: HeldSession[];
  /** Tables, each with its heading first. */
  spending: string[][][];
}

export interface CheckView extends Check {
  before?: boolean;
  after?: boolean;
  remark?: string;
  output?: string;
}

export interface TaskView
  extends Pick<Task, "id" | "title" | "criteria" | "dependsOn" | "evidence" | "verdict" | "summary" | "question"> {
  tone: Tone;
  standing: string;
  asides: string[];
  /** What its agent is doing now. */
  action?: string;
  checks: CheckView[];
  testEdits: string[];
  files: string[];
  diff?: Diff;
  sessions: HeldSession[];
}

const TONES: Record<Evidence | Task["state"], Tone> = {
  verified: "good",
  judged: "judged",
  unverified: "doubt",
  imported: "doubt",
  pending: "idle",
  active: "busy",
  blocked: "bad",
  done: "doubt",
};

export async function reportOf(run: Run, state: RunState, { diffs = true } = {}): Promise<Report> {
  const [now, journal, actions] = [run.clock.now(), run.journal(), currentActions(run)];
  const diffOf = diffs ? await diffsOf(run) : () => undefined;
  const say = reportWords(state.naming.language);
  const sessions = sessionsIn(journal);
  const { runId, name, goal, summary, review, remarks, sources, pullRequest, verification } = state;
  const { waitUntil, waitingFor } = state.recoveryState;
  const isLive = state.state === "running";

  const verdict = isInReview(state) ? say("inReview") : verdictOf(state, say);
  const results = { passed: "passed", failed: "checkFailed", pending: "notRun", unverified: "unverified" } as const;
  const entries = [...(state.start?.checks ?? []), ...state.tasks.flatMap((task) => task.entry ?? [])];
  const report: Report = {
    runId,
    name,
    goal,
    summary,
    review,
    remarks,
    sources,
    pullRequest,
    needs: needsOf(state, say),
    language: state.naming.language,
    asOf: `${localTime(isLive ? now : state.updatedAt)} ${/GMT\S*/.exec(new Date(now).toString())?.[0]}`,
    verdict: `${verdict[0]!.toUpperCase()}${verdict.slice(1)}`,
    tone: toneOf(state),
    hasEnded: state.state === "complete" || state.state === "blocked",
    answers: answersOf(state, now, say),
    caveats: [
      ...(verification.forced ? [say("wasForced", say(results[verification.state]))] : []),
      ...(verification.state === "unverified" ? [say("nothingToCheck")] : []),
    ],
    wait: isLive && waitUntil ? { until: waitUntil, why: waitingFor ?? "" } : null,
    tasks: state.tasks.map((task) => ({
      ...taskView(task, state, say),
      action: isLive ? actions.get(task.id) : undefined,
      diff: diffOf(task),
      sessions: sessions.filter((session) => session.task === task.id),
    })),
    checks: verification.checks.map((result) => checkView(result, resultOf(entries, result), result, say)),
    refusals: refusalsIn(journal).map((refusal) => ({ ...refusal, at: localTime(refusal.at) })),
    spans: spansIn(journal, isLive ? now : undefined),
    sessions: sessions.filter((session) => !session.task),
    spending: [
      table("task", (session) => session.task ?? say(session.role), sessions, say),
      table("model", (session) => session.who, sessions, say),
    ],
  };
  return JSON.parse(JSON.stringify(report, (_, value) => (typeof value === "string" ? plain(value) : value)));
}

function taskView(task: Task, state: RunState, say: Say): Omit<TaskView, "sessions"> {
  const { id, title, criteria, dependsOn, evidence, verdict, summary, question, session, commit } = task;
  const isDone = task.state === "done";
  const isOn = state.state === "running" && task.state === "active";
  const doing = task.optional ? "optional" : isOn && task.submission ? "checking" : task.state;
  const asides = [
    session ? say("attempt", task.attempts) : task.attempts > 1 && say("attempts", task.attempts),
    session && placeOf(session, say),
    commit && say("commit", commit.slice(0, 7)),
    verdict && say("score", verdict.score),
    task.optionalBecause,
  ];
  const checks = ownChecks(task).map((check) => {
    // Its own checks passed when it was accepted, unless the final verification knows better.
    const after = resultOf(state.verification.checks, check) ?? (isDone && task.work ? { passed: true } : undefined);
    return checkView(check, resultOf(task.entry, check), after, say);
  });
  return {
    id,
    title,
    criteria,
    dependsOn,
    evidence,
    verdict,
    summary,
    question,
    checks,
    tone: isDone && checks.some(({ after }) => after === false) ? "doubt" : TONES[evidence ?? task.state],
    standing: say(evidence ?? doing),
    asides: asides.flatMap((aside) => aside || []),
    testEdits: (["allowedEdits", "editedTests"] as const).flatMap((kind) =>
      task[kind]?.length ? say("labelled", say(kind), task[kind].join(", ")) : [],
    ),
    files: task.work?.files ?? [],
  };
}

function checkView(
  check: Check,
  before: CheckResult | undefined,
  after: Partial<CheckResult> = {},
  say: Say,
): CheckView {
  const remarks = [
    check.kind !== "command" && say(`${check.kind}Check`),
    after.tolerated && say("tolerated"),
    after.flaky && say("flaky"),
    after.withOriginals?.length && say("withOriginals", after.withOriginals.join(", ")),
  ];
  const remark = remarks.filter(Boolean).join(say("semicolon"));
  const output = after.passed ? undefined : after.output;
  return { kind: check.kind, name: check.name, before: before?.passed, after: after.passed, remark, output };
}

/** A figure that no agent gave has no column. */
function table(
  by: "task" | "model",
  keyOf: (one: HeldSession) => string,
  sessions: HeldSession[],
  say: Say,
): string[][] {
  const sums = spendingBy(sessions, keyOf);
  const headings = {
    sessions: "sessionsHeld",
    timeMs: "time",
    tokens: "tokenCount",
    credits: "creditCount",
    costUsd: "cost",
  } as const;
  const figures = (Object.keys(headings) as (keyof Usage)[]).filter((one) => sums.some(([, sum]) => sum[one] !== null));
  const cells = (sum: Usage): string[] => figures.map((one) => (sum[one] === null ? "–" : amount(one, sum[one])));
  return [[say(by), ...figures.map((one) => say(headings[one]))], ...sums.map(([name, sum]) => [name, ...cells(sum)])];
}
