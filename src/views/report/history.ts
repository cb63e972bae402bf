import { addSpend } from "../../core/budget.js";
import type { JournalEntry } from "../../core/events.js";
import { nameOf } from "../../core/limits.js";
import type { Role } from "../../core/session.js";
import type { Usage } from "../../core/task.js";
import { shorten } from "../../core/text.js";

// What the journal tells beyond the state.

export interface HeldSession {
  /** The journal entry that started it. */
  seq: number;
  role: Role;
  task?: string;
  who: string;
  where?: string;
  usage: Usage;
  /** Set when it ended other than by finishing. */
  trouble?: string;
}

export interface Refused {
  task?: string;
  at: string;
  message: string;
  detail: string;
}

export interface Span {
  kind: "working" | "checking" | "waiting" | "paused";
  label: string;
  from: number;
  ms: number;
  /** How the work that it led to was received. */
  mark?: "accepted" | "refused";
}

const NOTHING: Usage = { sessions: 0, timeMs: 0, credits: null, costUsd: null, tokens: null };

export function sessionsIn(journal: JournalEntry[]): HeldSession[] {
  const sessions: HeldSession[] = [];
  const latest = (role: Role, task?: string) => sessions.findLast((one) => one.role === role && one.task === task);
  const shared = new Set<HeldSession | undefined>();
  for (const entry of journal) {
    if (entry.type === "session.started") {
      const { seq, role, task, where } = entry;
      sessions.push({ seq, role, task, where, who: nameOf(entry), usage: { ...NOTHING, sessions: 1 } });
    } else if (entry.type === "session.placed") {
      Object.assign(latest("worker", entry.task) ?? {}, { where: entry.where });
    } else if (entry.type === "session.moved") {
      shared.add(sessions.findLast(({ role }) => role === "worker"));
    } else if (entry.type === "session.ended") {
      const { role, task, ending, spend, timeMs } = entry;
      const trouble = ending.kind === "failed" ? shorten(ending.failure.message, 200) : ending.kind;
      const usage = addSpend({ ...NOTHING, sessions: 1, timeMs }, spend);
      Object.assign(latest(role, task) ?? {}, { usage }, ending.kind !== "finished" && { trouble });
    }
  }
  // A session that went from task to task is not the first one's to pay for.
  return sessions.map((session) => (shared.has(session) ? { ...session, task: undefined } : session));
}

export function spendingBy(sessions: HeldSession[], keyOf: (session: HeldSession) => string): [string, Usage][] {
  const sums = new Map<string, Usage>();
  for (const session of sessions) {
    const sum = addSpend(sums.get(keyOf(session)) ?? NOTHING, session.usage);
    sums.set(keyOf(session), { ...sum, sessions: sum.sessions + 1, timeMs: sum.timeMs + session.usage.timeMs });
  }
  return [...sums];
}

export function refusalsIn(journal: JournalEntry[]): Refused[] {
  return journal.flatMap((entry): Refused | [] => {
    const { at } = entry;
    if (entry.type === "plan.rejected") return { at, message: entry.problem, detail: "" };
    if (entry.type === "task.reopened") return { at, task: entry.task, message: entry.why, detail: "" };
    if (entry.type !== "task.refused") return [];
    return { at, task: entry.task, message: entry.refusal.message, detail: shorten(entry.refusal.detail, 4_000) };
  });
}

/** Each stretch between two entries has one kind, so the spans add up to the run. `until` extends a live one. */
export function spansIn(journal: JournalEntry[], until?: number): Span[] {
  const spans: Span[] = [];
  const working = new Set<string>();
  let [halted, waitingFor, checking, movedTo]: [Span["kind"]?, string?, string?, string?] = [];
  for (const [index, entry] of journal.entries()) {
    const task = ("task" in entry && entry.task) || "";
    if (entry.type !== "remark.made" && entry.type !== "run.steered") waitingFor = undefined;
    switch (entry.type) {
      case "session.started":
      case "session.ended":
        if (entry.role !== "worker" && entry.role !== "planner") break;
        checking = movedTo ?? task;
        working[entry.type === "session.started" ? "add" : "delete"](checking);
        movedTo = undefined;
        break;
      case "session.moved":
        working.clear();
        if (!entry.asks) working.add(task);
        checking = movedTo = task;
        break;
      case "run.waiting":
        waitingFor = entry.why;
        break;
      case "run.resumed":
      case "run.paused":
      case "run.blocked":
      case "run.completed":
        working.clear();
        movedTo = undefined;
        halted = entry.type === "run.resumed" ? undefined : "paused";
        if (entry.type === "run.paused" && entry.reason.code === "hosted") halted = "working";
        break;
      case "task.accepted":
      case "task.refused":
        Object.assign(spans.at(-1) ?? {}, { mark: entry.type.slice("task.".length) });
    }
    const next = journal[index + 1];
    const from = Date.parse(entry.at);
    const ms = (next ? Date.parse(next.at) : (until ?? from)) - from;
    if (ms <= 0) continue;
    // The time before a resume had no supervisor, even if the last one died without a word.
    const idle = halted ?? (next?.type === "run.resumed" ? "paused" : undefined);
    const kind = idle ?? (working.size > 0 ? "working" : waitingFor === undefined ? "checking" : "waiting");
    const label = { working: [...working].join(", "), waiting: waitingFor, checking, paused: "" }[kind] ?? "";
    const last = spans.at(-1);
    if (last?.kind === kind && last.label === label && !last.mark) last.ms += ms;
    else spans.push({ kind, label, from, ms });
  }
  return spans;
}
