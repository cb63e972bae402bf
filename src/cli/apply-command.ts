import type { Command } from "commander";
import { EXIT } from "../core/errors.js";
import { someOf } from "../core/text.js";
import type { Applied } from "../commands/history/apply.js";
import { plainLine } from "../views/plain.js";
import { commandOnRun, here, type RunFlag, replying } from "./command.js";

export function addApplyCommand(program: Command): void {
  commandOnRun(program, "apply [run]", "bring the work of a --worktree run into your folder").action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const applied = await (await import("../commands/history/apply.js")).applyRun(here(), wanted ?? flags.run);
      const lines = linesOf(applied).map((line) => plainLine(line));
      return { json: applied, lines, exit: applied.conflicts.length > 0 || applied.refused ? EXIT.failed : EXIT.ok };
    }),
  );
}

function linesOf({ state, files, conflicts, commits, uncommitted, refused, worktree }: Applied): string[] {
  const where = worktree ? [`The run's files are in ${worktree}`] : [];
  const kept = `Its worktree holds more than that, and stays until you delete it: ${worktree}`;
  if (conflicts.length > 0) {
    return [
      `Nothing was changed: the run's work conflicts with yours in ${someOf(conflicts, 10)}.`,
      ...where,
      "Next: set your edits to those files aside and apply again, or merge by hand from `longrun diff`.",
    ];
  }
  return [
    files.length > 0 ? `Applied: ${someOf(files, 10)}.` : "Nothing to apply: your folder has all the accepted work.",
    ...(commits.length > 0
      ? [
          `Committed as ${someOf(
            commits.map((id) => id.slice(0, 7)),
            10,
          )}.`,
        ]
      : []),
    ...uncommitted,
    ...(refused ? [refused, "Next: put that right, then longrun apply"] : []),
    ...(state === "complete" ? [] : ["The run is not complete. For the rest: longrun resume, then longrun apply"]),
    ...(state === "complete" && worktree ? [kept] : where),
  ];
}
