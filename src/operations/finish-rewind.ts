import { rmSync } from "node:fs";
import { join } from "node:path";
import { LongRunError } from "../core/errors.js";
import type { Checkpoint } from "../core/state.js";
import type { Run } from "../store/run.js";
import { finishMove, stateAt } from "../workspace/checkpoints.js";
import { unmarkOpenTasks } from "./marks.js";

/** With `--commit`: the commit that takes the branch back too, or why there is none. */
export interface RewindCommit {
  commit?: string;
  notCommitted?: string;
}

/** Brings the files, the marks and the branch to where the state already is. It can be repeated after a kill. */
export async function finishRewind(run: Run): Promise<RewindCommit> {
  const journal = run.journal();
  const at = journal.findLastIndex(({ type }) => type === "run.rewound" || type === "tree.moving");
  const [begun, saved] = [journal[at], journal.slice(0, at).findLast((entry) => entry.type === "checkpoint.saved")];
  let outcome: RewindCommit = {};
  await finishMove(run, async () => {
    // A run that was killed while it moved files, and then stopped, looks the same.
    if (begun?.type !== "run.rewound") return;
    rmSync(join(run.folder.dir, "receipt.json"), { force: true });
    await unmarkOpenTasks(run);
    const to = run.state.checkpoints.find(({ id }) => id === begun.checkpoint)!;
    outcome = await commitRewind(run, saved!.checkpoint, to);
  });
  return outcome;
}

/** The branch only ever moves forward, so nothing that was pushed is rewritten. */
async function commitRewind(run: Run, from: Checkpoint, to: Checkpoint): Promise<RewindCommit> {
  if (!run.state.options.commit || run.state.options.worktree) return {};
  const { commitWork } = await import("../workspace/commit.js");
  try {
    const outcome = await commitWork(
      run,
      { base: (await stateAt(run, from))!.agreed!.tree, tree: run.state.agreed!.tree },
      `Rewind to ${to.id}: ${to.message}`,
    );
    return "refusal" in outcome
      ? { notCommitted: outcome.refusal.message }
      : { commit: outcome.isNew ? outcome.commit : undefined };
  } catch (error) {
    if (!(error instanceof LongRunError)) throw error;
    return { notCommitted: error.message };
  }
}
