import { withFix } from "./failure-fix.js";
import type { AgentFailure, Spend } from "./session.js";
import type { Reason, RunState } from "./state.js";
import type { Usage } from "./task.js";
import { formatDuration } from "./time.js";
import { words } from "./words/index.js";

export const BUDGETS = [
  { option: "maxCredits", flag: "--max-credits", figure: "credits" },
  { option: "maxCost", flag: "--max-cost", figure: "costUsd" },
  { option: "maxTokens", flag: "--max-tokens", figure: "tokens" },
  { option: "maxSessions", flag: "--max-sessions", figure: "sessions" },
  { option: "maxTime", flag: "--max-time", figure: "timeMs" },
] as const;

/** What is left of each budget that the run has: at `now`, or else at its last change. */
export function remainingBudget(state: RunState, now?: number): Partial<Record<keyof Usage, number>> {
  const { options } = state;
  const usage = now === undefined ? state.usage : usageAt(state, now);
  const left = BUDGETS.flatMap(({ option, figure }) =>
    options[option] === undefined ? [] : [[figure, options[option] - (usage[figure] ?? 0)]],
  );
  return Object.fromEntries(left);
}

/** Asked before each session. */
export function budgetReached(state: RunState, now: number): Reason | undefined {
  const usage = usageAt(state, now);
  const left = remainingBudget(state, now);
  const reached = BUDGETS.find(({ figure }) => (left[figure] ?? 1) <= 0);
  if (!reached) return undefined;
  const show = reached.figure === "timeMs" ? formatDuration : (figure: number) => String(Number(figure.toFixed(4)));
  const figures = { spent: show(usage[reached.figure] ?? 0), limit: show(state.options[reached.option]!) };
  return { code: "budget", ...words("agents.budget-reached", { ...figures, flag: reached.flag }) };
}

/** The run's budgets in figures that only an agent can report. */
export function reportedBudgets(options: RunState["options"]): { flag: string; figure: keyof Spend }[] {
  return BUDGETS.flatMap(({ option, flag, figure }) =>
    options[option] === undefined || figure === "sessions" || figure === "timeMs" ? [] : { flag, figure },
  );
}

/** A whole session went by without a figure that a budget counts, so more of them could spend without bound. */
export function unmeasured({ options }: RunState, spend: Spend): AgentFailure | undefined {
  const flag = reportedBudgets(options).find(({ figure }) => spend[figure] === null)?.flag;
  if (!flag) return undefined;
  return {
    class: "budget",
    ...words("failure.unmeasured"),
    ...withFix(words("agents.use-another-budget", { flag })),
    resumeWith: [flag, "none", "--max-sessions", "40"],
  };
}

function usageAt(state: RunState, now: number): Usage {
  return { ...state.usage, timeMs: state.usage.timeMs + runningSince(state, now) };
}

/** Time counts while a supervisor is at work or waiting, not while the run is paused. */
export function runningSince(state: RunState, now: number): number {
  return state.state === "running" ? Math.max(0, now - Date.parse(state.updatedAt)) : 0;
}

export function addSpend(usage: Usage, spend: Spend): Usage {
  const sum = (figure: keyof Spend): number | null =>
    spend[figure] === null ? usage[figure] : (usage[figure] ?? 0) + spend[figure];
  return { ...usage, credits: sum("credits"), costUsd: sum("costUsd"), tokens: sum("tokens") };
}
