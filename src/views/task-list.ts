import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { english, type Say } from "../core/words/index.js";
import { columns } from "./columns.js";
import { questionOf } from "./facts.js";
import { plain, plainLine } from "./plain.js";

/** A line a task, with its state, id and title. Its criteria and checks stand below it. */
export function taskLines(tasks: Task[], say: Say = english): string[] {
  const heads = columns(tasks.map((task) => [say(`state.${task.state}`), plainLine(task.id), described(task, say)]));
  return tasks.flatMap((task, index) => [
    heads[index]!,
    ...termsOf(task, say).map((line) => `    ${plainLine(line, 300)}`),
  ]);
}

/** The plan as it waits for approval. */
export function planLines({ tasks, planning }: RunState, say: Say): string[] {
  const part = (heading: string, items: string[] = []): string[] =>
    items.length > 0 ? [heading, ...items.map((item) => `  - ${plainLine(item, 1_000)}`)] : [];
  return [
    ...taskLines(tasks, say),
    ...part(say("plan.assumptions"), planning.assumptions),
    ...part(say("plan.questions"), planning.questions),
  ];
}

/** All that is known of a task. Its own text is never cut. */
export function wholeTask(task: Task, { steering }: RunState, say: Say): string[] {
  const { proof, refusal, verdict, changedTests = [] } = task;
  const fields = {
    state: [[say(`state.${task.state}`), ...asidesOf({ ...task, question: undefined }, say)].join(", ")],
    headings: task.headings,
    details: task.details?.split("\n"),
    criteria: task.criteria,
    checks: [...task.checks, ...task.gates.map(({ name }) => name)],
    mayEdit: task.mayEdit,
    images: task.images,
    question: task.question && [questionOf(task, say)],
    steering: steering.flatMap((word) => (word.task === task.id ? word.text : [])),
    refusal: refusal && [say.text(refusal), ...refusal.detail.split("\n")],
    summary: task.summary && [task.summary],
    proof: proof && (proof.tests.length > 0 ? proof.tests : proof.checks),
    changedTests: changedTests.flatMap(({ file, tests }) => (tests.length > 0 ? tests : file)),
    verdict: verdict && [`${verdict.score}/10`, ...verdict.suggestions],
    files: task.work?.files,
    commit: task.commit && [task.commit],
  };
  const parts = Object.entries(fields).flatMap(([name, lines]) =>
    lines?.length
      ? [`${say(`field.${name as keyof typeof fields}`)}:`, ...[lines].flat().map((line) => `    ${plain(line)}`)]
      : [],
  );
  return [`${plainLine(task.id)}: ${plain(task.title)}`, ...parts];
}

function termsOf({ criteria, checks }: Task, say: Say): string[] {
  return [
    ...criteria.map((criterion) => `- ${criterion}`),
    ...checks.map((command) => say("task.check-is", { command })),
  ];
}

function described(task: Task, say: Say): string {
  const asides = asidesOf(task, say);
  return `${plainLine(task.title, 200)}${asides.length > 0 ? ` (${asides.join("; ")})` : ""}`;
}

function asidesOf(task: Task, say: Say): string[] {
  const { evidence, attempts, dependsOn, optional, question } = task;
  const because = task.optionalReason ?? task.optionalBecause;
  return [
    evidence && say(`evidence.${evidence}`),
    attempts > 1 && say("doc.attempts", attempts),
    dependsOn.length > 0 && say("task.after", { tasks: dependsOn }),
    optional && say("task.optional", { because: because && say.text(because) }),
    question && questionOf(task, say),
  ].flatMap((aside) => (aside ? plainLine(aside, 200) : []));
}

/** The plan, if the run is paused for its approval. */
export function planToApprove(state: RunState, say: Say): string[] {
  return state.reason?.code === "plan-approval" ? [...planLines(state, say), say("plan.how-to-change"), ""] : [];
}
