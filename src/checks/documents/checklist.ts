import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Check } from "../../core/check.js";
import { someOf } from "../../core/text.js";
import type { RunState } from "../../core/state.js";
import type { Checklist } from "../../task-files/checklist.js";
import { LEADS_OUT, leadsOut, readDocument } from "./read.js";
import type { DocumentSite } from "./site.js";
import { readFileAt } from "../../git/trees.js";

export const CHECKLIST = "task-list.md";

/** A `task-list.md` in the workspace or the run folder gates completion, unless the run's tasks came from it. */
export async function checklistChecks(site: DocumentSite, state: RunState, runDir: string): Promise<Check[]> {
  // A review of an existing pull request is not there to finish anyone's list.
  if (state.pullRequest && !state.ownBranch) return [];
  const { dir } = site.checkout;
  const names = [CHECKLIST, relative(dir, join(runDir, CHECKLIST))];
  const isThere = (name: string): boolean => existsSync(resolve(dir, name));
  const atStart = isThere(CHECKLIST) ? undefined : await checklistAtStart(site, CHECKLIST);
  const wasDeletedOpen = atStart?.gates && atStart.open.length > 0;
  return names
    .filter((name) => name !== state.options.tasks && (isThere(name) || (name === CHECKLIST && wasDeletedOpen)))
    .map((name) => ({ kind: "checklist", name }));
}

export async function checklistProblems(dir: string, name: string): Promise<string[]> {
  const path = resolve(dir, name);
  if (!existsSync(path)) return ["it has been deleted"];
  if (leadsOut(dir, path)) return [LEADS_OUT];
  const { gates, open } = await checklistIn(readDocument(dir, path));
  return gates && open.length > 0 ? [`still open: ${someOf(open, 20)}`] : [];
}

/** The boxes that stopped holding the run back: by a tick, or by being deleted, reworded or declared advice. */
export async function closedDuringRun(
  site: DocumentSite,
  name: string,
): Promise<{ ticked: string[]; unticked: string[] }> {
  const path = resolve(site.checkout.dir, name);
  const before = await checklistAtStart(site, name);
  const now = await checklistIn(readDocument(site.checkout.dir, path));
  const accounted = [...now.ticked, ...(now.gates ? now.open : [])];
  return {
    ticked: now.ticked.filter((box) => !before?.ticked.includes(box)),
    unticked: before?.gates ? before.open.filter((box) => !accounted.includes(box)) : [],
  };
}

async function checklistAtStart({ checkout, startTree }: DocumentSite, name: string): Promise<Checklist | undefined> {
  const bytes = startTree && (await readFileAt(checkout.git, startTree, name));
  return bytes ? checklistIn(new TextDecoder().decode(bytes)) : undefined;
}

async function checklistIn(text: string): Promise<Checklist> {
  return (await import("../../task-files/checklist.js")).readChecklist(text);
}
