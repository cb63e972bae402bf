import type { Note, RunState, Source } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { localTime } from "../../core/time.js";
import type { LineId, Say } from "../../core/words/index.js";
import { modelOf, nextStep, progressText } from "../facts.js";
import { code, inline, list } from "../markdown.js";

type After<Prefix extends string, Id> = Id extends `${Prefix}${infer Rest}` ? Rest : never;
type Label = After<"label.", LineId>;

const NOTE_DETAILS = ["why", "result", "lesson", "forbid", "protect"] as const;

/** `Label: value` for each value that there is. */
export function labelled(say: Say, facts: Partial<Record<Label, string | false>>): string[] {
  return Object.entries(facts).flatMap(([label, value]) =>
    value ? say("text.labelled", [say(`label.${label as Label}`), value]) : [],
  );
}

/** `text (a, b)`. */
export function withAsides(say: Say, text: string, asides: (string | false | undefined)[]): string {
  const shown = asides.filter(Boolean).join(say("text.comma"));
  return shown ? say("text.aside", [text, shown]) : text;
}

export function titleOf(label: Label, state: RunState, say: Say): string {
  return `# ${say("text.labelled", [say(`label.${label}`), inline(state.name)])}`;
}

/** Where the run stands, a line for each fact. */
export function standing(state: RunState, say: Say): string[] {
  const { waitUntil } = state.recoveryState;
  return labelled(say, {
    phase: state.state === "running" && say(`phase.${state.phase}`),
    progress: progressText(state, say),
    reason: inline(say.text(state.reason ?? "")),
    waitingUntil: waitUntil !== null && localTime(waitUntil),
    model: inline(modelOf(state, say)),
    next: inline(nextStep(state, say)),
  });
}

export function taskTitle({ id, title }: Task): string {
  return inline(`${id}: ${title}`);
}

function taskBox(task: Task, say: Say): string {
  if (task.state === "done")
    return withAsides(say, `[x] ${taskTitle(task)}`, [task.evidence && say(`evidence.${task.evidence}`)]);
  const asides = [task.optional && say("doc.optional"), task.state !== "pending" && say(`state.${task.state}`)];
  return withAsides(say, `[ ] ${taskTitle(task)}`, asides);
}

/** A task's box, and below it what the task has to meet. */
export function taskWithTerms(task: Task, say: Say): string {
  const { criteria, checks, dependsOn } = task;
  return nested(taskBox(task, say), [
    ...criteria.map(inline),
    ...checks.map((check) => say("text.labelled", [say("label.check"), code(check)])),
    ...(dependsOn.length > 0 ? [inline(say("doc.after", dependsOn.join(", ")))] : []),
  ]);
}

/** A list item with items of its own. */
export function nested(item: string, details: string[]): string {
  return [item, ...details].join("\n  - ");
}

/** A note's text, with all that was said about it. */
export function noteText(note: Note, say: Say): string {
  const details = noteDetails(note, say);
  const text = note.task ? `${note.task}: ${note.text}` : note.text;
  return inline(details.length > 0 ? `${text} — ${details.join(say("text.semicolon"))}` : text);
}

export function noteDetails(note: Note, say: Say): string[] {
  // A view has a thousand notes, so nothing is built for a detail that a note lacks.
  return NOTE_DETAILS.filter((name) => note[name]?.length).map((name) => {
    const value = note[name]!;
    return say("text.labelled", [say(`label.${name}`), typeof value === "string" ? value : value.join(", ")]);
  });
}

/** The sources, each with where it is used, and whether links were opened. */
export function sourceBlocks({ sources, options }: RunState, say: Say): string[] {
  const item = ({ url, title, usedIn }: Source): string => {
    const use = usedIn.length > 0 ? say("doc.used-in", usedIn.join(say("text.comma"))) : say("doc.unused");
    return inline([title, url, use].filter(Boolean).join(" — "));
  };
  const hasLinks = sources.some((source) => source.kind === "web");
  return [
    list(sources.map(item)),
    hasLinks ? say(options.checkLinks ? "doc.links-opened" : "doc.links-not-opened") : "",
  ];
}
