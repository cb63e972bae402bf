import type { Command } from "commander";
import { EXIT } from "../core/errors.js";
import type { Say } from "../core/words/index.js";
import type { Applied } from "../commands/history/apply.js";
import { plainLine } from "../views/plain.js";
import { commandOnRun, here, type RunFlag, replying, terminalSpeaker } from "./command.js";

export function addApplyCommand(program: Command): void {
  commandOnRun(program, "apply [run]", "bring the work of a --worktree run into your folder").action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const applied = await (await import("../commands/history/apply.js")).applyRun(here(), wanted ?? flags.run);
      const say = terminalSpeaker();
      const rescued = applied.rescued.map((said) => say.text(said));
      const lines = [...linesOf(applied, say), ...rescued].map((line) => plainLine(line));
      return {
        json: { ...applied, rescued },
        lines,
        exit: applied.conflicts.length > 0 || applied.refused ? EXIT.failed : EXIT.ok,
      };
    }),
  );
}

function linesOf({ state, files, conflicts, commits, uncommitted, refused, worktree }: Applied, say: Say): string[] {
  const isOver = state === "complete" && conflicts.length === 0;
  const where = worktree ? [say(isOver ? "git.worktree-stays" : "git.worktree-is", { dir: worktree })] : [];
  if (conflicts.length > 0)
    return [say("git.apply-conflicts", { files: conflicts }), ...where, say("git.after-conflicts")];
  return [
    files.length > 0 ? say("git.applied", { files }) : say("git.nothing-to-apply"),
    ...(commits.length > 0 ? [say("git.committed", { commits })] : []),
    ...uncommitted,
    ...(refused ? [refused, say("git.after-refusal")] : []),
    ...(state === "complete" ? [] : [say("git.apply-the-rest")]),
    ...where,
  ];
}
