import { quote } from "shell-quote";
import { runningSince } from "../../core/budget.js";
import { openTasks, progressOf, requiredTasks } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import { amount, evidenceCounts, nextStep, spendingOf } from "../facts.js";
import type { Say } from "./words.js";

/** How a result looks. Each has its own sign, as well as its colour. */
export type Tone = "good" | "judged" | "doubt" | "bad" | "busy" | "waiting" | "idle";

export interface Answer {
  question: string;
  answer: string;
  details: string[];
  tone?: Tone;
}

export interface Need {
  text: string;
  command?: string;
}

export function toneOf({ state, verification, recoveryState }: RunState): Tone {
  if (state === "complete") return verification.forced || verification.state === "unverified" ? "doubt" : "good";
  if (state === "running") return recoveryState.waitUntil ? "waiting" : "busy";
  return state === "blocked" ? "bad" : "waiting";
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
export function answersOf(state: RunState, now: number, say: Say): Answer[] {
  const { done, total } = progressOf(state);
  const isComplete = state.state === "complete";
  const isNeeded = needsOf(state, say).length > 0;
  const left = done < total ? say("notDone", total - done) : say("stepNone");
  return [
    {
      question: say("isItDone"),
      answer: total > 0 ? say("tasksOf", done, total) : say("noTasks"),
      details: [isComplete || isInReview(state) ? left : say("labelled", say("next"), nextStep(state, say))],
    },
    { question: say("canITrust"), ...trustIn(state, say) },
    { question: say("whatCost"), ...costOf(state, now, say) },
    {
      question: say("needsMe"),
      answer: say(isNeeded ? "yes" : "no"),
      details: [
        say(isNeeded ? "seeBelow" : isComplete ? "toReview" : state.state === "running" ? "goesOn" : "goesOnByHand"),
      ],
      tone: isNeeded ? "bad" : undefined,
    },
  ];
}

export function needsOf(state: RunState, say: Say): Need[] {
  if (state.state === "complete") return [];
  const blocked = openTasks(state).filter((task) => task.state === "blocked");
  // A report may be of an older run, so its commands name it.
  const run = quote([state.runId]);
  const questions = blocked.map(({ id, question = "" }) => ({
    text: say("labelled", id, question),
    command: `longrun steer --run ${run} --task ${quote([id])} "${say("yourAnswer")}"`,
  }));
  if (!state.reason || state.reason.code === "hosted") return questions;
  // That reason only repeats the first question.
  if (state.reason.code !== "task-blocked") return [...questions, { text: state.reason.message }];
  return [...questions, { text: say("thenResume"), command: `longrun resume ${run}` }];
}

function trustIn(state: RunState, say: Say): Omit<Answer, "question"> {
  const { checks, forced } = state.verification;
  const done = requiredTasks(state).filter((task) => task.state === "done");
  const others = done.filter((task) => task.evidence !== "verified");
  const proven = done.length > 0 ? say("provenOf", done.length - others.length, done.length) : say("nothingYet");
  const green = checks.filter((check) => check.passed).length;
  const final = checks.length > 0 ? say("checksPass", green, checks.length) : say("checksPending");
  return {
    answer: forced ? say("forced") : proven,
    details: [evidenceCounts({ ...state, tasks: forced ? done : others }, say), final].filter(Boolean),
    tone: toneOf(state) === "doubt" || others.some((task) => task.evidence === "unverified") ? "doubt" : undefined,
  };
}

/** Money if an agent named any, then credits, then time. */
function costOf(state: RunState, now: number, say: Say): Omit<Answer, "question"> {
  const { costUsd, credits, timeMs, sessions } = state.usage;
  // The session that carries a run by hand tells LongRun nothing of its spending.
  if (sessions === 0) return { answer: "–", details: [say("noSessions")] };
  const figure = costUsd !== null ? "costUsd" : credits !== null ? "credits" : "timeMs";
  const spent = amount(figure, costUsd ?? credits ?? timeMs + runningSince(state, now));
  const parts = spendingOf(state, say, now).split(say("comma"));
  return {
    answer: figure === "credits" ? say(figure, spent) : spent,
    details: parts.filter((part) => part && part !== say(figure, spent)),
  };
}
