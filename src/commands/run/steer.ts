import { LongRunError } from "../../core/errors.js";
import type { RunState } from "../../core/state.js";
import { someOf } from "../../core/text.js";
import type { Run } from "../../store/run.js";
import { statusOf } from "../../store/supervisor-record.js";
import { findTask, refuseAgents } from "../../engine/open.js";

export interface Steering {
  text: string;
  /** For this task alone. It answers the task's question, if it is blocked. */
  task?: string;
  /** Restart the attempt in flight, so that it hears this too. */
  now?: boolean;
}

export interface Steered extends Pick<RunState, "runId" | "state"> {
  /** Tasks whose attempt starts afresh. */
  restarted: string[];
  message: string;
}

export async function steer(run: Run, { text, task: wanted, now = false }: Steering): Promise<Steered> {
  refuseAgents(run.folder.workspace, "steer it");
  if (text.trim() === "")
    throw new LongRunError("bad-input", 'There is nothing to say. For example: longrun steer "Keep the old API"');
  const task = wanted === undefined ? undefined : findTask(run, wanted);
  const after = await run.update(({ state, runId }) => {
    if (state !== "complete") return [{ type: "run.steered", text: text.trim(), task: task?.id, now }];
    const fix = 'Start another, or give it more to do first: longrun task add "TITLE"';
    throw new LongRunError("bad-input", `Run ${runId} is complete, so no brief would carry this. ${fix}`);
  });
  const { runId, state, reason, tasks } = await statusOf(run.folder, () => after);
  const restarted = state === "running" ? tasks.flatMap(({ id, session }) => (session?.restart ? id : [])) : [];
  const news = [
    `Every later brief${task ? ` of ${task.id}` : ""} will carry this.`,
    task?.state === "blocked" && "The task is unblocked.",
    task?.state === "done" && "The task is done, and gets one only if it reopens.",
    now && (restarted.length > 0 ? `The attempt at ${someOf(restarted)} starts afresh.` : "No attempt is in flight."),
    state !== "running" && reason?.code !== "hosted" && "Continue with: longrun resume",
  ];
  return { runId, state, restarted, message: news.filter(Boolean).join(" ") };
}
