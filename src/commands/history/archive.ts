import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { markActive } from "../../store/pointers.js";
import type { Run } from "../../store/run.js";
import { archivedCopy, findRun, runFolders } from "../../store/run-folder.js";
import { requireNoSupervisor } from "../../store/supervisor-lock.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { refreshViews } from "../../views/refresh.js";
import { retrospective } from "../../views/retrospective.js";
import { refOf } from "../../engine/checkpoints.js";
import { gitOf, RUN_WORKTREE, removeRunWorktree, worktreeNames, worktreePath } from "../../engine/checkout.js";
import { holdsMore } from "./apply.js";
import { atWork } from "../../engine/by-hand.js";
import { openRun, refuseAgents } from "../../engine/open.js";
import { readStatus } from "../inspect/status.js";

export interface Archived {
  runId: string;
  dir: string;
  retrospective: string;
}

const RETROSPECTIVE = "RETROSPECTIVE.md";

/** Puts a finished run away. Doing it again is harmless, and finishes what a kill cut short. */
export async function archive(workspace: Workspace, wanted?: string): Promise<Archived> {
  refuseAgents(workspace, "archive a run");
  const run = await openRun(workspace, wanted);
  const { id } = run.folder;
  const dir = join(workspace.stateDir, "archive", id);
  if ((await liveSupervisor(workspace))?.runId === id) await requireNoSupervisor(workspace);
  await atWork(run, async () => {
    if (!run.folder.archived) await moveAway(run, dir);
    // As with a run that is live, `git clean` must not be the end of it.
    cpSync(dir, archivedCopy(run.folder), { recursive: true, filter: (path) => path !== join(dir, "attempts") });
    for (const name of worktreeNames(run)) await removeRunWorktree(run, name);
    await gitOf(run).run(["update-ref", "-d", refOf(run)]);
    await pointElsewhere(workspace);
  });
  return { runId: id, dir, retrospective: join(dir, RETROSPECTIVE) };
}

async function moveAway(run: Run, to: string): Promise<void> {
  const { id, dir } = run.folder;
  const { state } = run.state;
  if (state !== "complete" && state !== "blocked") {
    const fix = `End it with \`longrun finalize ${id}\`, or give it up by adding: --status blocked --reason "…"`;
    throw new LongRunError("bad-input", `Run ${id} is not finished. ${fix}`);
  }
  if (await holdsMore(run)) {
    const fix = `Bring it in with \`longrun apply ${id}\`, or give it up by deleting ${worktreePath(run, RUN_WORKTREE)}`;
    throw new LongRunError("bad-input", `Run ${id} has work that is only in its worktree. ${fix}`);
  }
  refreshViews(run);
  writeFileSync(join(dir, RETROSPECTIVE), run.redact(retrospective(run.state, run.journal())));
  mkdirSync(dirname(to), { recursive: true });
  renameSync(dir, to);
}

async function pointElsewhere(workspace: Workspace): Promise<void> {
  const pointer = join(workspace.stateDir, "state", "latest-run-id");
  if (runFolders(workspace).every(({ archived }) => archived)) return rmSync(pointer, { force: true });
  const latest = findRun(workspace);
  try {
    markActive(latest, await readStatus(latest));
  } catch (error) {
    // Another run that cannot be read does not undo the archiving.
    if (!(error instanceof LongRunError)) throw error;
    writeFileSync(pointer, `${latest.id}\n`);
  }
}
