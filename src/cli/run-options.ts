import { type Command, Option } from "commander";
import type { Settings } from "../core/settings.js";
import { collect } from "./command.js";
import { GROUPS, REVIEW_FLAGS } from "./setting-flags.js";

const REPEATED = /^--(agent|agent-arg|allow-\w+|check|deliverable|may-edit|protect|trust) /;

const declared = new WeakSet<Option>();

/** The flags that are settings of a run, as `run`, `resume` and `init` take them. */
export function withRunOptions(command: Command, except: string[] = []): Command {
  for (const [group, flags] of Object.entries(GROUPS)) {
    const wanted = Object.entries(flags).filter(([usage]) => !except.includes(usage.split(" ")[0]!));
    withSettings(command, group, Object.fromEntries(wanted));
  }
  return command;
}

/** The flags of the review loop, for `run`, `resume` and `pr`. */
export function withReviewOptions(command: Command, more: Record<string, string> = {}): Command {
  return withSettings(command, "Pull request:", { ...more, ...REVIEW_FLAGS });
}

export function withSettings(command: Command, group: string, flags: Record<string, string>): Command {
  for (const [usage, description] of Object.entries(flags)) {
    const option = new Option(usage, description).helpGroup(group);
    declared.add(option);
    command.addOption(REPEATED.test(usage) ? option.argParser(collect) : option);
  }
  return command;
}

/** Only the flags that were typed, so that the rest falls to the configuration or to the run's own options. */
export function settingsOf(command: Command): Settings {
  const names = command.options.filter((option) => declared.has(option)).map((option) => option.attributeName());
  const typed = names.filter((name) => command.getOptionValueSource(name) === "cli");
  return Object.fromEntries(typed.map((name) => [name, command.getOptionValue(name)]));
}

export interface WhereFlags {
  foreground?: boolean;
  detach?: boolean;
  json?: boolean;
}

export function withForegroundOption(command: Command): Command {
  return command
    .addOption(new Option("--foreground", "stay, and show the run; Ctrl-C pauses it").conflicts("detach"))
    .option("--detach", "return at once, and run in the background (the default)");
}
