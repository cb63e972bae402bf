import type { Note, RunState, Source } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { localTime } from "../../core/time.js";
import { modelOf, nextStep, progressText } from "../facts.js";
import { inline, list } from "../markdown.js";
import type { Say, Word } from "../words.js";

const NOTE_DETAILS = ["why", "result", "lesson", "forbid", "protect"] as const;

/** `Label: value` for each value that there is. */
export function labelled(say: Say, facts: Partial<Record<Word, string | false>>): string[] {
  return Object.entries(facts).flatMap(([word, value]) => (value ? say("labelled", say(word as Word), value) : []));
}

/** `text (a, b)`. */
export function withAsides(say: Say, text: string, asides: (string | false | undefined)[]): string {
  const shown = asides.filter(Boolean).join(say("comma"));
  return shown ? say("aside", text, shown) : text;
}

export function titleOf(word: Word, state: RunState, say: Say): string {
  return `# ${say("labelled", say(word), inline(state.name))}`;
}

/** Where the run stands, a line for each fact. */
export function standing(state: RunState, say: Say): string[] {
  const { waitUntil } = state.recoveryState;
  return labelled(say, {
    phase: state.phase,
    progress: progressText(state, say),
    reason: inline(state.reason?.message ?? ""),
    waitingUntil: waitUntil !== null && localTime(waitUntil),
    model: inline(modelOf(state, say)),
    next: inline(nextStep(state, say)),
  });
}

export function taskTitle({ id, title }: Task): string {
  return inline(`${id}: ${title}`);
}

export function taskBox(task: Task, say: Say): string {
  if (task.state === "done") return withAsides(say, `[x] ${taskTitle(task)}`, [task.evidence && say(task.evidence)]);
  const asides = [task.optional && say("optional"), task.state !== "pending" && say(task.state)];
  return withAsides(say, `[ ] ${taskTitle(task)}`, asides);
}

/** A list item with items of its own. */
export function nested(item: string, details: string[]): string {
  return [item, ...details].join("\n  - ");
}

/** A note's text, with all that was said about it. */
export function noteText(note: Note, say: Say): string {
  // A view has a thousand of these, so nothing is built for a detail that a note lacks.
  const details = NOTE_DETAILS.filter((name) => note[name]?.length).map((name) => {
    const value = note[name]!;
    return say("labelled", say(name), typeof value === "string" ? value : value.join(", "));
  });
  const text = note.task ? `${note.task}: ${note.text}` : note.text;
  return inline(details.length > 0 ? `${text} — ${details.join(say("semicolon"))}` : text);
}

/** The sources, each with where it is used, and whether links were opened. */
export function sourceBlocks({ sources, options }: RunState, say: Say): string[] {
  const item = ({ url, title, usedIn }: Source): string => {
    const use = usedIn.length > 0 ? say("usedIn", usedIn.join(say("comma"))) : say("unused");
    return inline([title, url, use].filter(Boolean).join(" — "));
  };
  const hasLinks = sources.some((source) => source.kind === "web");
  return [list(sources.map(item)), hasLinks ? say(options.checkLinks ? "linksOpened" : "linksNotOpened") : ""];
}
