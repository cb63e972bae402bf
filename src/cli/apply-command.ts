import type { Command } from "commander";
import { EXIT } from "../core/errors.js";
import { english, type Say, type Words } from "../core/words/index.js";
import type { Applied } from "../commands/history/apply.js";
import { plainLine } from "../views/plain.js";
import { commandOnRun, here, type RunFlag, replying, terminalSpeaker } from "./command.js";

export function addApplyCommand(program: Command): void {
  commandOnRun(program, "apply [run]", "bring the work of a --worktree run into your folder").action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const applied = await (await import("../commands/history/apply.js")).applyRun(here(), wanted ?? flags.run);
      const { rescued, uncommitted, refused } = applied;
      const inEnglish = {
        rescued: rescued.map(english.text),
        uncommitted: uncommitted.map(english.text),
        refused: refused?.message,
      };
      const say = terminalSpeaker();
      return {
        json: { ...applied, ...inEnglish },
        lines: [...linesOf(applied, say), ...rescued].map((line) => plainLine(say.text(line))),
        exit: applied.conflicts.length > 0 || refused ? EXIT.failed : EXIT.ok,
      };
    }),
  );
}

function linesOf(
  { state, files, conflicts, commits, uncommitted, refused, worktree }: Applied,
  say: Say,
): (Words | string)[] {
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
