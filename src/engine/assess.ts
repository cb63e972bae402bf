import { decide } from "../core/decide.js";
import type { RunEvent } from "../core/events.js";
import type { Facts } from "../core/facts.js";
import { taskOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import type { Run } from "../store/run.js";
import { fitForBrief } from "./assistant.js";
import { withChecker } from "./checking.js";
import { saveCheckpoint } from "./checkpoints.js";
import { gather } from "./gather.js";
import { unmarkOpenTasks } from "./marks.js";
import { putTestsBack } from "./set-aside.js";

/** Gather, decide, record. Whoever drives the run, this is the only way in which a task becomes done. */
export async function assess(run: Run, id: string): Promise<void> {
  const { revision } = taskOf(run.state, id)!;
  // The user may edit or drop the task while its checks run. What was found then counts for nothing.
  const isCurrent = (state: RunState): boolean => {
    const task = taskOf(state, id);
    return task?.submission !== undefined && task.revision === revision;
  };
  const facts: Partial<Facts> = {};
  const decision = await withChecker(run, async (checker) => {
    while (isCurrent(await run.refresh())) {
      const step = decide(run.state, id, facts);
      if (!("need" in step)) return step;
      Object.assign(facts, { [step.need]: await gather(step.need, { run, checker, id, facts }) });
    }
    return undefined;
  });
  const task = taskOf(run.state, id);
  if (decision && task) await record(run, task, decision.events, isCurrent);
  if (facts.delivery && taskOf(run.state, id)?.state !== "done") await unmarkOpenTasks(run);
  if (decision?.restore) await putTestsBack(run, id, decision.restore);
}

/** Accepted work is saved with the state that accepts it, as one checkpoint. */
async function record(
  run: Run,
  task: Task,
  events: RunEvent[],
  isCurrent: (state: RunState) => boolean,
): Promise<void> {
  const [first] = events;
  if (first?.type === "task.accepted") {
    const checkpoint = { kind: "task", message: task.title, task: task.id, tree: first.work.tree } as const;
    await saveCheckpoint(run, checkpoint, events, isCurrent);
    return;
  }
  if (first?.type === "task.refused") first.refusal = await fitForBrief(run, task, first.refusal);
  await run.update((state) => (isCurrent(state) ? events : []));
}
