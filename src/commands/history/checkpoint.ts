import { speaker } from "../../core/words/index.js";
import type { Checkpoint } from "../../core/state.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { saveCheckpoint } from "../../engine/checkpoints.js";
import { checkoutOf } from "../../engine/checkout.js";
import { byHand } from "../../engine/by-hand.js";
import { withRun } from "../../engine/open.js";

/** Saves code and state as they are. It accepts nothing, so it is safe beside a live supervisor. */
export async function checkpoint(workspace: Workspace, wanted: string | undefined, message = ""): Promise<Checkpoint> {
  const save = async (run: Run): Promise<Checkpoint> => {
    const tree = await checkoutOf(run).snapshot();
    return saveCheckpoint(run, {
      kind: "manual",
      message: message.trim() || speaker(run.state.naming.language)("checkpoint.by-hand"),
      tree,
    });
  };
  const opened = (await liveSupervisor(workspace)) ? withRun : byHand;
  return opened(workspace, wanted ?? workspace.env.LONGRUN_RUN_ID, save);
}
