import { BUDGETS, runningSince } from "../../core/budget.js";
import { openTasks, progressOf, requiredTasks } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Say } from "../../core/words/index.js";
import { evidenceCounts, nextStep } from "../facts.js";
import { amount, spendingParts, withUnit } from "../spending.js";
import { needsOf } from "./needs.js";

/** How a result looks. Each has its own sign, as well as its colour. */
export type Tone = "good" | "judged" | "doubt" | "bad" | "busy" | "waiting" | "idle";

export interface SummaryCard {
  question: string;
  answer: string;
  details: string[];
  tone?: Tone;
}

export function toneOf({ state, verification, recoveryState, tasks }: RunState): Tone {
  if (state === "running") return recoveryState.waitUntil ? "waiting" : "busy";
  if (state !== "complete") return state === "blocked" ? "bad" : "waiting";
  const needsReading = verification.state === "unverified" || tasks.some((task) => task.evidence === "unverified");
  return verification.forced || needsReading ? "doubt" : "good";
}

/** All is checked, and the run goes on for its pull request. */
export function isInReview(state: RunState): boolean {
  return (
    state.state === "running" &&
    !!state.options.pr &&
    state.verification.state === "passed" &&
    openTasks(state).length === 0
  );
}

/** Is it done, can I trust it, what did it cost, and does it need me? */
export function answersOf(state: RunState, now: number, say: Say): SummaryCard[] {
  const { done, total } = progressOf(state);
  const isComplete = state.state === "complete";
  const isNeeded = needsOf(state, say).length > 0;
  const left = done < total ? say("page.answer.not-done", { count: total - done }) : say("step.none");
  const outlook = isComplete ? "to-review" : state.state === "running" ? "goes-on" : "by-hand";
  return [
    {
      question: say("page.ask.done"),
      answer: total > 0 ? say("page.answer.tasks", { done, total }) : say("page.answer.no-tasks"),
      details: [
        isComplete || isInReview(state) ? left : say("text.labelled", [say("label.next"), nextStep(state, say)]),
      ],
    },
    { question: say("page.ask.trust"), ...trustIn(state, say) },
    { question: say("page.ask.cost"), ...costOf(state, now, say) },
    {
      question: say("page.ask.need"),
      answer: say(isNeeded ? "page.answer.yes" : "page.answer.no"),
      details: [say(`page.answer.${isNeeded ? "below" : outlook}`)],
      tone: !isNeeded ? undefined : state.state === "blocked" ? "bad" : "busy",
    },
  ];
}

function trustIn(state: RunState, say: Say): Omit<SummaryCard, "question"> {
  const { checks, forced } = state.verification;
  const done = requiredTasks(state).filter((task) => task.state === "done");
  const proven = done.filter(({ evidence = "" }) => ["verified", "tested"].includes(evidence)).length;
  const passed = checks.filter((check) => check.passed).length;
  const final =
    checks.length > 0 ? say("page.answer.checks", { passed, total: checks.length }) : say("page.answer.no-checks");
  const answer =
    done.length > 0 ? say("page.answer.proven", { proven, total: done.length }) : say("page.answer.nothing-yet");
  return {
    answer: forced ? say("page.answer.forced") : answer,
    details: [evidenceCounts(state, say), final].filter(Boolean),
    tone: toneOf(state) === "doubt" || done.some((task) => task.evidence === "unverified") ? "doubt" : undefined,
  };
}

/** Money if an agent named any, then credits, then time. */
function costOf(state: RunState, now: number, say: Say): Omit<SummaryCard, "question"> {
  const { costUsd, credits, timeMs, sessions } = state.usage;
  // The session that carries a run by hand tells LongRun nothing of its spending.
  if (sessions === 0) return { answer: "–", details: [say("page.answer.no-sessions")] };
  const figure = costUsd !== null ? "costUsd" : credits !== null ? "credits" : "timeMs";
  const spent = amount(figure, costUsd ?? credits ?? timeMs + runningSince(state, now));
  const answer = figure === "credits" ? withUnit(figure, credits!, say) : spent;
  // The answer's own figure is repeated only if it has a budget.
  const isSaid = ([name]: [string, string]): boolean =>
    name === figure &&
    BUDGETS.every((budget) => budget.figure !== figure || state.options[budget.option] === undefined);
  const parts = Object.entries(spendingParts(state, say, now));
  return { answer, details: parts.flatMap((part) => (isSaid(part) ? [] : part[1])) };
}
