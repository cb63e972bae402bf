import { addSpend } from "../../core/budget.js";
import type { JournalEntry } from "../../core/events.js";
import { nameOf } from "../../core/limits.js";
import type { Role } from "../../core/session.js";
import type { Usage } from "../../core/task.js";
import { shorten } from "../../core/text.js";
import { localTime } from "../../core/time.js";
import type { Say } from "../../core/words/index.js";

// What the journal tells beyond the state.

export interface HeldSession {
  /** The journal entry that started it. */
  seq: number;
  at: string;
  role: Role;
  task?: string;
  /** A worker's, counted from 1 for each task. */
  attempt?: number;
  /** It went from task to task, so it is not the first one's to pay for. */
  isShared?: boolean;
  isOpen: boolean;
  who: string;
  where?: string;
  usage: Usage;
  /** Set when it ended other than by finishing. */
  trouble?: string;
}

export interface Refused {
  task?: string;
  attempt?: number;
  at: string;
  message: string;
  detail: string;
}

export interface Span {
  kind: "working" | "checking" | "waiting" | "paused";
  /** Whose time it is. An empty id stands for the run as a whole. */
  tasks: string[];
  from: number;
  ms: number;
}

const NOTHING: Usage = { sessions: 0, timeMs: 0, credits: null, costUsd: null, tokens: null };

export function sessionsIn(journal: JournalEntry[]): HeldSession[] {
  const sessions: HeldSession[] = [];
  const latest = (role: Role, task?: string) => sessions.findLast((one) => one.role === role && one.task === task);
  for (const entry of journal) {
    if (entry.type === "session.started") {
      const { seq, at, role, task, where } = entry;
      const earlier = latest(role, task);
      if (earlier) earlier.isOpen = false;
      const attempt = role === "worker" ? (earlier?.attempt ?? 0) + 1 : undefined;
      const usage = { ...NOTHING, sessions: 1 };
      sessions.push({ seq, at, role, task, attempt, where, isOpen: true, who: nameOf(entry), usage });
    } else if (entry.type === "session.placed") {
      Object.assign(latest("worker", entry.task) ?? {}, { where: entry.where });
    } else if (entry.type === "session.moved") {
      Object.assign(sessions.findLast(({ role }) => role === "worker") ?? {}, { isShared: true });
    } else if (entry.type === "session.ended") {
      const { role, task, ending, spend, timeMs } = entry;
      const trouble = ending.kind === "failed" ? shorten(ending.failure.message, 200) : ending.kind;
      const usage = addSpend({ ...NOTHING, sessions: 1, timeMs }, spend);
      Object.assign(latest(role, task) ?? {}, { usage, isOpen: false }, ending.kind !== "finished" && { trouble });
    } else if (entry.type === "run.resumed") {
      // Only an attempt on a fleet outlives its supervisor.
      for (const session of sessions) session.isOpen &&= session.role === "worker" && !!entry.options.temporal;
    }
  }
  return sessions;
}

export function taskPaying({ task, isShared }: HeldSession): string | undefined {
  return isShared ? undefined : task;
}

export function refusalsIn(journal: JournalEntry[], sessions: HeldSession[], say: Say): Refused[] {
  return journal.flatMap((entry): Refused | [] => {
    const plainly = (why: Parameters<Say["text"]>[0]) => ({
      at: localTime(entry.at),
      message: say.text(why),
      detail: "",
    });
    if (entry.type === "plan.rejected") return plainly(entry.said ?? entry.problem);
    if (entry.type === "task.reopened") return { ...plainly(entry.said ?? entry.why), task: entry.task };
    if (entry.type === "task.rejected")
      return { ...plainly(say("page.you-rejected", { text: entry.why })), task: entry.task };
    if (entry.type !== "task.refused") return [];
    const { task, seq, refusal } = entry;
    const attempt = sessions.findLast((one) => one.attempt && one.task === task && one.seq < seq)?.attempt;
    return { ...plainly(refusal), task, attempt, detail: shorten(refusal.detail, 4_000) };
  });
}

/** Each stretch between two entries has one kind, so the spans add up to the run. `until` extends a live one. */
export function spansIn(journal: JournalEntry[], until?: number): Span[] {
  const spans: Span[] = [];
  const working = new Set<string>();
  let [halted, movedTo]: [Span["kind"]?, string?] = [];
  let [checking, isWaiting] = ["", false];
  for (const [index, entry] of journal.entries()) {
    const task = ("task" in entry && entry.task) || "";
    if (entry.type !== "remark.made" && entry.type !== "run.steered") isWaiting = entry.type === "run.waiting";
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
      case "task.accepted":
        checking = "";
        break;
      case "run.resumed":
      case "run.paused":
      case "run.blocked":
      case "run.completed":
        working.clear();
        [checking, movedTo] = ["", undefined];
        halted = entry.type === "run.resumed" ? undefined : "paused";
        if (entry.type === "run.paused" && entry.reason.code === "hosted") halted = "working";
    }
    const next = journal[index + 1];
    const from = Date.parse(entry.at);
    const ms = (next ? Date.parse(next.at) : (until ?? from)) - from;
    if (ms <= 0) continue;
    // The time before a resume had no supervisor, even if the last one died without a word.
    const idle = halted ?? (next?.type === "run.resumed" ? "paused" : undefined);
    const kind = idle ?? (working.size > 0 ? "working" : isWaiting ? "waiting" : "checking");
    const tasks = idle || kind === "waiting" ? [""] : kind === "working" ? [...working] : [checking];
    const last = spans.at(-1);
    if (last?.kind === kind && last.tasks.join() === tasks.join()) last.ms += ms;
    else spans.push({ kind, tasks, from, ms });
  }
  return spans;
}

/** The time spent on each kind of thing, for the kinds that occurred. */
export function totalsOf(spans: Span[]): [Span["kind"], number][] {
  const total = (kind: string): number => spans.reduce((sum, span) => sum + (span.kind === kind ? span.ms : 0), 0);
  const kinds = ["working", "checking", "waiting", "paused"] as const;
  return kinds.flatMap((kind) => (total(kind) > 0 ? [[kind, total(kind)]] : []));
}
