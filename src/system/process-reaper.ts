import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/**
 * Keeps the last line that it was sent (the process groups at work) until the pipe closes, which the
 * kernel sees to however we die. It then ends those groups and whatever has $1 in its environment.
 */
const REAPER = `
while read -r line; do groups=$line; done
marked() {
  if [ -d /proc/self ]; then grep -las "$1" /proc/[0-9]*/environ | cut -d/ -f3
  else ps -axwwE -o pid=,command= | grep "$1" | awk '{ print $1 }'; fi
}
for signal in TERM KILL KILL; do
  for pid in $(marked "$1"); do groups="$groups $pid"; done
  found=
  for pid in $groups; do kill -s $signal -- "-$pid" || kill -s $signal "$pid" && found=yes; done
  [ -n "$found" ] || exit 0
  sleep 1
done`;

export interface Reaper {
  watch(groups: Iterable<number>): void;
  dismiss(): void;
}

/** Starts a shell that outlives this process just long enough to end what it leaves behind. */
export function startReaper(markPattern: string): Reaper {
  const shell = spawn("/bin/sh", ["-c", REAPER, "longrun-reaper", markPattern], {
    cwd: "/",
    detached: true,
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Without a reaper the next supervisor still ends what was left, so its failure is no reason to stop.
  shell.on("error", () => {});
  shell.stdin.on("error", () => {});
  shell.unref();
  (shell.stdin as Socket).unref();
  return {
    watch: (groups) => void shell.stdin.write(`${[...groups].join(" ")}\n`),
    dismiss: () => void shell.kill("SIGKILL"),
  };
}
