import type { Check, CheckResult } from "../../core/check.js";
import { isByHand, ownChecks, resultOf } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import type { Say } from "../../core/words/index.js";
import { placeOf, questionOf } from "../facts.js";
import type { Tone } from "./answers.js";
import type { Diff } from "./diffs.js";
import type { HeldSession } from "./history.js";

export interface CheckView extends Check {
  before?: boolean;
  after?: boolean;
  remark?: string;
  output?: string;
}

/** A file of the test baseline that the work changed, with the old tests in it that it changed or broke. */
interface TestChange {
  file: string;
  how: string;
  tests: string[];
}

export interface TaskView extends Pick<Task, "id" | "title" | "criteria" | "dependsOn" | "verdict" | "summary"> {
  tone: Tone;
  standing: string;
  /** What its evidence means, once it is done. */
  evidence?: string;
  asides: string[];
  question?: string;
  details?: string;
  checks: CheckView[];
  /** The tests that failed before the work and pass after it. */
  proof: string[];
  testChanges: TestChange[];
  files: string[];
  size?: { added: number; removed: number };
  /** The page leaves these out, and fetches them when the task is opened. */
  diffs?: Diff[];
  sessions: HeldSession[];
}

const TONES: Record<string, Tone> = {
  verified: "good",
  tested: "good",
  judged: "judged",
  pending: "idle",
  paused: "waiting",
  active: "busy",
  checking: "busy",
  blocked: "bad",
};

export function taskView(task: Task, state: RunState, diffs: Diff[], sessions: HeldSession[], say: Say): TaskView {
  const { id, title, criteria, dependsOn, evidence, verdict, summary, session, commit, attempts } = task;
  const isDone = task.state === "done";
  const stage = stageOf(task, state);
  const asides = [
    session ? say("status.attempt", { attempt: attempts }) : attempts > 1 && say("doc.attempts", attempts),
    session && placeOf(session, say),
    commit && say("doc.commit", commit.slice(0, 7)),
    verdict && say("doc.score", verdict.score),
    task.optionalReason ? say.text(task.optionalReason) : task.optionalBecause,
  ];
  const checks = ownChecks(task).map((check) => {
    // Its own checks passed when it was accepted, unless the final verification knows better.
    const after = resultOf(state.verification.checks, check) ?? (isDone && task.work ? { passed: true } : undefined);
    return checkView(check, resultOf(task.entry, check), after, say);
  });
  const files = diffs.flatMap((diff) => diff.files ?? []);
  const lines = (kind: "added" | "removed"): number => files.reduce((sum, file) => sum + file[kind], 0);
  return {
    id,
    title,
    criteria,
    dependsOn,
    verdict,
    summary,
    checks,
    diffs,
    sessions,
    tone: isDone && checks.some(({ after }) => after === false) ? "doubt" : (TONES[evidence ?? stage] ?? "doubt"),
    standing:
      stage === "checking"
        ? say("page.span.checking")
        : say(evidence ? `evidence.${evidence}` : task.optional ? "doc.optional" : `state.${stage}`),
    evidence: evidence && say(`evidence.means.${evidence}`),
    asides: asides.flatMap((aside) => aside || []),
    details: [task.headings?.join(" › "), task.details].filter(Boolean).join("\n"),
    proof: proofOf(task),
    question: task.state === "blocked" ? questionOf(task, say) : undefined,
    testChanges: testChangesOf(task, say),
    files: task.work?.files ?? [],
    size: diffs.length > 0 ? { added: lines("added"), removed: lines("removed") } : undefined,
  };
}

export function checkView(
  check: Check,
  before: CheckResult | undefined,
  after: Partial<CheckResult> = {},
  say: Say,
): CheckView {
  const { kind, name } = check;
  const remarks = [
    kind !== "command" && say(`doc.check.${kind}`),
    after.tolerated && say("doc.tolerated"),
    after.flaky && say("doc.flaky"),
    after.withOriginals?.length && say("doc.with-originals", after.withOriginals.join(", ")),
  ];
  const remark = remarks.filter(Boolean).join(say("text.semicolon"));
  const output = after.passed ? undefined : after.output;
  return { kind, name, before: before?.passed, after: after.passed, remark, output };
}

/** A task is only at work while someone drives the run. */
function stageOf(task: Task, run: RunState): Task["state"] | "checking" | "paused" {
  if (task.state !== "active" || isByHand(run)) return task.state;
  if (run.state !== "running") return "paused";
  return task.submission ? "checking" : "active";
}

/** A check of the task's own is shown anyway, so only the tests that it named are added. */
function proofOf({ proof, entry, changedTests = [] }: Task): string[] {
  const named = (proof?.checks ?? []).flatMap((name) => entry?.find((result) => result.name === name)?.failed ?? name);
  const unchanged = named.filter((test) => !changedTests.some(({ tests }) => tests.includes(test)));
  return [...new Set([...(proof?.tests ?? []), ...unchanged])];
}

function testChangesOf(task: Task, say: Say): TestChange[] {
  const { changedTests = [], allowedEdits = [], editedTests = [] } = task;
  return [...new Set([...changedTests.map(({ file }) => file), ...editedTests, ...allowedEdits])].map((file) => {
    const tests = changedTests.flatMap((change) => (change.file === file ? change.tests : []));
    const how = allowedEdits.includes(file) ? "allowed" : tests.length > 0 ? "broken" : "changed";
    return { file, how: say(`page.test.${how}`), tests };
  });
}
