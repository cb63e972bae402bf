import { setTimeout as sleep } from "node:timers/promises";
import { type LiveProcess, liveProcesses, outputPipesOf } from "./process-table.js";

/** How to tell the processes that one command started from all the others. */
export interface Family {
  /** Text in the environment that they inherit. */
  mark: string;
  /** The first process, which leads a session of its own. */
  leader?: number;
  pipes?: string[];
  /** Ids that were in use before the first process started, and need no look. */
  older?: ReadonlySet<string>;
}

const GRACE_MS = 2000;
/** A process that is stuck in the kernel, or that became another user's, cannot be ended at all. */
const GIVE_UP_MS = 10_000;
const LOOKS_AT_A_STARTING_PROCESS = 3;

/** Asks every process of the family to end, kills those that stay, and returns when they are gone. */
export async function endFamily(family: Family): Promise<void> {
  const began = performance.now();
  const known = new Set(family.leader ? [family.leader] : []);
  const asked = new Set<number>();
  for (let look = 1; performance.now() - began < GIVE_UP_MS; look++) {
    const listed = liveProcesses(family.older);
    const candidates = withoutOurselves(listed);
    // Where processes cannot be listed, the leader's group is all that can be found.
    const group =
      !family.older?.size && listed.length === 0 && family.leader && send(-family.leader, 0)
        ? [{ pid: -family.leader }]
        : [];
    const members = [...membersAmong(candidates, family, known), ...group];
    const unsure = look < LOOKS_AT_A_STARTING_PROCESS && candidates.some((each) => each.starting);
    if (members.length === 0 && !unsure) return;
    for (const { pid } of members) {
      if (performance.now() - began > GRACE_MS) send(pid, "SIGKILL");
      else if (!asked.has(pid)) send(pid, "SIGTERM");
      asked.add(pid);
    }
    await sleep(Math.min(2 ** (look - 1), 50));
  }
}

/** `known` gathers the ids of members, so that a child is still found once its parent has gone. */
function membersAmong(candidates: LiveProcess[], { mark, pipes = [] }: Family, known: Set<number>): LiveProcess[] {
  const isRelated = (each: LiveProcess) => known.has(each.pid) || known.has(each.parent) || known.has(each.session);
  const holdsPipe = (pid: number) => pipes.length > 0 && outputPipesOf(pid).some((pipe) => pipes.includes(pipe));
  let found = candidates.filter((each) => isRelated(each) || each.environment.includes(mark) || holdsPipe(each.pid));
  for (let count = 0; found.length > count; found = candidates.filter(isRelated)) {
    count = found.length;
    for (const { pid } of found) known.add(pid);
  }
  return found;
}

/** This process and its parents carry a mark too when LongRun was started by something that LongRun started. */
function withoutOurselves(processes: LiveProcess[]): LiveProcess[] {
  const byPid = new Map(processes.map((each) => [each.pid, each]));
  for (let own = byPid.get(process.pid); own; own = byPid.get(own.parent)) byPid.delete(own.pid);
  return [...byPid.values()];
}

function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    // It has ended since it was listed.
    return false;
  }
}
