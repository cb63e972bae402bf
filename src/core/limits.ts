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
    if (RESPONSE[hold.failure.class].stays && hold.until === null) return pauseFor(hold, role);
    met.push(hold);
    if (RESPONSE[hold.failure.class].stays) break;
  }
  const first = met.sort((a, b) => liftsAt(a) - liftsAt(b))[0];

  if (!first) return pause("no-agent", `The run needs an agent as its ${role}: longrun resume ${flagFor(role)} SPEC`);
  return first.until === null ? pauseFor(first, role) : waitFor(state, first, now);
}

/** The provider's fault, so it costs the task nothing. A worker's other failures count as an attempt. */
export function isProviderFailure(failure: AgentFailure): failure is AgentFailure & { class: Reason["code"] } {
  return failure.class !== "unknown" && failure.class !== "too-long";
}

export function liftsByItself(failure: AgentFailure): boolean {
  return RESPONSE[failure.class].waits;
}

export function withHold(state: RunState, who: Who, said: AgentFailure, now: number): RunState {
  const { failures, failingSince } = state.recoveryState;
  const { backoff } = state.options;
  const stated = Date.parse(said.resetAt ?? "");
  // A reset that has passed says nothing of this failure.
  const failure = stated > now ? said : { ...said, resetAt: undefined };
  const backsOff = RESPONSE[failure.class].waits && !failure.resetAt;
  const live = liveHolds(state, now);
  // Fallbacks and parallel sessions that fail during one wait share that step of the backoff.
  const step = live.find((hold) => hold.until !== null && !hold.failure.resetAt)?.until;
  const backoffEnd = step ?? iso(now + backoff[Math.min(failures, backoff.length - 1)]!);
  const until = failure.resetAt ? iso(stated + RESET_MARGIN_MS) : backsOff ? backoffEnd : null;
  const recoveryState = {
    ...state.recoveryState,
    holds: [...live, { ...who, until, failure }],
    failures: failures + (backsOff && !step ? 1 : 0),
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

function waitFor(state: RunState, hold: Hold, now: number): Turn {
  const { maxWait, maxTime } = state.options;
  const since = Date.parse(state.recoveryState.failingSince ?? iso(now));
  const tooLong = `${saidBy(hold)} — Waiting until ${localTime(hold.until!)} is past`;
  if (liftsAt(hold) - since > maxWait) {
    return pause("max-wait", `${tooLong} --max-wait ${formatDuration(maxWait)}. To try again: longrun resume`);
  }
  if (budgetReached(state, liftsAt(hold))) {
    const advice = "To wait, raise it: longrun resume --max-time MORE";
    return pause("budget", `${tooLong} --max-time ${formatDuration(maxTime!)}. ${advice}`);
  }
  return { type: "wait", until: hold.until!, why: saidBy(hold) };
}

function pauseFor(hold: Hold, role: Role): Turn {
  const flag = flagFor(role);
  const { class: kind, fix } = hold.failure;
  const advice: Partial<Record<typeof kind, string>> = {
    budget: `Raise the budget: longrun resume ${accountOf(hold.agent) === "claude" ? "--max-cost" : "--max-credits"} MORE`,
    quota: `Add quota and run \`longrun resume\`, or name another agent: longrun resume ${flag} SPEC`,
    "model-unavailable": `Name another model: longrun resume ${role === "worker" ? "--model ID" : `${flag} SPEC`}`,
  };
  const then = fix ?? advice[kind] ?? "The work is kept. Put that right.";
  const whose = role === "worker" ? "" : `The ${role.replace("-", " ")}, `;
  const message = `${whose}${saidBy(hold)} — ${then.includes("longrun resume") ? then : `${then} Then: longrun resume`}`;
  return pause(isProviderFailure(hold.failure) ? hold.failure.class : "agent-failed", message);
}

function flagFor(role: Role): string {
  return role === "worker" ? "--agent" : `--${role.replace("final-", "")}`;
}

function pause(code: Reason["code"], message: string): Turn {
  return { type: "pause", reason: { code, message } };
}
