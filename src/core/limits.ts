import { budgetReached } from "./budget.js";
import type { Who } from "./events.js";
import type { AgentFailure, Role } from "./session.js";
import type { Hold, Reason, RunState } from "./state.js";
import { oneLine } from "./text.js";
import { formatDuration, iso, localTime } from "./time.js";

/** `covers` says who is not asked; `waits` that the hold lifts by itself; `stays` that no fallback is tried. */
const RESPONSE: Record<AgentFailure["class"], { covers: "model" | "agent" | "account"; waits: boolean; stays?: true }> =
  {
    "model-limit": { covers: "model", waits: true },
    "model-unavailable": { covers: "model", waits: false },
    limit: { covers: "agent", waits: true },
    "account-limit": { covers: "account", waits: true },
    quota: { covers: "account", waits: false },
    missing: { covers: "account", waits: false },
    transient: { covers: "agent", waits: true, stays: true },
    auth: { covers: "account", waits: false, stays: true },
    budget: { covers: "agent", waits: false, stays: true },
    "too-long": { covers: "agent", waits: false, stays: true },
    unknown: { covers: "agent", waits: false, stays: true },
  };

const RESET_MARGIN_MS = 60_000;

export type Turn =
  ({ type: "go" } & Who) | { type: "wait"; until: string; why: string } | { type: "pause"; reason: Reason };

/** Who gets the next session in this role; or else how long to wait; or else why the run must pause. */
export function turnFor(state: RunState, role: Role, now: number): Turn {
  const overBudget = budgetReached(state, now);
  if (overBudget) return { type: "pause", reason: overBudget };
  const holds = liveHolds(state, now);
  const met: Hold[] = [];
  for (const who of candidates(state, role)) {
    const hold = holds.filter((one) => covers(one, who)).sort((a, b) => liftsAt(b) - liftsAt(a))[0];
    if (!hold) return { type: "go", ...who };
    if (RESPONSE[hold.failure.class].stays && hold.until === null) return pauseFor(hold);
    met.push(hold);
    if (RESPONSE[hold.failure.class].stays) break;
  }
  const first = met.sort((a, b) => liftsAt(a) - liftsAt(b))[0];
  if (!first) {
    return {
      type: "pause",
      reason: {
        code: "no-agent",
        message: `The run needs an agent as its ${role}: longrun resume --${role === "worker" ? "agent" : role} SPEC`,
      },
    };
  }
  return first.until === null ? pauseFor(first) : waitFor(state, first, now);
}

/** The provider's fault, so it costs the task nothing. A worker's other failures count as an attempt. */
export function isProviderFailure(failure: AgentFailure): boolean {
  return failure.class !== "unknown" && failure.class !== "too-long";
}

export function withHold(state: RunState, who: Who, failure: AgentFailure, now: number): RunState {
  const { holds, failures, failingSince } = state.recoveryState;
  const { backoff } = state.options;
  const stated = Date.parse(failure.resetAt ?? "");
  const backoffEnd = RESPONSE[failure.class].waits ? iso(now + backoff[Math.min(failures, backoff.length - 1)]!) : null;
  const until = stated > now && failure.class !== "auth" ? iso(stated + RESET_MARGIN_MS) : backoffEnd;
  const live = holds.filter((hold) => liftsAt(hold) > now);
  // Fallbacks and parallel sessions that fail during one wait are one step of the backoff, not several.
  const isNewStep = until !== null && !live.some((hold) => hold.until !== null && hold.failure.resetAt === undefined);
  const recoveryState = {
    ...state.recoveryState,
    holds: [...live, { ...who, until, failure }],
    failures: failures + (isNewStep ? 1 : 0),
    failingSince: failingSince ?? iso(now),
  };
  return { ...state, recoveryState };
}

export function liveHolds({ recoveryState }: RunState, now: number): Hold[] {
  return recoveryState.holds.filter((hold) => liftsAt(hold) > now);
}

export function agentsFor({ options }: RunState, role: Role): string[] {
  if (role === "worker") return options.agents;
  if (role === "planner") return options.planner ? [options.planner] : options.agents;
  const agent = role === "assistant" ? options.assistant : options.judge;
  return agent ? [agent] : [];
}

/** `copilot` for every Copilot model; each command of the user's is an account of its own. */
export function accountOf(agent: string): string {
  return /^(cmd|acp):/.test(agent) ? agent : agent.replace(/:.*/s, "");
}

export function nameOf({ agent, model }: Who): string {
  return model ? `${accountOf(agent)}:${model}` : oneLine(agent, 60);
}

export function candidates(state: RunState, role: Role): Who[] {
  return agentsFor(state, role).flatMap((agent) => {
    const models = state.models[agent] ?? [];
    return models.length > 0 ? models.map((model) => ({ agent, model })) : [{ agent }];
  });
}

export function covers(hold: Hold, { agent, model }: Who): boolean {
  const reach = RESPONSE[hold.failure.class].covers;
  if (reach === "agent") return hold.agent === agent;
  return accountOf(hold.agent) === accountOf(agent) && (reach === "account" || hold.model === model);
}

function liftsAt(hold: Hold): number {
  return hold.until === null ? Number.MAX_SAFE_INTEGER : Date.parse(hold.until);
}

export function saidBy(hold: Hold): string {
  return `${nameOf(hold)}: ${oneLine(hold.failure.message, 300)}`;
}

function waitFor({ options, recoveryState }: RunState, hold: Hold, now: number): Turn {
  const since = recoveryState.failingSince ? Date.parse(recoveryState.failingSince) : now;
  if (liftsAt(hold) - since <= options.maxWait) return { type: "wait", until: hold.until!, why: saidBy(hold) };
  const tooLong = `Waiting until ${localTime(hold.until!)} is past --max-wait ${formatDuration(options.maxWait)}`;
  return { type: "pause", reason: { code: "max-wait", message: `${saidBy(hold)} ${tooLong}. Then: longrun resume` } };
}

function pauseFor(hold: Hold): Turn {
  const { class: kind, fix } = hold.failure;
  const advice: Partial<Record<typeof kind, string>> = {
    auth: `Log in${fix ? ` (${fix})` : ""}, then: longrun resume`,
    budget: "Raise the budget: longrun resume --max-credits MORE, or --max-cost MORE",
    quota: "Add quota and run `longrun resume`, or name another agent: longrun resume --agent SPEC",
    "model-unavailable": "Name another model: longrun resume --model ID",
  };
  const message = `${saidBy(hold)} — ${advice[kind] ?? `${fix ?? "Put that right"}, then: longrun resume`}`;
  return { type: "pause", reason: { code: isProviderFailure(hold.failure) ? kind : "agent-failed", message } };
}
