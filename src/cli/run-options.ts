import { type Command, Option } from "commander";
import type { Settings } from "../core/settings.js";
import { collect } from "./command.js";

const REPEATED = /^--(agent|check|deliverable|may-edit|trust) /;

export const FLEET_FLAGS = {
  "--temporal <address>": "the Temporal server, as HOST:PORT",
  "--namespace <name>": "its namespace (default)",
  "--queue <name>": "its task queue (longrun)",
};

const GROUPS = {
  "The work:": {
    "--tasks <file>": "use this task file, and skip planning",
    "--no-plan": "the mission is one task",
    "--check <cmd>": "a run-wide check; repeatable (default: the repository's test command)",
    "--deliverable <path>": "must exist and not be empty at the end; repeatable",
    "--may-edit <glob>": "tests or check definitions that the work may change; repeatable",
    "--profile <name>": "coding, research or office (default: the planner chooses)",
    "--language <code>": "en or zh (default: the mission's)",
    "--check-links": "request each URL that a research document cites",
    "--commit": "make a commit for each accepted task",
    "--check-timeout <duration>": "the longest that a check may take (30m)",
    "--max-retries <n>": "redos of a refused task (3)",
  },
  "Agents:": {
    "--agent <spec>": "the worker; repeat it for fallbacks (default: copilot, codex or claude)",
    "--planner <spec>": "who plans (default: the worker's agent)",
    "--judge <spec>": "who scores each task, and reviews the whole",
    "--assistant <spec>": "who summarises, gives second opinions and looks at images",
    "--model <id>": "the worker's model, or a family such as sonnet",
    "--model-order <families>": "Copilot's models, best first (opus,sonnet,gpt,gemini)",
    "--pass-score <n>": "the judge's score that passes (7)",
  },
  "Limits:": {
    "--max-iterations <n>": "sessions for one task (20)",
    "--attempt-timeout <duration>": "the longest session (2h)",
    "--idle-timeout <duration>": "the longest silence of an agent (30m)",
    "--backoff <durations>": "waits on a limit with no stated reset (2m,5m,10m)",
    "--max-wait <duration>": "the longest wait on a limit (7d)",
    "--max-credits <n>": "budget in Copilot's AI credits",
    "--max-cost <dollars>": "budget in dollars",
    "--max-tokens <n>": "budget in tokens",
    "--max-sessions <n>": "budget in agent sessions",
    "--max-time <duration>": "budget in running time",
  },
  "How it runs:": {
    "--mode <mode>": "complete-and-exit, checkpoint-and-stop or watch-until-deadline",
    "--until <time>": "a watch's deadline: 8h, 07:30 or a date and time",
    "--every <duration>": "how often a watch runs its checks (5m)",
    "--jobs <n>": "tasks at a time, each in a worktree of its own (1)",
    "--setup <cmd>": "installs dependencies in a new worktree",
    "--worktree": "keep the whole run out of your tree; `longrun apply` brings it in",
    "--single-session": "one agent session for the whole run",
    "--notify <cmd>": "gets an event as JSON when the run ends, pauses or waits long",
  },
  "On a fleet:": { ...FLEET_FLAGS, "--remote <url>": "the git remote through which code travels" },
};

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
  return withSettings(command, "Pull request:", {
    ...more,
    "--single-iteration": "answer the present findings once, and request no review",
    "--trust <login>": "treat this person's or bot's comments like Copilot's; repeatable",
    "--recap-every <n>": "rounds between recaps of the whole review (10)",
    "--max-rounds <n>": "the most rounds of review (30)",
    "--review-poll <duration>": "how often to look for Copilot's review (30s)",
  });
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
  json?: boolean;
}

export function withForegroundOption(command: Command): Command {
  return command
    .addOption(new Option("--foreground", "stay, and show the run; Ctrl-C pauses it").conflicts("detach"))
    .option("--detach", "return at once, and run in the background (the default)");
}
