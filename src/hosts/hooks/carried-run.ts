import { isByHand } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import { dropPointer, type HostSession, type SessionPointer } from "../../store/host-session.js";
import { peekState, type RunFolder, runFolder, runFolders } from "../../store/run-folder.js";
import { workspaceAt } from "../../store/workspace.js";

export interface CarriedRun {
  pointer: SessionPointer;
  folder: RunFolder;
  state: RunState;
}

/** The run that the pointer names, while this session carries it. A pointer that is of no more use is removed. */
export async function carriedRun(session: HostSession, pointer: SessionPointer): Promise<CarriedRun | undefined> {
  const folder = runFolder(workspaceAt(pointer.root, session.env), pointer.runId);
  const state = folder.archived ? undefined : (peekState(folder) ?? (await restored(folder)));
  if (state && isCarriedBy(session, state)) return { pointer, folder, state };
  if (state?.host?.session !== session.id || state.state === "complete") dropPointer(session);
  return undefined;
}

export function isCarriedBy({ id }: HostSession, state: RunState): boolean {
  return isByHand(state) && state.host?.session === id;
}

async function restored(folder: RunFolder): Promise<RunState | undefined> {
  if (!runFolders(folder.workspace).some(({ id }) => id === folder.id)) return undefined;
  return (await import("../../commands/inspect/status.js")).readStatus(folder);
}
