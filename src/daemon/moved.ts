import { realpathSync } from "node:fs";
import { words } from "../core/words/index.js";
import { openRun } from "../engine/open.js";
import type { Run } from "../store/run.js";
import { findWorkspace } from "../store/workspace.js";

/** A process's own folder follows a move, so the run can be told at its new place why it stopped. */
export async function pauseAtNewPlace({ folder: { workspace, id }, state: { createdAt } }: Run): Promise<void> {
  const said = words("reply.moved", { from: workspace.root });
  try {
    const moved = await openRun(findWorkspace(realpathSync.native("."), workspace.env), id);
    await moved.update((state) =>
      state.state === "running" && state.createdAt === createdAt
        ? [{ type: "run.paused", reason: { code: "moved", ...said } }]
        : [],
    );
  } catch {
    // It was deleted, or copied to another disk. There, the run shows that its supervisor died.
  }
}
