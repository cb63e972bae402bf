import { BUDGETS, runningSince } from "../core/budget.js";
import type { Spend } from "../core/session.js";
import type { RunState } from "../core/state.js";
import type { Usage } from "../core/task.js";
import { formatDuration } from "../core/time.js";
import type { Say } from "../core/words/index.js";

const REPORTED = ["credits", "costUsd", "tokens"] as const;

/** `7 sessions in 2 s; $1.20 (limit $5.00)`. With `now`, time runs on since the last event. */
export function spendingOf(state: RunState, say: Say, now?: number): string {
  const { sessions, timeMs: time, ...reported } = spendingParts(state, say, now);
  const counted = sessions && time ? say("spent.in", { sessions, time }) : (sessions ?? time);
  return [counted, Object.values(reported).join(say("text.comma"))].filter(Boolean).join(say("text.semicolon"));
}

/** Each figure that is worth saying, with its budget. */
export function spendingParts(state: RunState, say: Say, now?: number): Partial<Record<keyof Usage, string>> {
  const usage = { ...state.usage, timeMs: state.usage.timeMs + (now === undefined ? 0 : runningSince(state, now)) };
  const hasNoPrice = usage.sessions > 0 && (usage.credits ?? usage.costUsd) === null;
  // A session reports its cost when it ends, so only a run that is over shows that the agent never does.
  const isOver = state.state === "complete" || state.state === "blocked";
  const unknown = (figure: keyof Spend): string =>
    say(figure === "costUsd" && isOver ? "spent.no-cost" : `spent.unknown.${figure}`);
  const parts = BUDGETS.flatMap(({ option, figure }) => {
    const [value, budget] = [usage[figure], state.options[option]];
    const isWorthSaying = value === null ? hasNoPrice && figure === "costUsd" : usage.sessions > 0;
    if (budget === undefined && !isWorthSaying) return [];
    const spent = value === null ? unknown(figure as keyof Spend) : withUnit(figure, value, say);
    if (budget === undefined) return [[figure, spent]];
    const limit = figure === "timeMs" ? withUnit(figure, budget, say) : amount(figure, budget);
    return [[figure, say("spent.limit", { spent, limit })]];
  });
  return Object.fromEntries(parts);
}

/** What one session spent, as far as its agent said. */
export function spendOf(spend: Spend, say: Say): string[] {
  return REPORTED.flatMap((figure) => (spend[figure] === null ? [] : withUnit(figure, spend[figure], say)));
}

export function withUnit(figure: keyof Usage, value: number, say: Say): string {
  if (figure === "timeMs") return say("spent.span", { ms: value });
  return figure === "costUsd" ? amount(figure, value) : say(`spent.${figure}`, { amount: amount(figure, value) });
}

export function amount(figure: keyof Usage, value: number): string {
  if (figure === "timeMs") return formatDuration(value);
  // A small cost must not be rounded to nothing.
  const rounded = value > 0 && value < 0.01 ? value.toPrecision(1) : value.toFixed(2);
  if (figure === "costUsd") return `$${rounded}`;
  return figure === "credits" ? String(Number(rounded)) : String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}
