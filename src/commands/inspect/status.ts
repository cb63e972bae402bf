import { isHalfRewound } from "../../core/queries.js";
import type { RunState, RunStatus } from "../../core/state.js";
import { peekState, type RunFolder } from "../../store/run-folder.js";
import { statusOf } from "../../store/supervisor-record.js";
import { tasksWithWorkGone } from "./work-gone.js";

/** `workGone` names the tasks that the state has as done, and that are shown as open since their work is gone. */
export type ShownStatus = RunStatus & { workGone?: string[] };

/** It loads little and starts no process, unless `status.json` has to be restored or done work has been touched. */
export async function readStatus(folder: RunFolder, onRestored?: () => void): Promise<ShownStatus> {
  const restore = async (): Promise<RunState> => {
    const run = await (await import("../../engine/open.js")).openRun(folder.workspace, folder.id);
    if (run.restored) {
      (await import("../../views/refresh.js")).refreshViews(run);
      onRestored?.();
    }
    return run.state;
  };
  const status = await statusOf(folder, () => {
    const state = peekState(folder);
    return state && !isHalfRewound(state) ? state : restore();
  });
  const workGone = status.supervisorAlive ? [] : await tasksWithWorkGone(folder, status);
  return workGone.length === 0 ? status : (await import("./find-work-gone.js")).shownAsOpen(status, workGone);
}
