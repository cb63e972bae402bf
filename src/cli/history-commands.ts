import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { localTime } from "../core/time.js";
import { words } from "../core/words/index.js";
import type { Rewound } from "../commands/history/rewind.js";
import { readStatus } from "../commands/inspect/status.js";
import { findRun } from "../store/run-folder.js";
import { nextStep, progressText } from "../views/facts.js";
import { plainLine } from "../views/plain.js";
import { commandOnRun, here, type Reply, type RunFlag, replying, terminalSpeaker, warn } from "./command.js";

export function addHistoryCommands(program: Command): void {
  commandOnRun(program, "checkpoint [message...]", "save code and state together")
    .option("--list", "list the checkpoints")
    .action(
      replying(async (message: string[], flags: RunFlag & { list?: boolean }) => {
        if (flags.list) return listCheckpoints(message, flags);
        const saved = await (await import("../commands/history/checkpoint.js")).checkpoint(
          here(),
          flags.run,
          message.join(" "),
        );
        return {
          json: saved,
          lines: [terminalSpeaker()("git.saved", saved)],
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
        const lines = [terminalSpeaker()("git.squashed", { count: folded.length, commit, before: folded[0]! })];
        return { json: squashed, lines };
      }),
    );

  commandOnRun(program, "archive [run]", "put a finished run away with a retrospective").action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const archived = await (await import("../commands/history/archive.js")).archive(here(), wanted ?? flags.run);
      const say = terminalSpeaker(archived.runId);
      const kept = archived.kept.map((said) => say.text(said));
      return { json: { ...archived, kept }, lines: [say("git.archived", archived), ...kept] };
    }),
  );
}

export function addDiffCommand(program: Command): void {
  commandOnRun(program, "diff [task]", "what the run has changed, or one task or checkpoint")
    .option("--stat", "only how much in each file")
    .action(
      replying(async (task: string | undefined, { run, stat, json }: RunFlag & { stat?: boolean }) => {
        const { diffOfTarget } = await import("../commands/history/checkpoint-diff.js");
        const { patch, ...diff } = await diffOfTarget(here(), run, task, stat);
        if (patch.length === 0 && !json) warn(terminalSpeaker()("git.nothing-changed"));
        if (json || (process.stdout.isTTY && patch.length > 0))
          return { json: { ...diff, patch: String(patch) }, lines: [String(patch).trimEnd()] };
        // A file or a pipe gets the very bytes, for `git apply`.
        process.stdout.write(patch);
        return undefined;
      }),
    );
}

async function listCheckpoints(message: string[], { run }: RunFlag): Promise<Reply> {
  if (message.length > 0) throw new LongRunError("bad-input", words("git.list-takes-no-message"));
  const { checkpoints } = await readStatus(findRun(here(), run));
  const say = terminalSpeaker();
  const rows = checkpoints.map(({ id, at, kind, task, message }) => [
    id,
    localTime(at),
    plainLine(kind === "task" ? say("git.of-task", { task: task! }) : say("git.checkpoint-kind", { kind }), 40),
    plainLine(message, 80),
  ]);
  return { json: checkpoints, lines: (await import("../views/columns.js")).columns(rows) };
}

function rewoundReply({ state, ...rewound }: Rewound): Reply {
  const { to, saved, files, commit, notCommitted } = rewound;
  const say = terminalSpeaker();
  const lines = [
    say("git.rewound", { id: to.id, message: to.message, progress: progressText(state, say), files }),
    commit && say("git.committed", { commits: [commit] }),
    notCommitted && say("git.not-committed", { why: notCommitted }),
    say("git.undo-rewind", saved),
    say("git.next", { step: nextStep(state, say) }),
  ];
  return { json: { runId: state.runId, ...rewound }, lines: lines.filter((line): line is string => Boolean(line)) };
}
