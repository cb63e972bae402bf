import { budgetReached } from "./budget.js";
import type { Who } from "./events.js";
import type { Options } from "./options.js";
import { fixOf, saidOf } from "./failure-fix.js";
import type { AgentFailure, Role } from "./session.js";
import type { Hold, Reason, RunState } from "./state.js";
import type { Task } from "./task.js";
import { oneLine } from "./text.js";
import { formatDuration, iso, localTime } from "./time.js";
import { type Words, words } from "./words/index.js";

/** `covers` says who is not asked; `waits` that the hold lifts by itself; `stays` that no fallback is tried. */
const RESPONSE: Record<AgentFailure["class"], { covers: "model" | "agent" | "account"; waits: boolean; stays?: true }> =
  {
    "model-limit": { covers: "model", waits: true },
    "model-unavailable": { covers: "model", waits: false },
    limit: { covers: "agent", waits: true },
    "account-limit": { covers: "account", waits: true },
    quota: { covers: "account", waits: false },
    "account-refused": { covers: "account", waits: false },
    missing: { covers: "account", waits: false },
    transient: { covers: "agent", waits: true, stays: true },
    auth: { covers: "account", waits: false, stays: true },
    budget: { covers: "agent", waits: false, stays: true },
    "too-long": { covers: "agent", waits: false, stays: true },
    unknown: { covers: "agent", waits: false },
  };

const RESET_MARGIN_MS = 60_000;
const WORKLESS_FAILURES_THAT_HOLD = 3;

export type Turn =
  | ({ type: "go" } & Who)
  | { type: "wait"; until: string; why: string; said: Words }
  | { type: "pause"; reason: Reason };

/** What a task has been through, which decides whether the stronger agent takes it. */
type TaskHistory = Pick<Task, "retries" | "escalated">;

/** Who gets the next session in this role; or else how long to wait; or else why the run must pause. */
export function turnFor(state: RunState, role: Role, now: number, task?: TaskHistory): Turn {
  const overBudget = budgetReached(state, now);
  if (overBudget) return { type: "pause", reason: overBudget };
  const holds = liveHolds(state, now);
  const flag = strongerAgent(state.options, role, task) ? "--escalate" : flagFor(role);
  const met: Hold[] = [];
  for (const who of candidates(state, role, task)) {
    const hold = holds.filter((one) => covers(one, who)).sort((a, b) => liftsAt(b) - liftsAt(a))[0];
    if (!hold) return { type: "go", ...who };
    if (RESPONSE[hold.failure.class].stays && hold.until === null) return pauseFor(hold, role, flag);
    met.push(hold);
    if (RESPONSE[hold.failure.class].stays) break;
  }
  const first = met.sort((a, b) => liftsAt(a) - liftsAt(b))[0];

  if (!first) return pause("no-agent", words("agents.none-for-role", { role, flag }));
  return first.until === null ? pauseFor(first, role, flag) : waitFor(state, first, now);
}

/** The agent's or its provider's fault, so it costs the task nothing. A worker's other failures count as an attempt. */
export function isProviderFailure({ class: kind, inARow }: AgentFailure): boolean {
  return inARow !== undefined || (kind !== "unknown" && kind !== "too-long");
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
  // Such a hold lifts at once, and is kept only for its count.
  const triesAgain = (failure.inARow ?? Infinity) < WORKLESS_FAILURES_THAT_HOLD;
  const withoutReset = backsOff ? backoffEnd : triesAgain ? iso(now) : null;
  const until = failure.resetAt ? iso(stated + RESET_MARGIN_MS) : withoutReset;
  const recoveryState = {
    ...state.recoveryState,
    holds: [...live, { ...who, until, failure }],
    failures: failures + (backsOff && !step ? 1 : 0),
    failingSince: triesAgain ? failingSince : (failingSince ?? iso(now)),
  };
  return { ...state, recoveryState };
}

export function liveHolds({ recoveryState }: RunState, now: number): Hold[] {
  return recoveryState.holds.filter((hold) => liftsAt(hold) > now);
}

/** The `--judge` that the user named. It looks at all work; the default judge only at what no check settles. */
export function namedJudge({ judge }: Options): string | undefined {
  return judge === "none" ? undefined : judge;
}

