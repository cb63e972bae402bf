import { readdirSync, readFileSync } from "node:fs";
import { makeProgram } from "../../src/cli/program.js";

/** The real parser with nothing behind it, and each of its commands by name: `task add`. */
export async function idleProgram() {
  const program = await makeProgram(undefined);
  const below = (parent, path: string[]) =>
    parent.commands.flatMap((one) => [[[...path, one.name()].join(" "), one], ...below(one, [...path, one.name()])]);
  const commands = new Map<string, any>(below(program, []));
  const called: any[] = [];
  for (const command of [program, ...commands.values()]) {
    command.exitOverride().configureOutput({ writeOut: () => {}, writeErr: () => {} });
    if (!isGroup(command)) command.action(() => void called.push(command));
  }
  return { program, commands, called };
}

/** `task` and `fleet` only hold other commands; `pr` also acts itself. */
export const isGroup = (command) => command.commands.length > 0 && command.registeredArguments.length === 0;

/** LongRun's own environment variables. The mark on its processes is private. */
export function variablesInSource() {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  const source = files.map((file) => readFileSync(`src/${file}`, "utf8")).join("\n");
  return [...new Set(source.match(/\b(LONGRUN_(?!MARK_)[A-Z_]+|[A-Z]+_BIN)\b/g))].toSorted();
}
