import type { CheckResult } from "./check.js";
import type { RunEvent } from "./events.js";
import type { Facts, Harm } from "./facts.js";
import { isSupervised, taskOf } from "./queries.js";
import { remarkMade } from "./records.js";
import type { RunState } from "./state.js";
import type { Evidence, Proof, Refusal, Submission, Task, Verdict, Work } from "./task.js";
import { oneLine, someOf } from "./text.js";
import { type Words, words } from "./words/index.js";

// What each ruling of decide.ts costs, as events.

/** A task's submitted work, and what is known of it so far. */
export interface Case {
  state: RunState;
  task: Task;
  submission: Submission;
  work: Work;
  facts: Partial<Facts>;
  /** The run-wide checks without the work. */
  before: CheckResult[];
}

export interface Need {
  need: keyof Facts;
}

export interface Objection {
  refuse: Refusal;
  verdict?: Verdict;
  /** No check is red, so the user may take the work all the same. */
  approvable?: boolean;
  /** Only the user can settle it. */
  blocks?: boolean;
  /** It uses a retry however the session ended. */
  isFinal?: boolean;
  doubted?: boolean;
  /** The task's checks, which are less red than they were. */
  progress?: CheckResult[];
  /** Tests to put back, or the next attempt would work against bent ones. */
  restore?: string[];
}

export type Ruling =
  | Need
  | Objection
  | { unfinished: true; doubted?: boolean }
  | { conflicts: string[] }
  | { awaits: "judge" | "assistant"; problem: Words; isHeld: boolean }
  | { accept: Evidence; proof?: Proof; before: CheckResult[] };

export type Decision = Need | { events: RunEvent[]; restore?: string[] };

export function need(fact: keyof Facts): Need {
  return { need: fact };
}

export function outcomeOf(work: Case, ruling: Ruling): Decision {
  if ("need" in ruling) return ruling;
  if ("conflicts" in ruling) return { events: [conflict(work, ruling.conflicts)] };
  if ("awaits" in ruling) return { events: waiting(work, ruling) };
  const { state, task, facts } = work;
  const isWatched = "accept" in ruling || (isSupervised(state) && task.openWork?.inTree);
  if (isWatched && !facts.harm) return need("harm");
  if ("accept" in ruling) return accepted(work, ruling);
  const events = [costOf(work, ruling), ...warnings(work, facts.harm ?? [], false)];
  // By hand, the files are the person's own to put right.
  return { events, restore: "restore" in ruling && isSupervised(state) ? ruling.restore : undefined };
}

/** Work that is not accepted uses a retry only if its session claimed to be done, failed or timed out, or a judge refused it. */
function costOf({ task, submission, work, facts }: Case, ruling: Partial<Objection>): RunEvent {
  const { refuse: refusal, progress, doubted, verdict, blocks } = ruling;
  const { outcome, detail = "" } = submission;
  const approvable = ruling.approvable || doubted;
  const about = { task: task.id, tree: work.tree, doubted, approvable, changedTests: facts.guard?.broken };
  const refused = (why: Refusal): RunEvent => ({ type: "task.refused", ...about, refusal: why, verdict, blocks });
  if (outcome === "done" && progress)
    return { type: "task.continued", ...about, why: "progress", refusal, failing: progress };
  if (outcome === "done" || blocks || verdict || ruling.isFinal) return refused(refusal!);
  if (outcome === "blocked") return { type: "task.blocked", ...about, question: detail };
  if (outcome === "failed") {
    const error = submission.said ?? oneLine(detail, 300);
    return refused({ kind: "failed", ...words("refusal.agent-failed", { error }), detail });
  }
  if (outcome === "timed-out") {
    const advice = "Its edits are kept. Work in smaller steps, and start nothing that waits for input.";
    return refused({ kind: "timed-out", ...(submission.said ?? { message: detail }), detail: advice });
  }
  // A red check is to be expected of unfinished work. Any other objection is news for the next session.
  const news = refusal && refusal.kind !== "check" ? refusal : undefined;
  const handover = news && `As it stands, the work would be refused: ${news.message}\n${news.detail}`;
  return { type: "task.continued", ...about, why: outcome, handover };
}

