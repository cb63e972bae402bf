import { type Command, CommanderError } from "commander";
import { EXIT, isDiskTrouble, LongRunError, messageOf } from "../core/errors.js";
import { warn } from "./command.js";
import { makeProgram } from "./program.js";

/** Runs one command line. Errors go to standard error and, under `--json`, to standard output as JSON too. */
export async function runCommandLine(args: string[]): Promise<void> {
  const program: Command = makeProgram();
  try {
    await program.parseAsync(args.length > 0 ? args : ["--help"], { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    const { code, message, exit } = describe(error);
    if (message) warn(`longrun: ${message}`);
    if (args.includes("--json")) process.stdout.write(`${JSON.stringify({ error: { code, message } })}\n`);
    process.exitCode = exit;
  }
}

function describe(error: unknown): { code: string; message: string; exit: number } {
  if (error instanceof LongRunError) return { code: error.code, message: error.message, exit: EXIT.usage };
  if (error instanceof CommanderError) {
    const problem = error.message
      .replace(/^error: /, "")
      .replace(/\n/g, " ")
      .replace(/\.$/, "");
    return {
      code: "bad-input",
      message: error.code === "commander.help" ? "Name a command." : `${problem}. See: longrun --help`,
      exit: EXIT.usage,
    };
  }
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
