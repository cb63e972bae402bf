import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";

// The library's own scripts switch file names off, and its bash script needs a package and evaluates what was typed.
// An offer is a line with a tab in it. Where there is none, the shell offers files.
const SCRIPTS: Record<string, string> = {
  bash: `_longrun() {
  COMPREPLY=($(longrun complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -s -f1))
}
complete -o default -F _longrun longrun`,
  zsh: `_longrun() {
  local -a offers=(\${(f)"$(longrun complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null | cut -s -f1,2 | tr '\\t' :)"})
  compset -P '--*='
  _describe longrun offers || _files
}
compdef _longrun longrun`,
  fish: `function __longrun_offers
  set -l typed (commandline -ct)
  set -l flag (string match -r -- '^--[^=]*=' "$typed")
  set -l offers (longrun complete -- (commandline -opc)[2..] "$typed" 2>/dev/null | cut -s -f1,2)
  set -q offers[1]; and printf '%s\\n' "$flag"$offers
end
complete -c longrun -f -n '__longrun_offers >/dev/null' -a '(__longrun_offers)'`,
};

/** `complete SHELL` prints a script, which then asks `complete -- WORDS…` what may come next. */
export function addCompleteCommand(program: Command): void {
  program
    .command("complete [shell...]")
    .description("print the completion script for bash, zsh or fish")
    .action(async (typed: string[]) => {
      if (program.args[1] === "--") return printOffers(program, typed);
      const shell = typed.join(" ");
      if (Object.hasOwn(SCRIPTS, shell)) return void process.stdout.write(`${SCRIPTS[shell]}\n`);
      throw new LongRunError("bad-input", words("usage.no-shell", { shells: Object.keys(SCRIPTS) }));
    });
}

async function printOffers(program: Command, typed: string[]): Promise<void> {
  const { default: tab } = await import("@bomb.sh/tab/commander");
  // The library adds a command of this name itself, so it is shown the program without ours.
  const others = program.commands.filter((one) => one.name() !== "complete");
  // Bash makes three words of `--status=b`.
  const line = typed.flatMap((word, index) => (word !== "=" ? word : index === typed.length - 1 ? "" : []));
  const isBareRun = line.length > 1 && !program.commands.some((one) => one.name() === line[0]);
  tab(Object.assign(Object.create(program), { commands: others })).parse(isBareRun ? ["run", ...line] : line);
}