function conflict({ task, work }: Case, files: string[]): RunEvent {
  const handover = `Your last work conflicts with another task's in ${someOf(files)}. Redo it on the files as they are now. To see it: git diff ${work.base} ${work.tree}`;
  return { type: "task.continued", task: task.id, why: "conflict", tree: work.tree, handover };
}

/** The work stays as it is, to be judged and not redone. */
function waiting({ state, task, submission }: Case, ruling: Extract<Ruling, { awaits: string }>): RunEvent[] {
  const { awaits, problem, isHeld } = ruling;
  const waits: Submission = { ...submission, outcome: "done", detail: problem.message, awaits };
  const reason = {
    code: `${awaits}-unavailable` as const,
    ...words("run.task-awaits", { task: task.id, role: awaits, problem }),
  };
  const pause: RunEvent[] = isHeld || !isSupervised(state) ? [] : [{ type: "run.paused", reason }];
  return [{ type: "task.submitted", task: task.id, submission: waits }, ...pause];
}

function accepted(work: Case, { accept: evidence, proof }: Extract<Ruling, { accept: Evidence }>): Decision {
  const { state, task, facts } = work;
  const { delivery, guard, judge, harm } = facts;
  if (!delivery) return need("delivery");
  if ("refusal" in delivery) return outcomeOf(work, { refuse: delivery.refusal, isFinal: true });
  const acceptance: RunEvent = {
    type: "task.accepted",
    task: task.id,
    evidence,
    proof: proof && { ...proof, tests: proof.tests.slice(0, 100) },
    work: { base: work.work.base, tree: delivery.tree, files: delivery.files },
    checks: facts.runWide!,
    yardstick: delivery.testBaseline,
    ownTests: [...new Set([...(task.ownTests ?? []), ...guard!.added])],
    allowedEdits: guard!.allowed,
    editedTests: guard!.edited,
    changedTests: guard!.broken,
    verdict: judge && "verdict" in judge ? judge.verdict : undefined,
    commit: delivery.commit,
  };
  // A task whose work this one wiped out reopens, once: the second time it was meant.
  const reopenings = harm!
    .filter((one) => one.isWhollyUndone && taskOf(state, one.task)?.reopenings === 0)
    .map((one) => reopening(one.task, words("task.undone-by", { task: task.id }), true));
  const remarks = [...doubtsAbout(work), ...(delivery.notCommitted ? [delivery.notCommitted] : [])].map(
    (said): RunEvent => remarkMade("notice", said, task.id),
  );
  return { events: [acceptance, ...reopenings, ...warnings(work, harm!, true), ...remarks] };
}

export function reopening(
  task: string,
  said: Words,
  gone: boolean,
): Extract<RunEvent, { type: "task.reopened" }> & { said: Words } {
  return { type: "task.reopened", task, why: said.message, said, gone };
}

/** Why the work has less evidence than its green checks suggest. */
function doubtsAbout({ facts: { testAwareness, guard, verified, judge } }: Case): Words[] {
  const files = verified?.length ? guard!.mayDefineChecks : [];
  return [
    ...(testAwareness ? [words("remark.no-proof", { why: testAwareness })] : []),
    ...(files.length > 0 ? [words("remark.no-proof", { why: words("remark.may-define-check", { files }) })] : []),
    ...(judge && "problem" in judge ? [words("remark.no-verdict", { problem: judge.problem })] : []),
  ];
}

/** What the work did to finished tasks, for the next brief. Work that is not accepted reopens nothing. */
function warnings({ state, task }: Case, harm: Harm[], isAccepted: boolean): RunEvent[] {
  const found = harm.flatMap(({ task: other, rewritten, undone }) => [
    ...(rewritten.length > 0 ? [words("drift.rewrote", { task: task.id, other, files: rewritten })] : []),
    ...(undone.length > 0 && !isAccepted ? [words("drift.undid", { task: task.id, other, files: undone })] : []),
  ]);
  // Under a supervisor the warnings that stand are this attempt's own. By hand they are older, and have been seen.
  const standing = isSupervised(state) ? state.drift.warnings : [];
  if (found.length === 0 && (!isAccepted || standing.length === state.drift.warnings.length)) return [];
  const findings = [...new Set([...standing, ...found.map(({ message }) => message)])].slice(-5);
  return [{ type: "drift.checked", task: task.id, findings, said: found }];
}
