import { isHalfRewound } from "../../core/queries.js";
import type { RunState, RunStatus } from "../../core/state.js";
import { peekState, type RunFolder } from "../../store/run-folder.js";
import { statusOf } from "../../store/supervisor-record.js";

/** It loads little and starts no process, unless `status.json` has to be restored. */
export function readStatus(folder: RunFolder, onRestored?: () => void): Promise<RunStatus> {
  const restore = async (): Promise<RunState> => {
    const run = await (await import("../../engine/open.js")).openRun(folder.workspace, folder.id);
    if (run.restored) {
      (await import("../../views/refresh.js")).refreshViews(run);
      onRestored?.();
    }
    return run.state;
  };
  return statusOf(folder, () => {
    const state = peekState(folder);
    return state && !isHalfRewound(state) ? state : restore();
  });
}
