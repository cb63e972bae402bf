import { Argument, type Command } from "commander";
import { EXIT } from "../core/errors.js";
import { english, type Say } from "../core/words/index.js";
import type { HostName } from "../hosts/hosts.js";
import type { HostChanges, InstallRequest } from "../hosts/install.js";
import { command, here, type Reply, replying, terminalSpeaker, warn } from "./command.js";

type Flags = Omit<InstallRequest, "hosts" | "say"> & { json?: boolean };

const HOST_NAMES: HostName[] = ["copilot", "claude", "codex", "vscode", "dsh"];

export function addHostCommands(program: Command): void {
  onHosts(
    command(program, "install", "add the skills, hooks and MCP server to a host, or to all that are found"),
  ).action(
    replying(async (hosts: HostName[], flags: Flags) => {
      const results = (await import("../hosts/install.js")).install(here(), {
        ...flags,
        hosts,
        say: speakerFor(flags),
      });
      const reply = changesReply(results, flags, "install.up-to-date");
      const isNew = !flags.dryRun && results.some(({ changes }) => changes.length > 0);
      if (isNew) reply.lines.push(terminalSpeaker()("install.next"));
      return reply;
    }),
  );

  onHosts(command(program, "uninstall", "remove what `install` added; runs are not touched")).action(
    replying(async (hosts: HostName[], flags: Flags) => {
      const results = (await import("../hosts/uninstall.js")).uninstall(here(), {
        ...flags,
        hosts,
        say: speakerFor(flags),
      });
      return changesReply(results, flags, "install.absent");
    }),
  );

  // `main` takes this command before the parser is loaded, unless a flag comes first.
  program
    .command("hook <event>")
    .description(
      "for hosts to call: session-start, pre-compact, pre-tool, post-tool or stop, with JSON on standard input",
    )
    .action(async (event: string) => (await import("../hosts/hooks/main.js")).hook(event));
}

function onHosts(subcommand: Command): Command {
  return subcommand
    .addArgument(new Argument("[hosts...]").choices(HOST_NAMES))
    .option("--project", "for this project, not for the user")
    .option("--dry-run", "list the changes, and make none");
}

function speakerFor({ json }: Flags): Say {
  return json ? english : terminalSpeaker();
}

function changesReply(hosts: HostChanges[], flags: Flags, unchanged: "install.up-to-date" | "install.absent"): Reply {
  const [say, dryRun] = [speakerFor(flags), flags.dryRun ?? false];
  const lines = hosts.flatMap(({ title, changes, problems, advice }) => [
    problems.length > 0 ? say("install.incomplete", { title }) : changes.length > 0 ? title : say(unchanged, { title }),
    ...changes.map((change) => `  ${say("install.change", change)}`),
    ...(advice && changes.length > 0 ? [`  ! ${advice}`] : []),
  ]);
  const problems = hosts.flatMap((host) => host.problems);
  for (const problem of problems) warn(`longrun: ${say("install.try-again", { problem })}`);
  return {
    json: { dryRun, hosts },
    lines: dryRun ? [say("install.dry-run"), ...lines] : lines,
    exit: problems.length > 0 ? EXIT.usage : EXIT.ok,
  };
}
