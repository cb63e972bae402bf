import { usageByAgent } from "../../core/agent-usage.js";
import { addSpend } from "../../core/budget.js";
import type { JournalEntry } from "../../core/events.js";
import type { Usage } from "../../core/task.js";
import type { Say } from "../../core/words/index.js";
import { amount } from "../spending.js";
import { type HeldSession, taskPaying } from "./history.js";

const FIGURES = ["sessions", "timeMs", "tokens", "credits", "costUsd"] as const;

/** What each agent did and cost, and what each task cost. Each table has its headings first. */
export function spendingTables(journal: JournalEntry[], sessions: HeldSession[], say: Say): string[][][] {
  const agents = usageByAgent(journal);
  // A figure that no agent gave has no column.
  const figures = FIGURES.filter((one) => agents.some((agent) => agent[one] !== null));
  const headings = figures.map((one) => say(`page.figure.${one}`));
  const cells = (sum: Usage): string[] => figures.map((one) => (sum[one] === null ? "–" : amount(one, sum[one])));
  const tasks = new Map<string, Usage>();
  for (const session of sessions) {
    const name = taskPaying(session) ?? say(`role.${session.role}`);
    const [sum, { usage }] = [tasks.get(name), session];
    tasks.set(
      name,
      sum ? { ...addSpend(sum, usage), sessions: sum.sessions + 1, timeMs: sum.timeMs + usage.timeMs } : usage,
    );
  }
  const agentRows = agents.map(({ name, roles, accepted, refused, ...sum }) => {
    const parts = roles.map((role) => say(`role.${role}`)).join(say("text.comma"));
    return [say("text.aside", [name, parts]), `${accepted.length}`, `${refused}`, ...cells(sum)];
  });
  return [
    [[say("page.agent"), say("page.agent.accepted"), say("page.agent.refused"), ...headings], ...agentRows],
    [[say("label.task"), ...headings], ...[...tasks].map(([name, sum]) => [name, ...cells(sum)])],
  ];
}
