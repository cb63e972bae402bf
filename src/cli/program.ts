import { Command } from "commander";
import { version } from "../../package.json";

/** The program, for a command line that begins with `first`. Commands that are called all day load no others. */
export async function makeProgram(first: string | undefined): Promise<Command> {
  const program = new Command("longrun")
    .description("Sees long jobs through with coding agents, and checks the work itself.")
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
