import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { localTime } from "../core/time.js";
import { readStatus } from "../operations/status.js";
import { findRun } from "../store/run-folder.js";
import { plainLine } from "../views/plain.js";
import { commandOnRun, here, type Reply, type RunFlag, replying } from "./command.js";

export function addHistoryCommands(program: Command): void {
  commandOnRun(program, "checkpoint [message...]", "save code and state together")
    .option("--list", "list the checkpoints")
    .action(
      replying(async (words: string[], flags: RunFlag & { list?: boolean }) => {
        if (flags.list) return listCheckpoints(words, flags);
        const saved = await (await import("../operations/checkpoint.js")).checkpoint(
          here(),
          flags.run,
          words.join(" "),
        );
        return {
          json: saved,
          lines: [`Saved ${saved.id}: ${saved.message}`, `Come back to it with: longrun rewind ${saved.id}`],
        };
      }),
    );
}

async function listCheckpoints(words: string[], { run }: RunFlag): Promise<Reply> {
  if (words.length > 0) throw new LongRunError("bad-input", "--list takes no message. Name a run with --run.");
  const { checkpoints } = await readStatus(findRun(here(), run));
  const rows = checkpoints.map(({ id, at, kind, task, message }) => [
    id,
    localTime(at),
    plainLine(kind === "task" ? `task ${task}` : kind, 40),
    plainLine(message, 80),
  ]);
  return { json: checkpoints, lines: (await import("../views/columns.js")).columns(rows) };
}
