import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { someOf } from "../core/text.js";
import { localTime } from "../core/time.js";
import type { Rewound } from "../commands/history/rewind.js";
import { readStatus } from "../commands/inspect/status.js";
import { findRun } from "../store/run-folder.js";
import { nextStep, progressText } from "../views/facts.js";
import { plainLine } from "../views/plain.js";
import { english } from "../views/words.js";
import { commandOnRun, here, type Reply, type RunFlag, replying, warn } from "./command.js";

export function addHistoryCommands(program: Command): void {
  commandOnRun(program, "checkpoint [message...]", "save code and state together")
    .option("--list", "list the checkpoints")
    .action(
      replying(async (words: string[], flags: RunFlag & { list?: boolean }) => {
        if (flags.list) return listCheckpoints(words, flags);
        const saved = await (await import("../commands/history/checkpoint.js")).checkpoint(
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

  commandOnRun(
    program,
    "rewind <target>",
    "take code and state back to a checkpoint, or to when a task was accepted",
  ).action(
    replying(async (target: string, flags: RunFlag) =>
      rewoundReply(await (await import("../commands/history/rewind.js")).rewind(here(), flags.run, target)),
    ),
  );

  commandOnRun(program, "squash [run]", "fold the commits that --commit made into one")
    .requiredOption("-m, --message <text>", "its message")
    .action(
      replying(async (wanted: string | undefined, flags: RunFlag & { message: string }) => {
        const squashed = await (await import("../commands/history/squash.js")).squash(
          here(),
          wanted ?? flags.run,
          flags.message,
        );
        const { commit, folded } = squashed;
        const lines = [
          `Folded ${folded.length} ${folded.length === 1 ? "commit" : "commits"} into ${commit.slice(0, 7)}.`,
          `Undo it with: git reset --soft ${folded[0]!.slice(0, 10)}`,
        ];
        return { json: squashed, lines };
      }),
    );

  commandOnRun(
    program,
    "archive [run]",
    "put a finished run away with a retrospective, and free its checkpoints",
  ).action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const archived = await (await import("../commands/history/archive.js")).archive(here(), wanted ?? flags.run);
      return { json: archived, lines: [`Archived ${archived.runId}. Its retrospective: ${archived.retrospective}`] };
    }),
  );
}

export function addDiffCommand(program: Command): void {
  commandOnRun(program, "diff [task]", "what the run has changed, or one task")
    .option("--stat", "only how much in each file")
    .action(
      replying(async (task: string | undefined, { run, stat, json }: RunFlag & { stat?: boolean }) => {
        const { patch, ...diff } = await (await import("../commands/inspect/diff.js")).diffOf(here(), run, {
          task,
          stat,
        });
        if (patch.length === 0 && !json) warn("Nothing was changed.");
        if (json || (process.stdout.isTTY && patch.length > 0))
          return { json: { ...diff, patch: String(patch) }, lines: [String(patch).trimEnd()] };
        // A file or a pipe gets the very bytes, for `git apply`.
        process.stdout.write(patch);
        return undefined;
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

function rewoundReply({ state, ...rewound }: Rewound): Reply {
  const { to, saved, files, commit, notCommitted } = rewound;
  const lines = [
    `Rewound to ${to.id}: ${to.message} (${progressText(state, english)})`,
    `Files: ${files.length > 0 ? someOf(files, 5) : "none had changed"}`,
    commit && `Committed as ${commit.slice(0, 7)}.`,
    notCommitted && `Not committed: ${notCommitted}`,
    `The present was saved first. Undo this with: longrun rewind ${saved.id}`,
    `Next: ${nextStep(state)}`,
  ];
  return { json: { runId: state.runId, ...rewound }, lines: lines.filter((line): line is string => Boolean(line)) };
}
