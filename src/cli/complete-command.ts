import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";

const SHELLS = ["bash", "zsh", "fish"];

/** `complete SHELL` prints a script, which then asks `complete -- WORDS…` what may come next. */
export function addCompleteCommand(program: Command): void {
  program
    .command("complete [shell...]")
    .description("print the completion script for bash, zsh or fish")
    .action(async (words: string[]) => {
      const { default: tab } = await import("@bomb.sh/tab/commander");
      // The library adds a command of this name itself, so it is shown the program without ours.
      const others = program.commands.filter((one) => one.name() !== "complete");
      const completions = tab(Object.assign(Object.create(program), { commands: others }));
      if (program.args[1] === "--") return completions.parse(words);
      if (SHELLS.includes(words.join(" "))) return completions.setup("longrun", "longrun", words[0]!);
      throw new LongRunError("bad-input", `Name a shell (${SHELLS.join(", ")}). For a mission, put it in quotes.`);
    });
}
