import { join, relative } from "node:path";
import type { RunState } from "../core/state.js";
import type { Task, Work } from "../core/task.js";
import type { Git } from "../git/git.js";
import { type Change, changesOf, readFileAt } from "../git/trees.js";
import type { RunFolder } from "../store/run-folder.js";
import { filesIn, readIfThere } from "../system/files.js";
import { isWorkBack } from "./undone.js";

/** Whether there is any work to show. An edit of the task file is none; nor is a ticked box, unless that was asked. */
export async function hasChanged(
  git: Git,
  { state, folder }: { state: RunState; folder: RunFolder },
  task: Task,
  work: Work,
): Promise<boolean> {
  const gateWasRed = task.entry?.some((result) => result.kind !== "command" && !result.passed);
  if (gateWasRed && task.submission?.outcome !== "partial") return true;
  const changes = (await changesOf(git, work)).filter(({ path }) => path !== state.options.tasks);
  for (const change of changes) if (!(await isOnlyTicks(git, work, change))) return true;
  // Work that the user rejected is no answer to that.
  if (task.submission?.outcome === "done" && !task.rejected && (await isWorkBack(git, task, work.tree))) return true;
  const { dir, copyDir } = folder;
  const isNew = (path: string): boolean => readIfThere(path) !== readIfThere(join(copyDir, relative(dir, path)));
  return state.profile !== "coding" && filesIn(join(dir, "artifacts")).some(isNew);
}

export async function isOnlyTicks(git: Git, work: Work, { path, status }: Change, taskFile?: string): Promise<boolean> {
  if (status !== "modified" || !(/\.md$/i.test(path) || path === taskFile)) return false;
  const { withoutTicks } = await import("../task-files/mark.js");
  const read = async (tree: string): Promise<string> => withoutTicks(path, String(await readFileAt(git, tree, path)));
  return (await read(work.base)) === (await read(work.tree));
}
