import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { languageOfLocale, type Say, speaker, words } from "../core/words/index.js";
import { findRun, type RunFolder } from "../store/run-folder.js";
import { findWorkspace, type Workspace } from "../store/workspace.js";
import { plain } from "../views/plain.js";
import type { Reader } from "../views/status.js";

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

/** The run that the command line names, and its workspace, which may be a project in a subfolder. */
let named: { wanted: string; workspace: Workspace } | undefined;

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
      if (wanted) {
        const { workspaceOfRun } = await import("../store/known-workspaces.js");
        named = { wanted, workspace: workspaceOfRun(here(), wanted) };
      }
      if (argument === undefined || flag === undefined || argument === flag) return;
      throw new LongRunError("bad-input", words("usage.two-runs", { argument, flag }));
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

/** Speaks the language of the user's locale. The commands in its messages name `run`. */
export function terminalSpeaker(run = runToName()): Say {
  return speaker(languageOfLocale(process.env), run);
}

export function terminalReader(): Reader {
  return { language: languageOfLocale(process.env), run: runToName() };
}

/** The run that this command acts on, unless a command that names none would find it too. */
function runToName(): string | undefined {
  if (!named) return undefined;
  const found = (workspace: Workspace, wanted?: string): RunFolder | undefined => {
    try {
      return findRun(workspace, wanted);
    } catch {
      return undefined;
    }
  };
  const [meant, latest] = [found(named.workspace, named.wanted), found(findWorkspace(process.cwd(), process.env))];
  return meant?.dir === latest?.dir ? undefined : meant?.id;
}

export function here(): Workspace {
  return named?.workspace ?? findWorkspace(process.cwd(), process.env);
}

/** For a flag that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
