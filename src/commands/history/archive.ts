import { cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { type Words, words } from "../../core/words/index.js";
import { markActive } from "../../store/pointers.js";
import type { Run } from "../../store/run.js";
import { archivedCopy, findRun, runFolders } from "../../store/run-folder.js";
import { requireNoSupervisor } from "../../store/supervisor-lock.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { refreshViews } from "../../views/refresh.js";
import { retrospective } from "../../views/retrospective.js";
import { heldRefOf } from "../../git/held-trees.js";
import { keepAside, refOf } from "../../engine/checkpoints.js";
import {
  gitOf,
  ownWorktree,
  RUN_WORKTREE,
  removeRunWorktree,
  worktreeNames,
  worktreePath,
} from "../../engine/checkout.js";
import { holdsMore } from "./apply.js";
import { atWork } from "../../engine/by-hand.js";
import { openRun, refuseAgents } from "../../engine/open.js";
import { readStatus } from "../inspect/status.js";

export interface Archived {
  runId: string;
  dir: string;
  retrospective: string;
  /** What has outlived the run, and how to get at it. */
  kept: Words[];
}

const RETROSPECTIVE = "RETROSPECTIVE.md";

/** Puts a finished run away. Doing it again is harmless, and finishes what a kill cut short. */
export async function archive(workspace: Workspace, wanted?: string): Promise<Archived> {
  refuseAgents(workspace, "archive a run");
  const run = await openRun(workspace, wanted);
  const { id } = run.folder;
  const dir = join(workspace.stateDir, "archive", id);
  if ((await liveSupervisor(workspace))?.runId === id) await requireNoSupervisor(workspace);
  const kept = await atWork(run, async () => {
    const told = run.state.remarks.length;
    if (!run.folder.archived) await moveAway(run, dir);
    // As with a run that is live, `git clean` must not be the end of it.
    cpSync(dir, archivedCopy(run.folder), { recursive: true, filter: (path) => path !== join(dir, "attempts") });
    run.secrets.forget();
    const edits = await freeCheckpoints(run);
    await pointElsewhere(workspace);
    return [...run.state.remarks.slice(told).filter(({ kind }) => kind === "notice"), ...edits];
  });
  return { runId: id, dir, retrospective: join(dir, RETROSPECTIVE), kept };
}

/** Edits that were never accepted may be nowhere else, so a run that has any keeps its refs. */
async function freeCheckpoints(run: Run): Promise<Words[]> {
  const { checkpoints, tasks } = run.state;
  const { id, workspace } = run.folder;
  const refs = [refOf(run), heldRefOf(id)];
  const targets = [
    ...checkpoints.filter(({ kind }) => kind === "set-aside").toReversed(),
    ...tasks.filter(({ state, attempts }) => state !== "done" && attempts > 0),
  ].map((one) => one.id);
  const gitDir = workspace.isRepository ? undefined : workspace.gitDir;
  if (targets.length > 0) return [words("git.edits-kept", { targets, refs, gitDir })];
  await gitOf(run).run(["update-ref", "--stdin"], { input: refs.map((ref) => `delete ${ref}\n`).join("") });
  return [];
}

async function moveAway(run: Run, to: string): Promise<void> {
  const { id, dir } = run.folder;
  const { state } = run.state;
  if (state !== "complete" && state !== "blocked")
    throw new LongRunError("bad-input", words("git.not-finished", { id }));
  if (await holdsMore(run))
    throw new LongRunError(
      "bad-input",
      words("git.work-only-in-worktree", { id, dir: worktreePath(run, RUN_WORKTREE) }),
    );
  const [left, { applied, start }] = [await ownWorktree(run)?.snapshot(), run.state];
  const inUsersFiles = applied ?? start?.tree;
  if (left && inUsersFiles && left !== inUsersFiles)
    await keepAside(run, { base: left, tree: inUsersFiles }, words("git.left-in-worktree"));
  for (const name of worktreeNames(run)) await removeRunWorktree(run, name);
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
