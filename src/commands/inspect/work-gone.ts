import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunState } from "../../core/state.js";
import { findRun, type RunFolder } from "../../store/run-folder.js";
import { readIfThere, replaceFile } from "../../system/files.js";

/**
 * The done tasks whose changes are no longer in the files, as after `git reset --hard`. Git is asked only when one
 * of their files has changed since the last accepted task, and only once for each such change.
 */
export async function tasksWithWorkGone(folder: RunFolder, state: RunState): Promise<string[]> {
  const { tasks, checkpoints, agreed, completedWorkstreams, options, moving } = state;
  const accepted = checkpoints.findLast(({ kind }) => kind === "task");
  if (!accepted || folder.archived || options.worktree || moving) return [];
  // A later run may rightly undo what an earlier one did.
  if (state.state === "complete" && findRun(folder.workspace).id !== folder.id) return [];
  const files = new Set(tasks.flatMap((task) => (task.state === "done" && task.work?.files) || []));
  const changedAt = [...files].reduce(
    (last, file) => Math.max(last, changeTime(`${folder.workspace.root}/${file}`)),
    0,
  );
  if (Math.floor(changedAt) <= Date.parse(accepted.at)) return [];
  const path = join(folder.copyDir, "work-gone");
  const question = JSON.stringify([changedAt, agreed?.tree, completedWorkstreams]);
  const [asked, answer] = readIfThere(path)?.split("\n") ?? [];
  if (asked === question) return JSON.parse(answer!);
  const gone = await (await import("./find-work-gone.js")).findWorkGone(folder).catch(() => undefined);
  try {
    if (gone) replaceFile(path, `${question}\n${JSON.stringify(gone)}`);
  } catch {
    // Looking at a run has to work on a full or read-only disk too.
  }
  return gone ?? [];
}

/** A file that is missing went no later than the last change of its folder. */
function changeTime(path: string): number {
  try {
    return lstatSync(path).ctimeMs;
  } catch {
    return changeTime(dirname(path));
  }
}
