import { checklistChecks, tickedDuringRun } from "../checks/checklist.js";
import type { RunEvent } from "../core/events.js";
import { someOf } from "../core/text.js";
import type { Run } from "../store/run.js";
import { saveCheckpoint } from "../workspace/checkpoints.js";
import { checkoutOf } from "../workspace/run-checkout.js";
import { harvest } from "./harvest.js";
import { unmarkOpenTasks } from "./marks.js";

export type Ending = Extract<RunEvent, { type: "run.completed" | "run.blocked" }>;

/** Ends a run with its account in order: marks, sources, the assistant's summary and a last checkpoint. */
export async function conclude(run: Run, ending: Ending): Promise<void> {
  await unmarkOpenTasks(run);
  await harvest(run);
  const events = [...(await tickedBoxes(run)), ...(await summaryOf(run, ending)), ending];
  const message = ending.type === "run.completed" ? "Complete" : "Blocked";
  await saveCheckpoint(run, { kind: "final", message, tree: await checkoutOf(run).snapshot() }, events);
}

async function tickedBoxes(run: Run): Promise<RunEvent[]> {
  const events: RunEvent[] = [];
  for (const { name } of await checklistChecks(run)) {
    const boxes = await tickedDuringRun(run, name);
    const message = `Ticked in ${name} during the run, which is no evidence: ${someOf(boxes, 200)}`;
    if (boxes.length > 0) events.push({ type: "remark.made", remark: { kind: "ticked", message } });
  }
  return events;
}

async function summaryOf(run: Run, ending: Ending): Promise<RunEvent[]> {
  const { options, tasks, goal } = run.state;
  if (!options.assistant) return [];
  const lines = tasks.map(({ id, title, state, evidence, question, summary }) =>
    [`${id}: ${title}`, evidence ?? state, question ?? summary].filter(Boolean).join(" | "),
  );
  const material = [
    { heading: "The mission", text: goal },
    {
      heading: "How it ended",
      text: ending.type === "run.blocked" ? ending.reason.message : `Complete${ending.forced ? ", but forced" : ""}`,
    },
    { heading: "The tasks, with their evidence", text: lines.join("\n") },
  ];
  const { trySummary } = await import("./assistant.js");
  const summary = await trySummary(run, { reader: "the final report", most: 1_500, material });
  return summary ? [{ type: "summary.written", summary }] : [];
}
