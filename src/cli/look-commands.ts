import type { Command } from "commander";
import type { Run } from "../store/run.js";
import { readStatus } from "../commands/inspect/status.js";
import { findRun, type RunFolder } from "../store/run-folder.js";
import { statusLines } from "../views/status.js";
import {
  commandOnRun,
  here,
  type Reply,
  type RunFlag,
  replying,
  say,
  terminalReader,
  terminalSpeaker,
  untilInterrupted,
  warn,
} from "./command.js";

export function addLookCommands(program: Command): void {
  commandOnRun(program, "status [run]", "where a run stands, and what to do next")
    .option("--watch", "show it live until it ends")
    .action(
      replying(async (wanted: string | undefined, flags: RunFlag & { watch?: boolean }) => {
        const folder = findRun(here(), wanted ?? flags.run);
        if (flags.watch) await watch(await open(folder), flags.json);
        const speaker = terminalSpeaker();
        const status = await readStatus(folder, () => warn(speaker("status.restored")));
        const isToApprove = status.reason?.code === "plan-approval";
        const plan = isToApprove ? (await import("../views/task-list.js")).planToApprove(status, speaker) : [];
        const reader = { ...terminalReader(), archivedIn: folder.archived ? folder.dir : undefined };
        return { json: status, lines: [...plan, ...statusLines(status, Date.now(), reader)] };
      }),
    );

  commandOnRun(program, "logs [run]", "what happened to a run")
    .option("-f, --follow", "go on until the run ends")
    .action(
      replying(async (wanted: string | undefined, flags: RunFlag & { follow?: boolean }) =>
        logs(await open(findRun(here(), wanted ?? flags.run)), flags),
      ),
    );
}

async function open({ workspace, id }: RunFolder): Promise<Run> {
  return (await import("../engine/open.js")).openRun(workspace, id);
}

async function watch(run: Run, json?: boolean): Promise<void> {
  const [from, signal] = [run.state.journal.bytes, untilInterrupted()];
  if (!json) return (await import("./live.js")).watchRun(run, { from, signal, quiet: true });
  const { followRun } = await import("../commands/inspect/follow.js");
  for await (const _ of followRun(run, from, signal));
}

/** Under `--json` the entries are one array, written an entry a line as they come. */
async function logs(run: Run, { follow, json }: RunFlag & { follow?: boolean }): Promise<Reply | undefined> {
  const [{ followRun }, { logLine }] = await Promise.all([
    import("../commands/inspect/follow.js"),
    import("../views/event-line.js"),
  ]);
  const speaker = terminalSpeaker();
  let separator = "[";
  for await (const entry of follow ? followRun(run, 0, untilInterrupted()) : run.journal()) {
    if (json) process.stdout.write(`${separator}${JSON.stringify(entry)}\n`);
    else say(...[logLine(entry, run.state, speaker) ?? []].flat());
    separator = ",";
  }
  if (json) process.stdout.write(separator === "[" ? "[]\n" : "]\n");
  return undefined;
}
