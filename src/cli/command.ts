import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { languageOfLocale, type Say, speaker } from "../core/words/index.js";
import { findWorkspace, type Workspace } from "../store/workspace.js";
import { plain } from "../views/plain.js";

export { untilInterrupted } from "../system/signals.js";

/** What a command has to say: `json` under `--json`, otherwise `lines`. */
export interface Reply {
  json: unknown;
  lines: string[];
  exit?: number;
}

export interface RunFlag {
  run?: string;
  json?: boolean;
}

/** The workspace of the run that the command line names, which may be a project in a subfolder. */
let ofNamedRun: Workspace | undefined;

/** A subcommand with the flag that all of them have. */
export function command(parent: Command, usage: string, description: string): Command {
  return parent.command(usage).description(description).option("--json", "print one JSON value");
}

/** The same for one that acts on a run. It takes `--run`, and `[run]` too if it has no other argument. */
export function commandOnRun(parent: Command, usage: string, description: string): Command {
  return command(parent, usage, description)
    .option("--run <run>", "a run's id, a prefix of it, or its name")
    .hook("preAction", async (self) => {
      const [argument, flag] = [usage.endsWith("[run]") ? self.args[0] : undefined, self.opts().run];
      const wanted = argument ?? flag;
      if (wanted) ofNamedRun = (await import("../store/known-workspaces.js")).workspaceOfRun(here(), wanted);
      if (argument === undefined || flag === undefined || argument === flag) return;
      throw new LongRunError("bad-input", `Two runs are named, "${argument}" and --run "${flag}". Leave one out.`);
    });
}

/** An action that prints its handler's reply. Handlers import what they need, so that start-up stays quick. */
export function replying<Args extends unknown[]>(
  handler: (...args: Args) => Promise<Reply | undefined>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    const reply = await handler(...args);
    if (!reply) return;
    const { json } = (args.at(-1) as Command).optsWithGlobals();
    if (json) process.stdout.write(`${JSON.stringify(reply.json, null, 2)}\n`);
    else say(...reply.lines);
    process.exitCode = reply.exit ?? 0;
  };
}

export function say(...lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${plain(lines.join("\n"))}\n`);
}

export function warn(line: string): void {
  process.stderr.write(`${plain(line)}\n`);
}

/** Speaks the language of the user's locale. With `run`, the commands in its messages name that run. */
export function terminalSpeaker(run?: string): Say {
  return speaker(languageOfLocale(process.env), run);
}

export function here(): Workspace {
  return ofNamedRun ?? findWorkspace(process.cwd(), process.env);
}

/** For a flag that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
