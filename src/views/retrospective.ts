import type { JournalEntry } from "../core/events.js";
import type { RunState } from "../core/state.js";
import { shorten } from "../core/text.js";
import { localTime } from "../core/time.js";
import { outcome } from "./documents/completion.js";
import { labelled, nested, titleOf } from "./documents/parts.js";
import { evidenceCounts, spendingOf } from "./facts.js";
import { blocks, inline, list, section } from "./markdown.js";
import { type Say, wordsIn } from "./words.js";

/** What an archived run can teach. It is read from the journal, since a rewind or an acceptance clears the state's traces. */
export function retrospective(state: RunState, journal: JournalEntry[]): string {
  const say = wordsIn(state.naming.language);
  const dated = (tell: (entry: JournalEntry, say: Say) => string[]): string =>
    list(journal.flatMap((entry) => tell(entry, say).map((text) => `${localTime(entry.at)} ${brief(text)}`)));
  const facts = labelled(say, {
    goal: inline(state.goal),
    state: outcome(state, say),
    finishedTasks: evidenceCounts(state, say),
    spending: spendingOf(state, say),
  });
  const text = blocks(
    titleOf("retrospective", state, say),
    list(facts),
    section(say("drifted"), dated(drifts) || say("nothing")),
    section(say("retried"), list(retries(state, journal, say)) || say("nothing")),
    section(say("broken"), dated(breaches) || say("nothing")),
    section(say("interruptions"), dated(interruptions)),
  );
  return `${text}\n`;
}

function drifts(entry: JournalEntry, say: Say): string[] {
  if (entry.type === "drift.checked") return entry.findings.map((finding) => about(entry.task, finding, say));
  if (entry.type === "task.reopened") return [about(`${entry.task} ${say("reopened")}`, entry.why, say)];
  return entry.type === "run.rewound" ? [say("rewound", entry.checkpoint)] : [];
}

function retries({ tasks }: RunState, journal: JournalEntry[], say: Say): string[] {
  const refusals = new Map(tasks.filter((task) => task.attempts > 1).map(({ id }) => [id, [] as string[]]));
  for (const entry of journal) {
    if (entry.type !== "task.refused") continue;
    const line = brief(about(say("refused"), entry.refusal.message, say));
    refusals.set(entry.task, [...(refusals.get(entry.task) ?? []), line]);
  }
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return [...refusals].map(([id, lines]) => {
    const task = byId.get(id);
    const name = brief(task ? `${id}: ${task.title}` : id);
    return nested(task && task.attempts > 1 ? say("aside", name, say("attempts", task.attempts)) : name, lines);
  });
}

function breaches(entry: JournalEntry, say: Say): string[] {
  if (entry.type === "run.completed" && entry.forced) return [say("completeForced")];
  const isBreach = entry.type === "task.refused" && ["decision", "guard"].includes(entry.refusal.kind);
  return isBreach ? [about(entry.task, entry.refusal.message, say)] : [];
}

function interruptions(entry: JournalEntry, say: Say): string[] {
  if (entry.type === "task.blocked") return [about(`${entry.task} ${say("blocked")}`, entry.question, say)];
  if (entry.type === "session.ended" && entry.ending.kind === "failed") {
    return [about(entry.task, entry.ending.failure.message, say)];
  }
  const isPause = entry.type === "run.paused" && entry.reason.code !== "hosted";
  return isPause ? [about(say("paused"), entry.reason.message, say)] : [];
}

function about(subject: string | undefined, text: string, say: Say): string {
  return subject ? say("labelled", subject, text) : text;
}

function brief(text: string): string {
  return inline(shorten(text, 400));
}
