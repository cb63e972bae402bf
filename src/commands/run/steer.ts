import { isByHand, taskOf } from "../../core/queries.js";
import { type Words, words } from "../../core/words/index.js";
import { LongRunError } from "../../core/errors.js";
import type { RunState } from "../../core/state.js";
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
  said: Words[];
}

export async function steer(run: Run, { text, task: wanted, now = false }: Steering): Promise<Steered> {
  refuseAgents(run.folder.workspace, "steer it");
  if (text.trim() === "") throw new LongRunError("bad-input", words("steer.empty"));
  const id = wanted === undefined ? undefined : findTask(run, wanted).id;
  let before = run.state;
  const after = await run.update((state) => {
    before = state;
    return [{ type: "run.steered", text: text.trim(), task: id, now }];
  });
  const task = id === undefined ? undefined : taskOf(before, id);
  const status = await statusOf(run.folder, () => after);
  const { runId, state, tasks, planning } = status;
  const restarted = state === "running" ? tasks.flatMap((one) => (one.session?.restart ? one.id : [])) : [];
  const isFollowUp = before.state === "complete";
  const said = [
    isFollowUp ? words("steer.follow-up") : words("steer.carried", { task: id }),
    !isFollowUp && planning.revise && words("steer.planner-hears"),
    task?.state === "blocked" && words("steer.unblocked"),
    task?.state === "done" && !planning.revise && !isFollowUp && words("steer.task-is-done", { task: task.id }),
    now && (restarted.length > 0 ? words("steer.restarted", { tasks: restarted }) : words("steer.none-running")),
    state !== "running" && !isByHand(status) && words("run.go-on"),
  ].filter((one) => typeof one === "object");
  return { runId, state, restarted, message: said.map(({ message }) => message).join(" "), said };
}
