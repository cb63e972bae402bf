import { join } from "node:path";
import type { RunState, RunStatus } from "../core/state.js";
import { words } from "../core/words/index.js";
import { readIfThere } from "../system/files.js";
import type { RunFolder } from "./run-folder.js";
import type { Workspace } from "./workspace.js";

export interface Supervisor {
  pid: number;
  runId: string;
}

export function supervisorFiles({ privateDir }: Workspace): { lock: string; record: string } {
  return { lock: join(privateDir, "supervisor.lock"), record: join(privateDir, "supervisor.pid") };
}

/** The lock says whether one is alive; the record beside it only says who. */
export async function liveSupervisor(workspace: Workspace): Promise<Supervisor | undefined> {
  const { lock, record } = supervisorFiles(workspace);
  const [pid, runId] = readIfThere(record)?.trim().split(" ") ?? [];
  if (!runId) return undefined;
  const { isLocked } = await import("../system/lock.js");
  return isLocked(lock) ? { pid: Number(pid), runId } : undefined;
}

/** What `status --json` prints. A run whose supervisor died is shown as paused, since that is what it is. */
export async function statusOf(folder: RunFolder, read: () => RunState | Promise<RunState>): Promise<RunStatus> {
  const isAlive = async (): Promise<boolean> => (await liveSupervisor(folder.workspace))?.runId === folder.id;
  const state = await read();
  const supervisorAlive = await isAlive();
  if (supervisorAlive || state.state !== "running") return { ...state, supervisorAlive };
  // It may have finished between the two looks.
  const last = await read();
  if (last.state !== "running") return { ...last, supervisorAlive };
  const reason = { code: "supervisor-died" as const, ...words("status.died") };
  return { ...last, state: "paused", reason, supervisorAlive };
}

/** Held by a command that runs checks or moves files by hand. */
export function workLockOf({ privateDir }: Workspace): string {
  return join(privateDir, "work.lock");
}
