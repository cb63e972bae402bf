import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { lineage } from "../markdown/boxes.js";
import { readDataFile } from "../data-file.js";
import { readTaskFile } from "../read.js";
import {
  decisionNote,
  type ImportedNote,
  type ImportedProject,
  linesOf,
  optionalOutline,
  progressNotes,
  tasksFromSteps,
} from "./imported.js";

const texts = z.array(z.string()).nullish();
const State = z.object({
  taskId: z.string().nullish(),
  goal: z.string().nullish(),
  completed: texts,
  pending: texts,
  blockers: texts,
  issues: z.array(z.unknown()).nullish(),
});

/** `.copilot-task/`: state.json with steps or with issues, decisions.md and progress.md. */
export function importCopilotTask(dir: string): ImportedProject {
  const statePath = join(dir, "state.json");
  const state = readDataFile(statePath, State);
  const steps = tasksFromSteps([
    ...(state.completed ?? []).map((title) => ({ title, done: true })),
    ...(state.pending ?? []).map((title) => ({ title, done: false })),
  ]);
  const issues = state.issues?.length ? readTaskFile(statePath) : [];
  const decisions = linesOf(optionalOutline(join(dir, "decisions.md"))).map((line): ImportedNote => {
    // A title such as "Decisions and contracts" does not make everything below it a contract.
    const isContract = lineage(line.heading).some(
      ({ text }) => /contract|契约/i.test(text) && !/decision|决策/i.test(text),
    );
    return isContract ? { kind: "contract", text: [line.text, ...line.details].join("; ") } : decisionNote(line);
  });
  return {
    goal: state.goal || state.taskId || basename(dirname(dir)),
    ...(state.taskId && { name: state.taskId }),
    tasks: [...issues, ...steps.map((task, index) => ({ ...task, id: `t${issues.length + index + 1}` }))],
    deliverables: [],
    notes: [
      ...decisions,
      ...(state.blockers ?? []).map((text): ImportedNote => ({ kind: "blocker", text })),
      ...progressNotes(linesOf(optionalOutline(join(dir, "progress.md"))), 2),
    ],
    sources: [],
  };
}
