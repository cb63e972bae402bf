import { type Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { EXIT, isDiskTrouble, LongRunError, messageOf } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { leaveSoon } from "../system/signals.js";
import { terminalSpeaker, warn } from "./command.js";
import { makeProgram } from "./program.js";

/** Runs one command line. Errors go to standard error and, under `--json`, to standard output as JSON too. */
export async function runCommandLine(args: string[]): Promise<void> {
  const json = args.includes("--json");
  const words = args[0] === "help" ? args.filter((word) => word !== "--json") : args;
  try {
    const program = prepare(await makeProgram(args[0]), "longrun", json);
    await program.parseAsync(words.length > 0 ? words : ["--help"], { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) return;
    const { code, message, exit } = describe(error);
    if (message) warn(`longrun: ${error instanceof LongRunError ? terminalSpeaker().text(error.words) : message}`);
    if (json) process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
    process.exitCode = exit;
  }
  if (process.exitCode) leaveSoon();
}

/** Gives every command the same manners: `--json` holds for help and the version too, and bad usage is our error. */
function prepare(command: Command, path: string, json: boolean): Command {
  for (const inner of command.commands) prepare(inner, `${path} ${inner.name()}`, json);
  const isGroup = command.commands.length > 0 && !command.options.some(({ long }) => long === "--json");
  if (isGroup) command.option("--json", "print one JSON value");
  if (json) {
    const valueOf = (text: string): object => (text.trim() === version ? { version } : { help: text });
    command.configureOutput({ writeOut: (text) => process.stdout.write(`${JSON.stringify(valueOf(text))}\n`) });
  }
  return command.exitOverride((error) => {
    throw error.exitCode === 0 ? error : new LongRunError("bad-input", usageProblem(error, path));
  });
}

function usageProblem({ code, message }: CommanderError, path: string): string {
  if (code === "commander.help") return "Name a command.";
  if (path === "longrun run" && /unknown option '[^=]*\s.*'/s.test(message))
    return 'A mission that starts with "-" needs two dashes before it: longrun run -- "- the mission"';
  return `${oneLine(message, 300).replace(/^error: |\.$/g, "")}. See: ${path} --help`;
}

function describe(error: unknown): { code: string; message: string; exit: number } {
  if (error instanceof LongRunError) return { code: error.code, message: error.message, exit: EXIT.usage };
  if (isDiskTrouble(error)) {
    const message = `The disk is full or cannot be written (${messageOf(error)}). Make room or give access, and try again.`;
    return { code: "disk", message, exit: EXIT.usage };
  }
  return {
    code: "fault",
    message: error instanceof Error ? (error.stack ?? error.message) : String(error),
    exit: EXIT.failed,
  };
}
