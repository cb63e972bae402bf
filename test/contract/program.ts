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
