import { liveNotes } from "../../core/queries.js";
import type { PlanChange, RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import type { Say } from "../../core/words/index.js";
import { aboutTask, firstOf } from "../facts.js";
import { blocks, codeBlock, inline, list, section } from "../markdown.js";
import { planChangeLines } from "../plan-change.js";
import { noteLine } from "./memory.js";
import { labelled, nested, taskTitle } from "./parts.js";

/** The sections on what shaped the run after its start: the user's words, the agents' choices and changes of plan. */
export function courseOfRun(state: RunState, say: Say): string[] {
  const { steering, planning, planChanges = [] } = state;
  const said = steering.flatMap(({ task, text, question }) => (question ? [] : inline(aboutTask(task, text, say))));
  const answered = steering.flatMap(({ task, text, question }) =>
    question ? nested(inline(aboutTask(task, question, say)), labelled(say, { answer: inline(text) })) : [],
  );
  const asked = (planning.questions ?? []).map((question) => inline(say("plan.question", { question })));
  const decided = liveNotes(state, "decision", "contract").map((note) => noteLine(note, say));
  const dropped = droppedButDone(state).map((task) =>
    nested(taskTitle(task), labelled(say, { files: inline(firstOf(task.work?.files ?? [], 8, say)) })),
  );
  return [
    section(say("label.yourWords"), list(said)),
    section(say("label.questions"), list([...asked, ...answered])),
    section(say("label.assumptions"), list((planning.assumptions ?? []).map(inline))),
    section(say("label.decisions"), list(decided)),
    section(say("label.planChanges"), ...planChanges.map((change) => difference(change, say))),
    section(say("label.droppedDone"), list(dropped)),
  ];
}

export function droppedButDone({ dropped = [] }: RunState): Task[] {
  return dropped.filter(({ state }) => state === "done");
}

function difference(change: PlanChange, say: Say): string {
  const [why, ...lines] = planChangeLines(change, say);
  return blocks(inline(why!), lines.length > 0 ? codeBlock(lines.map((line) => line.slice(2))) : "");
}
