import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface LiveProcess {
  pid: number;
  parent: number;
  /** The session on Linux; elsewhere the process group, since `ps` gives no session there. */
  session: number;
  environment: string;
  /** It has no environment to read just now, as happens for an instant during `exec`. */
  starting: boolean;
}

const HAS_PROC = process.platform === "linux";

/** Every live process of this machine, apart from those in `skip`. */
export function liveProcesses(skip?: ReadonlySet<string>): LiveProcess[] {
  if (!HAS_PROC) return fromPs();
  return listPids().flatMap((pid) => (skip?.has(pid) ? [] : fromProc(pid)));
}

/** The ids in use now, where listing them is cheap. */
export function listPids(): string[] {
  return HAS_PROC ? readdirSync("/proc").filter((name) => /^\d/.test(name)) : [];
}

/** The names of the sockets (which is what Node's pipes are) that a process has as its stdout and stderr. */
export function outputPipesOf(pid: number): string[] {
  if (!HAS_PROC) return [];
  return [1, 2]
    .map((fd) => unlessGone(() => readlinkSync(`/proc/${pid}/fd/${fd}`)))
    .filter((target) => target.startsWith("socket:"));
}

function fromProc(pid: string): LiveProcess[] {
  const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 4);
  if (!state || state === "Z" || state === "X") return [];
  const environment = unlessGone(() => readFileSync(`/proc/${pid}/environ`, "latin1"));
  const starting = environment === "" && session !== "0" && (state === "R" || state === "D");
  return [{ pid: Number(pid), parent: Number(parent), session: Number(session), environment, starting }];
}

function fromPs(): LiveProcess[] {
  const args = ["-axwwE", "-o", "pid=,ppid=,pgid=,stat=,command="];
  // Inside a host's own sandbox on macOS, `ps` may not be started at all.
  const options = { encoding: "latin1", env: {}, maxBuffer: 2 ** 28, stdio: "pipe" } as const;
  const listing = unlessGone(() => execFileSync("/bin/ps", args, options));
  return [...listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* (.*)$/gm)].map(([, pid, parent, group, rest]) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
    environment: rest ?? "",
    starting: false,
  }));
}

/** A process can end, or belong to someone else, between being listed and being read. */
function unlessGone(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}
