import { LongRunError } from "../../core/errors.js";
import type { Language } from "../../core/options.js";
import type { Words } from "../../core/words/index.js";
import { knownWorkspaces, rememberWorkspace, workspacesBelow } from "../../store/known-workspaces.js";
import { runFolders } from "../../store/run-folder.js";
import type { Workspace } from "../../store/workspace.js";
import { type RunSummary, runSummary } from "../../views/list.js";
import { readStatus } from "./status.js";

export interface ListRequest {
  /** In every workspace that LongRun has seen. */
  all?: boolean;
  /** The archived runs, in place of the others. */
  archived?: boolean;
  /** Of each run's verdict and next step. */
  language?: Language;
  /** Hears of a run that cannot be read, which is no reason to hide the rest. */
  onDamaged?: (said: Words) => void;
}

/** This workspace's runs, then those of the projects in its subfolders; in each, the newest first. */
export async function listRuns(
  here: Workspace,
  { all = false, archived = false, language = "en", onDamaged }: ListRequest = {},
): Promise<RunSummary[]> {
  if (runFolders(here).length > 0) rememberWorkspace(here);
  const others = (all ? knownWorkspaces(here) : workspacesBelow(here)).filter(
    ({ stateDir }) => stateDir !== here.stateDir,
  );
  const summaries: RunSummary[] = [];
  for (const workspace of [here, ...others]) {
    for (const folder of runFolders(workspace)
      .filter((one) => one.archived === archived)
      .toReversed()) {
      try {
        summaries.push(runSummary(await readStatus(folder), workspace.root, language));
      } catch (error) {
        if (!(error instanceof LongRunError)) throw error;
        onDamaged?.(error.words);
      }
    }
  }
  return summaries;
}
