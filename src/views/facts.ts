import { describeFailure } from "../core/acceptance.js";
import { suiteThatNeverRan } from "../core/completion.js";
import { someOf } from "../core/text.js";
import { BUDGETS, runningSince } from "../core/budget.js";
import { isByHand, openTasks, progressOf, readyTasks } from "../core/queries.js";
import type { Spend } from "../core/session.js";
import type { RunState } from "../core/state.js";
import type { Evidence, Session, Task, Usage } from "../core/task.js";
import { formatDuration } from "../core/time.js";
import { plainLine } from "./plain.js";
import { english, type Say } from "./words.js";

export const EVIDENCE: Evidence[] = ["verified", "tested", "judged", "unverified", "imported"];

/** The state, with whatever qualifies it: `complete, but forced`. */
export function verdictOf(run: RunState, say: Say): string {
  const { state, reason, verification, recoveryState } = run;
  if (reason?.code === "supervisor-died") return say("died");
  if (isByHand(run)) return say("byHand");
  if (state === "running" && recoveryState.waitUntil) return say("waiting");
  if (state !== "complete") return say(state);
  const unread = run.tasks.flatMap(({ id, evidence }) => (evidence === "unverified" ? plainLine(id, 30) : []));
  const suite = suiteThatNeverRan(run);
  if (suite && !verification.forced) return say("completeNoSuite", plainLine(describeFailure(suite), 200));
  if (unread.length > 0 && !verification.forced)
    return say("completeUnread", `${someOf(unread)} ${unread.length > 1 ? "are" : "is"}`);
  if (verification.state === "unverified") return say(verification.forced ? "completeUnproven" : "completeUnverified");
  return say(verification.forced ? "completeForced" : "complete");
}

/** `5/12, 42%`. */
export function progressText(state: RunState, say: Say): string {
  const { done, total, percent } = progressOf(state);
  return `${done}/${total}${say("comma")}${percent}%`;
}

/** `4 verified, 1 judged`. */
export function evidenceCounts({ tasks }: RunState, say: Say): string {
  const counts = EVIDENCE.map((kind) => [kind, tasks.filter((task) => task.evidence === kind).length] as const);
  return counts.flatMap(([kind, count]) => (count > 0 ? `${count} ${say(kind)}` : [])).join(say("comma"));
}

/** What was spent, against each budget. With `now`, time runs on since the last event. */
export function spendingOf(state: RunState, say: Say, now?: number): string {
  const usage = { ...state.usage, timeMs: state.usage.timeMs + (now === undefined ? 0 : runningSince(state, now)) };
  const isSilent = usage.sessions > 0 && (usage.credits ?? usage.costUsd) === null;
  const parts = BUDGETS.flatMap(({ option, figure }) => {
    const [spent, budget] = [usage[figure], state.options[option]];
    const shown = spent === null ? say("unknown") : amount(figure, spent);
    if (budget !== undefined) return say(figure, say("of", shown, amount(figure, budget)));
    const isWorthSaying = spent === null ? isSilent && figure === "costUsd" : usage.sessions > 0;
    return isWorthSaying ? say(figure, shown) : [];
  });
  return parts.join(say("comma"));
}

/** Empty until an agent has worked. */
export function modelOf({ selectedModel, modelControlMode, usage }: RunState, say: Say): string {
  if (modelControlMode === "launcher-enforced") return plainLine(selectedModel, 60);
  return usage.sessions > 0 ? say("agentsChoice") : "";
}

/** The task that is being worked on, or the one to take up next. */
export function currentTask(state: RunState): Task | undefined {
  return state.state === "complete" ? undefined : readyTasks(state)[0];
}

/** The next piece of work, in a few words. */
export function nextStep(state: RunState, say: Say = english): string {
  if (state.state === "complete") return say("stepNone");
  const task = currentTask(state);
  if (task) return taskName(task, 100);
  const blocked = openTasks(state).find((open) => open.state === "blocked");
  if (blocked) return say("stepAnswer", taskName(blocked, 100));
  if (state.tasks.length > 0) return say("stepFinalize");
  return say(isByHand(state) ? "stepAdd" : "stepPlan");
}

/** `api: Add the articles API`. Only the title is ever cut. */
export function taskName({ id, title }: Pick<Task, "id" | "title">, most = 80): string {
  return `${plainLine(id)}: ${plainLine(title, most)}`;
}

/** Where an attempt on a fleet is, and what goes on there: `on 412@build-2: working`. */
export function placeOf({ where, doing }: Pick<Session, "where" | "doing">, say: Say): string {
  if (["workspace", "worktree"].includes(where)) return "";
  return plainLine(say("on", where) + (doing ? `: ${doing}` : ""), 300);
}

/** The first few, and how many more there are. */
export function firstOf(items: string[], most: number, say: Say): string {
  const more = items.length > most ? [say("more", items.length - most)] : [];
  return [...items.slice(0, most), ...more].join(say("semicolon"));
}

/** What one session spent, as far as its agent said. */
export function spendOf(spend: Spend, say: Say): string[] {
  const figures = ["credits", "costUsd", "tokens"] as const;
  return figures.flatMap((figure) => (spend[figure] === null ? [] : say(figure, amount(figure, spend[figure]))));
}

export function amount(figure: keyof Usage, value: number): string {
  if (figure === "timeMs") return formatDuration(value);
  // A small cost must not be rounded to nothing.
  const rounded = value > 0 && value < 0.01 ? value.toPrecision(1) : value.toFixed(2);
  if (figure === "costUsd") return `$${rounded}`;
  return figure === "credits" ? String(Number(rounded)) : String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}
