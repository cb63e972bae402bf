import { addSpend } from "./budget.js";
import type { RunEvent, Who } from "./events.js";
import { nameOf } from "./limits.js";
import type { Role } from "./session.js";
import type { Usage } from "./task.js";

/** What one agent, with one model, did in a run and what that cost. */
export interface AgentUsage extends Usage {
  name: string;
  roles: Role[];
  /** The tasks whose accepted work it handed in. */
  accepted: string[];
  /** How many of its attempts were refused. */
  refused: number;
}

const UNUSED = { accepted: [], refused: 0, sessions: 0, timeMs: 0, credits: null, costUsd: null, tokens: null };

/** In the order in which the agents first worked. */
export function usageByAgent(journal: RunEvent[]): AgentUsage[] {
  const agents = new Map<string, AgentUsage>();
  const lastWorker = new Map<string | undefined, Who>();
  const update = (who: Who | undefined, change: (usage: AgentUsage) => Partial<AgentUsage>): void => {
    if (!who) return;
    const key = JSON.stringify([who.agent, who.model]);
    const usage = agents.get(key) ?? { ...UNUSED, name: nameOf(who), roles: [] };
    agents.set(key, { ...usage, ...change(usage) });
  };
  for (const event of journal) {
    if (event.type === "session.started") {
      if (event.role === "worker") lastWorker.set(event.task, event);
      update(event, ({ roles, sessions }) => ({ roles: [...new Set([...roles, event.role])], sessions: sessions + 1 }));
    } else if (event.type === "session.ended") {
      update(event, (usage) => ({ ...addSpend(usage, event.spend), timeMs: usage.timeMs + event.timeMs }));
    } else if (event.type === "task.accepted") {
      update(lastWorker.get(event.task), ({ accepted }) => ({ accepted: [...new Set([...accepted, event.task])] }));
    } else if (event.type === "task.refused") {
      update(lastWorker.get(event.task), ({ refused }) => ({ refused: refused + 1 }));
    }
  }
  return [...agents.values()];
}
