import type { JournalEntry } from "../core/events.js";
import type { RunState } from "../core/state.js";
import { shorten } from "../core/text.js";
import { localTime } from "../core/time.js";
import { type Say, speaker } from "../core/words/index.js";
import { outcome } from "./documents/completion.js";
import { labelled, nested, titleOf } from "./documents/parts.js";
import { findingsOf } from "./event-line.js";
import { aboutTask, evidenceCounts } from "./facts.js";
import { blocks, inline, list, section } from "./markdown.js";
import { spendingOf } from "./spending.js";

/** What an archived run can teach. It is read from the journal, since a rewind or an acceptance clears the state's traces. */
export function retrospective(state: RunState, journal: JournalEntry[]): string {
  const say = speaker(state.naming.language, state.runId);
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
    section(say("label.drifted"), dated(drifts) || say("doc.nothing")),
    section(say("label.retried"), list(retries(state, journal, say)) || say("doc.nothing")),
    section(say("label.broken"), dated(breaches) || say("doc.nothing")),
    section(say("label.interruptions"), dated(interruptions)),
  );
  return `${text}\n`;
}

function drifts(entry: JournalEntry, say: Say): string[] {
  if (entry.type === "drift.checked")
    return findingsOf(entry, say).map((finding) => aboutTask(entry.task, finding, say));
  if (entry.type === "task.reopened")
    return [aboutTask(`${entry.task} ${say("doc.reopened")}`, say.text(entry.said ?? entry.why), say)];
  return entry.type === "run.rewound" ? [say("doc.rewound", entry.checkpoint)] : [];
}

function retries({ tasks }: RunState, journal: JournalEntry[], say: Say): string[] {
  const refusals = new Map(tasks.filter((task) => task.attempts > 1).map(({ id }) => [id, [] as string[]]));
  for (const entry of journal) {
    if (entry.type !== "task.refused") continue;
    const line = brief(aboutTask(say("doc.refused"), say.text(entry.refusal), say));
    refusals.set(entry.task, [...(refusals.get(entry.task) ?? []), line]);
  }
  const byId = new Map(tasks.map((task) => [task.id, task]));
  return [...refusals].map(([id, lines]) => {
    const task = byId.get(id);
    const name = brief(task ? `${id}: ${task.title}` : id);
    return nested(
      task && task.attempts > 1 ? say("text.aside", [name, say("doc.attempts", task.attempts)]) : name,
      lines,
    );
  });
}

function breaches(entry: JournalEntry, say: Say): string[] {
  if (entry.type === "run.completed" && entry.forced) return [say("state.forced")];
  const isBreach = entry.type === "task.refused" && ["decision", "guard"].includes(entry.refusal.kind);
  return isBreach ? [aboutTask(entry.task, say.text(entry.refusal), say)] : [];
}

function interruptions(entry: JournalEntry, say: Say): string[] {
  if (entry.type === "task.blocked") return [aboutTask(`${entry.task} ${say("state.blocked")}`, entry.question, say)];
  if (entry.type === "session.ended" && entry.ending.kind === "failed") {
    return [aboutTask(entry.task, say.text(entry.ending.failure), say)];
  }
  const isPause = entry.type === "run.paused" && entry.reason.code !== "hosted";
  return isPause ? [aboutTask(say("state.paused"), say.text(entry.reason), say)] : [];
}

function brief(text: string): string {
  return inline(shorten(text, 400));
}
