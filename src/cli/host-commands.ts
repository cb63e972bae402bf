import { Argument, type Command } from "commander";
import { EXIT } from "../core/errors.js";
import type { HostName } from "../hosts/hosts.js";
import type { HostChanges, InstallRequest } from "../hosts/install.js";
import { command, here, type Reply, replying, warn } from "./command.js";

type Flags = Omit<InstallRequest, "hosts">;

const HOST_NAMES: HostName[] = ["copilot", "claude", "codex", "vscode", "dsh"];

export function addHostCommands(program: Command): void {
  onHosts(
    command(program, "install", "add the skills, hooks and MCP server to a host, or to all that are found"),
  ).action(
    replying(async (hosts: HostName[], flags: Flags) => {
      const results = (await import("../hosts/install.js")).install(here(), { ...flags, hosts });
      const reply = changesReply(results, flags, "up to date");
      const isNew = !flags.dryRun && results.some(({ changes }) => changes.length > 0);
      if (isNew) reply.lines.push("Next: open a new session, and type /longrun <mission> (in Codex, $longrun).");
      return reply;
    }),
  );

  onHosts(command(program, "uninstall", "remove what `install` added; runs are not touched")).action(
    replying(async (hosts: HostName[], flags: Flags) => {
      const results = (await import("../hosts/uninstall.js")).uninstall(here(), { ...flags, hosts });
      return changesReply(results, flags, "not installed");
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

function changesReply(hosts: HostChanges[], { dryRun = false }: Flags, unchanged: string): Reply {
  const lines = hosts.flatMap(({ title, changes, problems, advice }) => [
    `${title}${changes.length + problems.length === 0 ? `: ${unchanged}` : problems.length > 0 ? ": incomplete" : ""}`,
    ...changes.map(({ action, path }) => `  ${action} ${path}`),
    ...(advice && changes.length > 0 ? [`  ! ${advice}`] : []),
  ]);
  const problems = hosts.flatMap((host) => host.problems);
  for (const problem of problems) warn(`longrun: ${problem}. Put that right or move the file away, and try again.`);
  return {
    json: { dryRun, hosts },
    lines: dryRun ? ["Dry run: nothing was written.", ...lines] : lines,
    exit: problems.length > 0 ? EXIT.usage : EXIT.ok,
  };
}
