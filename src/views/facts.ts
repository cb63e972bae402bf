import { suiteThatNeverRan } from "../core/completion.js";
import { isByHand, openTasks, progressOf, readyTasks } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Evidence, Session, Task } from "../core/task.js";
import { english, type Say } from "../core/words/index.js";
import { placeName } from "./place.js";
import { plainLine } from "./plain.js";

export const EVIDENCE: Evidence[] = ["verified", "tested", "judged", "unverified", "imported"];

/** The state, with whatever qualifies it: `complete, but forced`. */
export function verdictOf(run: RunState, say: Say): string {
  const { state, reason, verification, recoveryState } = run;
  if (reason?.code === "supervisor-died") return say("state.died");
  if (isByHand(run)) return say("state.by-hand");
  if (state === "running" && recoveryState.waitUntil) return say("state.waiting");
  if (state !== "complete") return say(`state.${state}`);
  if (verification.state === "unverified")
    return say(verification.forced ? "state.forced-unverified" : "state.unverified");
  return say(verification.forced ? "state.forced" : "state.complete");
}

/** What a reader must know before trusting the verdict. */
export function warningsOf(state: RunState, say: Say): string[] {
  const tasks = unverifiedTasks(state).map((id) => plainLine(id, 30));
  return [whyNoTestRan(state, say) ?? [], tasks.length > 0 ? say("status.unread", { tasks }) : []].flat();
}

/** Why a completion proves less than it might. */
export function caveatsOf({ verification: { state, forced } }: RunState, say: Say): string[] {
  const results = {
    passed: "doc.passed",
    failed: "doc.failed",
    pending: "doc.not-run",
    unverified: "evidence.unverified",
  } as const;
  return [
    ...(forced ? [say("doc.was-forced", say(results[state]))] : []),
    ...(state === "unverified" ? [say("doc.nothing-to-check")] : []),
  ];
}

export function finalJudgeLine(isApproved: boolean, say: Say): string {
  return say("text.labelled", [say("label.finalJudge"), say(isApproved ? "doc.approved" : "doc.not-approved")]);
}

export function unverifiedTasks({ tasks }: RunState): string[] {
  return tasks.flatMap(({ id, evidence }) => (evidence === "unverified" ? id : []));
}

/** If the test command never reached a test: the line of its output that most likely says why. */
function whyNoTestRan(state: RunState, say: Say): string | undefined {
  const suite = suiteThatNeverRan(state);
  if (!suite) return undefined;
  const output = suite.output.trim().split("\n");
  const why = output.find((line) => /\w*error:|not found|cannot find|no module/i.test(line)) ?? output.at(-1)!;
  return say("status.no-test-reached", {
    name: plainLine(suite.name, 80),
    why: plainLine(why || (suite.cause ?? ""), 160),
  });
}

/** `5/12, 42%`. */
export function progressText(state: RunState, say: Say): string {
  const { done, total, percent } = progressOf(state);
  return `${done}/${total}${say("text.comma")}${percent}%`;
}

/** `4 verified, 1 judged`. */
export function evidenceCounts({ tasks }: RunState, say: Say): string {
  const counts = EVIDENCE.map((kind) => [kind, tasks.filter((task) => task.evidence === kind).length] as const);
  return counts
    .flatMap(([kind, count]) => (count > 0 ? say("status.count-of", { count, what: say(`evidence.${kind}`) }) : []))
    .join(say("text.comma"));
}

/** Empty until an agent has worked. */
export function modelOf({ selectedModel, modelControlMode, usage }: RunState, say: Say): string {
  if (modelControlMode === "launcher-enforced") return plainLine(selectedModel, 60);
  return usage.sessions > 0 ? say("doc.agents-choice") : "";
}

/** The task that is being worked on, or the one to take up next. */
export function currentTask(state: RunState): Task | undefined {
  return state.state === "complete" ? undefined : readyTasks(state)[0];
}

/** The next piece of work, in a few words. */
export function nextStep(state: RunState, say: Say = english): string {
  if (state.state === "complete") return say("step.none");
  const task = currentTask(state);
  if (task) return taskName(task, 100);
  const blocked = openTasks(state).find((open) => open.state === "blocked");
  if (blocked) return say("step.answer", taskName(blocked, 100));
  if (state.tasks.length > 0) return say("step.finalize");
  return say(isByHand(state) ? "step.add" : "step.plan");
}

/** `api: Add the articles API`. Only the title is ever cut. */
export function taskName({ id, title }: Pick<Task, "id" | "title">, most = 80): string {
  return `${plainLine(id)}: ${plainLine(title, most)}`;
}

/** What a blocked task waits for: LongRun's own reason, or its worker's question. Empty for any other task. */
export function questionOf({ blockedBy, question = "" }: Task, say: Say): string {
  return say.text(blockedBy ?? question);
}

/** Where an attempt on a fleet is, and what goes on there: `on 412@build-2: working`. */
export function placeOf({ where, doing }: Pick<Session, "where" | "doing">, say: Say): string {
  const place = placeName(where, say);
  return plainLine(place && doing ? say("text.labelled", [place, doing]) : place, 300);
}

/** The first few, and how many more there are. */
export function firstOf(items: string[], most: number, say: Say): string {
  const more = items.length > most ? [say("text.more", items.length - most)] : [];
  return [...items.slice(0, most), ...more].join(say("text.semicolon"));
}

/** A text, after the task that it is about. */
export function aboutTask(task: string | undefined, text: string, say: Say): string {
  return task ? say("text.labelled", [task, text]) : text;
}

export function capitalized(text: string): string {
  return text[0]!.toUpperCase() + text.slice(1);
}
