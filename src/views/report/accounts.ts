import { liveNotes } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Say } from "../../core/words/index.js";

/** A list of what was asked, decided or noticed on the way. Both reports show all of them alike. */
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
    decisions: liveNotes(state, "decision", "contract").map(({ task, text, why }) => ({
      task,
      text,
      more: why ? [say("text.labelled", [say("label.why"), why])] : [],
    })),
    "plan-changes": (state.planChanges ?? []).map((change) => planChangeOf(change, say)),
    dropped: (state.dropped ?? []).flatMap((task) =>
      task.state === "done" ? { task: task.id, text: task.title, more: task.work?.files } : [],
    ),
    remarks: state.remarks.map((remark) => ({ task: remark.task, text: say.text(remark) })),
  };
  return (Object.keys(entries) as (keyof typeof entries)[])
    .map((id) => ({ id, title: say(`page.title.${id}`), entries: entries[id] }))
    .filter((account) => account.entries.length > 0);
}

function planChangeOf(change: NonNullable<RunState["planChanges"]>[number], say: Say): Entry {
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
