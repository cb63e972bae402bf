import { newTask, taskSpec } from "../../core/new-run.js";
import { taskOf } from "../../core/queries.js";
import { speaker } from "../../core/words/index.js";
import { findRun } from "../../store/run-folder.js";
import type { Workspace } from "../../store/workspace.js";
import { currentTask, nextStep } from "../../views/facts.js";
import { preamble } from "../../views/preamble.js";
import { readStatus } from "./status.js";

export interface ContextRequest {
  /** Add when and why work stopped. */
  cold?: boolean;
  /** The whole brief, in place of the four lines. */
  full?: boolean;
  /** Whose brief; the current task's by default. */
  task?: string;
}

/** What a session that knows nothing needs to be told. The four lines load little and start no process. */
export async function contextOf(
  workspace: Workspace,
  wanted: string | undefined,
  { cold = false, full = false, task }: ContextRequest = {},
): Promise<{ runId: string; text: string }> {
  const folder = findRun(workspace, wanted ?? workspace.env.LONGRUN_RUN_ID);
  const status = await readStatus(folder);
  const lines = preamble(status, { cold });
  const say = speaker(status.naming.language);
  const warning = status.workGone ? `\n${say("context.work-gone", { tasks: status.workGone })}` : "";
  if (!full && task === undefined) return { runId: folder.id, text: lines + warning };
  const [{ findTask, openRun }, { briefFor }] = await Promise.all([
    import("../../engine/open.js"),
    import("../../roles/brief.js"),
  ]);
  const run = await openRun(workspace, folder.id);
  const own = status.options.singleSession ? undefined : taskOf(status, workspace.env.LONGRUN_TASK_ID ?? "");
  const chosen = task === undefined ? (own ?? currentTask(status)) : findTask(run, task);
  const brief = briefFor(run, chosen ?? newTask(taskSpec("none", nextStep(status)), "hand")).trimEnd();
  return { runId: folder.id, text: (cold ? `${brief}\n\n${lines.split("\n").at(-1)}` : brief) + warning };
}
