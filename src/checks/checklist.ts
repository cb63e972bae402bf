import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Check } from "../core/check.js";
import { someOf } from "../core/text.js";
import type { Run } from "../store/run.js";
import { readText } from "../system/text.js";
import { checkoutOf, gitOf } from "../workspace/run-checkout.js";
import { readFileAt } from "../workspace/trees.js";

export const CHECKLIST = "task-list.md";

/** A `task-list.md` in the workspace or the run folder gates completion, unless the run's tasks came from it. */
export function checklistChecks(run: Run): Check[] {
  const { dir } = checkoutOf(run);
  const names = [CHECKLIST, relative(dir, join(run.folder.dir, CHECKLIST))];
  return names
    .filter((name) => name !== run.state.options.tasks && existsSync(resolve(dir, name)))
    .map((name) => ({ kind: "checklist", name }));
}

export async function checklistProblems(run: Run, name: string): Promise<string[]> {
  const path = resolve(checkoutOf(run).dir, name);
  if (!existsSync(path)) return ["it has been deleted"];
  const { readChecklist } = await import("../task-files/checklist.js");
  const { gates, open } = readChecklist(readText(path));
  return gates && open.length > 0 ? [`still open: ${someOf(open, 20)}`] : [];
}

/** The boxes that were not ticked when the run began. */
export async function tickedDuringRun(run: Run, name: string): Promise<string[]> {
  const { readChecklist } = await import("../task-files/checklist.js");
  const atStart = run.state.start && (await readFileAt(gitOf(run), run.state.start.tree, name));
  const before = readChecklist(new TextDecoder().decode(atStart ?? undefined)).ticked;
  return readChecklist(readText(resolve(checkoutOf(run).dir, name))).ticked.filter((box) => !before.includes(box));
}
