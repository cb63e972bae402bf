import { LongRunError } from "../core/errors.js";
import type { RunState } from "../core/state.js";
import type { Run } from "../store/run.js";
import { findTask, refuseAgents } from "./open.js";

export interface Steering {
  text: string;
  /** For this task alone. It answers the task's question, if it is blocked. */
  task?: string;
  /** Restart the attempt in flight, so that it hears this too. */
  now?: boolean;
}

export async function steer(run: Run, { text, task, now = false }: Steering): Promise<RunState> {
  refuseAgents(run.folder.workspace, "steer it");
  if (text.trim() === "")
    throw new LongRunError("bad-input", 'There is nothing to say. For example: longrun steer "Keep the old API"');
  return run.record({
    type: "run.steered",
    text: text.trim(),
    task: task === undefined ? undefined : findTask(run, task).id,
    now,
  });
}
