import { liveNotes } from "../core/queries.js";
import type { PlanChange, RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import type { Say } from "../core/words/index.js";
import { labelled, nested, noteDetails } from "./documents/parts.js";
import { aboutTask, firstOf } from "./facts.js";
import { inline } from "./markdown.js";

/** A list of what was asked, decided or noticed on the way. The reports and `COMPLETION.md` show them alike. */
export interface Account {
  id: string;
  title: string;
  entries: Entry[];
}

export interface Entry {
  task?: string;
  text: string;
  /** Lines that stand under it: an answer, a reason, what changed. */
  more?: string[];
}

export function accountsOf(state: RunState, say: Say): Account[] {
  const { questions = [], assumptions = [] } = state.planning;
  const entries = {
    planning: [
      ...questions.map((text) => ({ text: say("page.planner.asks", { text }) })),
      ...assumptions.map((text) => ({ text: say("page.planner.assumes", { text }) })),
    ],
    questions: state.steering.flatMap(({ task, text, question }) =>
      question ? { task, text: question, more: [say("page.you-answered", { text })] } : [],
    ),
    steering: state.steering.flatMap(({ task, text, question }) => (question ? [] : { task, text })),
    decisions: liveNotes(state, "decision", "contract").map((note) => ({
      task: note.task,
      text: note.text,
      more: noteDetails(note, say),
    })),
    "plan-changes": (state.planChanges ?? []).map((change) => planChangeOf(change, say)),
    dropped: droppedButDone(state).map(({ id, title, work }) => ({
      task: id,
      text: title,
      more: labelled(say, { files: firstOf(work?.files ?? [], 8, say) }),
    })),
    remarks: state.remarks.map((remark) => ({ task: remark.task, text: say.text(remark) })),
  };
  return (Object.keys(entries) as (keyof typeof entries)[])
    .map((id) => ({ id, title: say(`page.title.${id}`), entries: entries[id] }))
    .filter((account) => account.entries.length > 0);
}

/** As an item of a Markdown list. */
export function entryItem({ task, text, more = [] }: Entry, say: Say): string {
  return nested(inline(aboutTask(task, text, say)), more.map(inline));
}

export function droppedButDone({ dropped = [] }: RunState): Task[] {
  return dropped.filter(({ state }) => state === "done");
}

function planChangeOf(change: PlanChange, say: Say): Entry {
  const shown = (values: string[]): string => values.map((value) => `\`${value}\``).join(" ") || say("doc.none");
  const more = [
    ...change.added.map((task) => say("page.plan.added", { task })),
    ...change.removed.map((task) => say("page.plan.removed", { task })),
    ...change.changed.map(({ task, field, before, after }) =>
      say("text.labelled", [say("text.aside", [task, field]), `${shown(before)} → ${shown(after)}`]),
    ),
  ];
  return { text: say.text(change.why), more };
}
