import { binds, isByHand, liveNotes, progressOf } from "../core/queries.js";
import type { Note, RunState } from "../core/state.js";
import { shorten } from "../core/text.js";
import { localTime } from "../core/time.js";
import { type Say, speaker } from "../core/words/index.js";
import { nextStep, questionOf, verdictOf } from "./facts.js";
import { plainLine } from "./plain.js";

/** One is left for the line break that ends it. */
const MOST_CHARACTERS = 199;
const LABELS = ["task", "doneSoFar", "current", "constraints"] as const;

/** A line's text in at most so many characters. */
type Fit = (most: number) => string;

/** Four lines for a chat window, 200 characters in all. `cold` adds a fifth, on when and why work stopped. */
export function preamble(state: RunState, { cold = false } = {}): string {
  const say = speaker(state.naming.language);
  const labels = LABELS.map((label) => say("text.labelled", [say(`label.${label}`), ""]));
  const [goal, step] = [plainLine(state.goal), nextStep(state, say)];
  const fits: Fit[] = [(most) => cut(goal, most), done(state, say), (most) => cut(step, most), constraints(state, say)];
  // The current step is of no use without its whole id.
  const least = [12, 12, Math.min(step.indexOf(": ") + 4, 100), 12];
  const texts = share(fits, least, MOST_CHARACTERS - labels.join("\n").length);
  return [...labels.map((label, index) => label + texts[index]), ...(cold ? [stop(state, say)] : [])].join("\n");
}

/** Each line has its least, and then the shortest grow first, so what one does not need goes to the others. */
function share(fits: Fit[], least: number[], room: number): string[] {
  const wanted = fits.map((fit) => fit(room).length);
  const sizes = wanted.map((want, index) => Math.min(want, least[index]!));
  for (let left = room - sizes.reduce((sum, size) => sum + size); left > 0; left -= 1) {
    const shortest = Math.min(...sizes.filter((size, index) => size < wanted[index]!));
    const growing = sizes.findIndex((size, index) => size === shortest && size < wanted[index]!);
    if (growing >= 0) sizes[growing]! += 1;
  }
  // A cut at a word leaves a little room, which the next line may use.
  let spare = 0;
  return fits.map((fit, index) => {
    const text = fit(sizes[index]! + spare);
    spare += sizes[index]! - text.length;
    return text;
  });
}

/** The count, and the latest task by name if there is room. */
function done(state: RunState, say: Say): Fit {
  const { done: count, total } = progressOf(state);
  const finished = state.tasks.filter((task) => task.state === "done");
  const saved = state.checkpoints.findLast(({ kind }) => kind === "task");
  const latest = finished.find(({ id }) => id === saved?.task) ?? finished.at(-1);
  const lead = `${count}/${total}${say("text.comma")}${say("doc.latest")}`;
  const title = plainLine(latest?.title ?? "");
  return (most) =>
    title && most >= lead.length + Math.min(title.length, 8)
      ? lead + cut(title, most - lead.length)
      : `${count}/${total}`;
}

/** Those that bind come first, then contracts, then the latest decisions; the rest are counted. */
function constraints(state: RunState, say: Say): Fit {
  const rank = (note: Note): number => (binds(note) ? 0 : note.kind === "contract" ? 1 : 2);
  const notes = liveNotes(state, "decision", "contract")
    .toReversed()
    .sort((one, other) => rank(one) - rank(other));
  const texts = notes.slice(0, 20).map((note) => plainLine(note.text, MOST_CHARACTERS));
  const rest = (shown: number): string => (notes.length > shown ? ` (+${notes.length - shown})` : "");
  const lines = texts.map((_, index) => texts.slice(0, index + 1).join(say("text.semicolon")) + rest(index + 1));
  return (most) =>
    lines.findLast((line) => line.length <= most) ?? cut(texts[0] ?? say("doc.none"), most - rest(1).length) + rest(1);
}

function stop(state: RunState, say: Say): string {
  const { reason, tasks, updatedAt } = state;
  const blocked = tasks.find((task) => task.state === "blocked");
  const lastWord = liveNotes(state, "blocker").at(-1) ?? liveNotes(state, "progress").at(-1);
  const byHand = blocked
    ? `${blocked.id}: ${questionOf(blocked, say)}`
    : lastWord && say("text.labelled", [say(`label.${lastWord.kind}`), lastWord.text]);
  const told = isByHand(state) ? byHand : reason && say.text(reason);
  const why = cut(plainLine(told ?? verdictOf(state, say)), 160);
  const label = say(state.state === "running" ? "label.lastActive" : "label.stopped");
  return say("text.labelled", [label, say("text.aside", [localTime(updatedAt), why])]);
}

/** At the end of a word or a clause, unless that would lose much. */
function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  const atWord = /^.*[^\s,;:，。；：、](?=[\s,;，。；、]|: )/.exec(text.slice(0, most))?.[0] ?? "";
  return atWord.length > most * 0.6 ? `${atWord}…` : shorten(text, most);
}
