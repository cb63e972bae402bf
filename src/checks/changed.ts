import { join, relative } from "node:path";
import type { Task, Work } from "../core/task.js";
import type { Run } from "../store/run.js";
import { filesIn, readIfThere, stampOf } from "../system/files.js";
import { checkoutOf, gitOf } from "../engine/checkout.js";
import { type Change, readFileAt } from "../git/trees.js";
import { isWorkBack } from "./undone.js";

const INSTALLED = ["node_modules", "node_modules/.package-lock.json", ".venv", ".venv/bin", ".env"];

/** Whether there is any work to show. An edit of the task file is none; nor is a ticked box, unless that was asked. */
export async function hasChanged(run: Run, task: Task, work: Work, changes: Change[]): Promise<boolean> {
  const gateWasRed = task.entry?.some((result) => result.kind !== "command" && !result.passed);
  if (gateWasRed && task.submission?.outcome !== "partial") return true;
  const outsideLedger = changes.filter(({ path }) => path !== run.state.options.tasks);
  for (const change of outsideLedger) if (!(await isOnlyTicks(run, work, change))) return true;
  if (task.submission?.outcome === "done" && (await isWorkBack(run, task, work.tree))) return true;
  const { dir, copyDir } = run.folder;
  const isNew = (path: string): boolean => readIfThere(path) !== readIfThere(join(copyDir, relative(dir, path)));
  return run.state.profile !== "coding" && filesIn(join(dir, "artifacts")).some(isNew);
}

/** The same for two attempts that left the same files, unless one of them installed something. */
export function fingerprintOf(run: Run, tree: string): string {
  return [tree, ...INSTALLED.map((path) => stampOf(join(checkoutOf(run).dir, path)))].join(" ").trim();
}

export async function isOnlyTicks(run: Run, { base, tree }: Work, { path, status }: Change): Promise<boolean> {
  if (status !== "modified" || !(/\.md$/i.test(path) || path === run.state.options.tasks)) return false;
  const { withoutTicks } = await import("../task-files/mark.js");
  const read = async (side: string): Promise<string> =>
    withoutTicks(path, String(await readFileAt(gitOf(run), side, path)));
  return (await read(base)) === (await read(tree));
}
