import { type Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { EXIT, isDiskTrouble, LongRunError, messageOf } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { type Words, words } from "../core/words/index.js";
import { leaveSoon } from "../system/signals.js";
import { terminalSpeaker, warn } from "./command.js";
import { makeProgram } from "./program.js";

/** Runs one command line. Errors go to standard error and, under `--json`, to standard output as JSON too. */
export async function runCommandLine(args: string[]): Promise<void> {
  const json = args.includes("--json");
  const typed = args[0] === "help" ? args.filter((word) => word !== "--json") : args;
  try {
    const program = prepare(await makeProgram(args[0]), "longrun", json);
    await program.parseAsync(typed.length > 0 ? typed : ["--help"], { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) return;
    const { code, said, exit } = describe(error);
    const { message } = said;
    if (message) warn(`longrun: ${terminalSpeaker().text(said)}`);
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

function usageProblem({ code, message }: CommanderError, path: string): Words {
  if (code === "commander.help") return words("usage.no-command");
  if (path === "longrun run" && /unknown option '[^=]*\s.*'/s.test(message)) return words("usage.mission-with-dash");
  const problem = oneLine(message, 300).replace(/^error: |\.$/g, "");
  const names = problem.match(/(?<=')[^' ][^']*(?=')/g) ?? [];
  return words("usage.problem", {
    code,
    problem,
    names,
    nearest: /Did you mean (?:one of )?(.*)\?/.exec(problem)?.[1],
    path,
  });
}

function describe(error: unknown): { code: string; said: Words; exit: number } {
  if (error instanceof LongRunError) return { code: error.code, said: error.words, exit: EXIT.usage };
  if (isDiskTrouble(error))
    return { code: "disk", said: words("reply.disk", { cause: messageOf(error) }), exit: EXIT.usage };
  const message = error instanceof Error ? (error.stack ?? error.message) : String(error);
  return { code: "fault", said: { message }, exit: EXIT.failed };
}
