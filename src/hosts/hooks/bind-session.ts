import { existsSync } from "node:fs";
import type { RunEvent } from "../../core/events.js";
import { isByHand } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import { HOSTED } from "../../engine/by-hand.js";
import { type HostSession, readPointer, writePointer } from "../../store/host-session.js";
import { workspaceOfRun } from "../../store/known-workspaces.js";
import { Run } from "../../store/run.js";
import { findRun, peekState, type RunFolder, runFolders } from "../../store/run-folder.js";
import { findWorkspace } from "../../store/workspace.js";
import type { Claim } from "./tool-call.js";

/** Makes the session the one that carries the run. `output` is what its call printed. */
export async function bindSession(session: HostSession, claim: Claim, output: string): Promise<void> {
  const pointer = readPointer(session);
  // Claude Code reports the folder that a command ended in, and the others the one that it began in.
  const dirs = [claim.dir || (pointer?.root ?? session.cwd), session.cwd].filter((dir) => existsSync(dir));
  const folder = dirs.map((dir) => claimedRun(dir, session, claim, output)).find(Boolean);
  if (!folder || folder.archived) return;
  const known = pointer?.runId === folder.id ? peekState(folder) : undefined;
  if (known && isByHand(known) && known.host?.session === session.id) return;
  const { host } = await (await Run.open(folder)).update((state) => eventsOf(state, session, claim));
  if (host?.session !== session.id) return;
  writePointer(session, { ...pointer, root: folder.workspace.root, runId: folder.id });
}

function claimedRun(dir: string, { env }: HostSession, { verb, run }: Claim, output: string): RunFolder | undefined {
  const workspace = workspaceOfRun(findWorkspace(dir, env), run);
  const all = runFolders(workspace);
  // A start that failed names no run, and must not bind the session to an older one.
  if (verb === "begin") return all.findLast(({ id }) => output.includes(id));
  return all.length > 0 ? findRun(workspace, run) : undefined;
}

function eventsOf(run: RunState, { id }: HostSession, { verb }: Claim): RunEvent[] {
  const { state, host } = run;
  const isHosted = isByHand(run);
  // Anyone may add a task to a run; only working on one takes the run from its session or its supervisor.
  const mayTake = verb === "work" || (isHosted && (verb === "begin" || !host));
  if (state !== "paused" || !mayTake || run.reason?.code === "plan-approval") return [];
  return [
    ...(isHosted ? [] : [{ type: "run.paused", reason: HOSTED } as const]),
    ...(host?.session === id ? [] : [{ type: "host.bound", session: id } as const]),
  ];
}