export function agentsFor({ options }: RunState, role: Role, task?: TaskHistory): string[] {
  const { agents, planner, assistant } = options;
  if (role === "judge" && options.judge === undefined) return agents.filter((agent) => !agent.startsWith("cmd:"));
  const judge = namedJudge(options);
  const worker = strongerAgent(options, role, task);
  const named = { worker, planner, assistant, judge, "final-judge": judge }[role];
  if (named) return [named];
  return role === "worker" || role === "planner" ? agents : [];
}

/** While it is held the task waits: the first agent has failed it already, and would only use up its retries. */
function strongerAgent({ escalate }: Options, role: Role, task?: TaskHistory): string | undefined {
  return role === "worker" && task && (task.retries > 0 || task.escalated) ? escalate : undefined;
}

/** `copilot` for every Copilot model; each command of the user's is an account of its own. */
export function accountOf(agent: string): string {
  return /^(cmd|acp):/.test(agent) ? agent : agent.replace(/:.*/s, "");
}

export function nameOf({ agent, model }: Who): string {
  return model ? `${accountOf(agent)}:${model}` : oneLine(agent, 60);
}

export function candidates(state: RunState, role: Role, task?: TaskHistory): Who[] {
  return agentsFor(state, role, task).flatMap((agent) => {
    const models = state.models[agent] ?? [];
    return models.length > 0 ? models.map((model) => ({ agent, model })) : [{ agent }];
  });
}

export function covers(hold: Hold, { agent, model }: Who): boolean {
  if (hold.failure.offersAuto && model === "auto" && hold.model !== "auto") return false;
  const reach = RESPONSE[hold.failure.class].covers;
  if (reach === "agent") return hold.agent === agent;
  return accountOf(hold.agent) === accountOf(agent) && (reach === "account" || hold.model === model);
}

function liftsAt(hold: Hold): number {
  return hold.until === null ? Number.MAX_SAFE_INTEGER : Date.parse(hold.until);
}

export function saidBy(hold: Hold): Words {
  return words("failure.of", { agent: nameOf(hold), why: saidOf(hold.failure) });
}

function waitFor(state: RunState, hold: Hold, now: number): Turn {
  const { maxWait, maxTime } = state.options;
  const since = Date.parse(state.recoveryState.failingSince ?? iso(now));
  const wait = { said: saidBy(hold), until: localTime(hold.until!) };
  if (liftsAt(hold) - since > maxWait) {
    return pause("max-wait", words("agents.wait-past-max-wait", { ...wait, limit: formatDuration(maxWait) }));
  }
  if (budgetReached(state, liftsAt(hold))) {
    return pause("budget", words("agents.wait-past-max-time", { ...wait, limit: formatDuration(maxTime!) }));
  }
  return { type: "wait", until: hold.until!, why: wait.said.message, said: wait.said };
}

function pauseFor(hold: Hold, role: Role, flag: string): Turn {
  const { class: kind } = hold.failure;
  const code = kind === "unknown" || kind === "too-long" ? "agent-failed" : kind;
  return pause(code, words("agents.held", { role, said: saidBy(hold), advice: adviceFor(hold, flag) }));
}

function adviceFor({ agent, failure }: Hold, flag: string): Words {
  const fix = fixOf(failure);
  if (fix) return words("agents.fix-and-resume", { fix, flags: failure.resumeWith ?? [] });
  switch (failure.class) {
    case "budget": {
      const own = accountOf(agent) === "claude" ? "--max-cost" : "--max-credits";
      return words("agents.raise-budget", { flag: failure.resumeWith?.[0] ?? own });
    }
    case "quota":
      return words("agents.add-quota", { flag });
    case "model-unavailable":
      return words("agents.name-another-model", { flags: flag === "--agent" ? ["--model", "ID"] : [flag, "SPEC"] });
    default:
      return words("agents.repair-or-replace", { flag, inARow: failure.inARow });
  }
}

function flagFor(role: Role): string {
  return role === "worker" ? "--agent" : `--${role.replace("final-", "")}`;
}

function pause(code: Reason["code"], said: Words): Turn {
  return { type: "pause", reason: { code, ...said } };
}
