import { Command } from "commander";
import { version } from "../../package.json";

const INTRODUCTION = `Sees long jobs through with coding agents, and checks the work itself.

To begin, you need only these:
  longrun "<mission>"     start a run in the background
  longrun status          see where it stands, and what to do next
  longrun steer "<text>"  tell the agents something, or answer them
  longrun resume          go on after a pause or an answer
  longrun diff            read what it has changed

For example:
  longrun "Add CSV export to the reports page" --check "npm test"
  longrun --tasks tasks.md --agent claude --max-time 8h`;

/** The program, for a command line that begins with `first`. Commands that are called all day load no others. */
export async function makeProgram(first: string | undefined): Promise<Command> {
  const program = new Command("longrun")
    .description(INTRODUCTION)
    .usage('"<mission>" [options], or longrun <command> [options]')
    .version(version)
    .option("--json", "print one JSON value")
    .enablePositionalOptions()
    .configureOutput({ outputError: () => {} })
    .hook("preAction", (_, action) => {
      if (action.optsWithGlobals().json) action.setOptionValue("json", true);
    });

  if (first === "status") (await import("./look-commands.js")).addLookCommands(program);
  else if (first === "context" || first === "note") (await import("./note-commands.js")).addNoteCommands(program);
  else (await import("./all-commands.js")).addAllCommands(program);
  return program;
}
