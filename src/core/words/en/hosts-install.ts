import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

export const install = {
  "install.no-host": ({ hosts }: { hosts: string[] }) =>
    `No host was found on the PATH or in the home folder. Name the one to set up: longrun install ${hosts.join("|")}`,
  "install.home-is-no-project": ({ root }: { root: string }) =>
    `${root} is your home folder, not a project. Go to a project, or leave --project out.`,
  "install.dry-run": () => "Dry run: nothing was written.",
  "install.change": ({ action, path }: { action: string; path: string }) => `${action} ${path}`,
  "install.up-to-date": ({ title }: { title: string }) => `${title}: up to date`,
  "install.absent": ({ title }: { title: string }) => `${title}: not installed`,
  "install.incomplete": ({ title }: { title: string }) => `${title}: incomplete`,
  "install.next": () => "Next: open a new session, and type /longrun <mission> (in Codex, $longrun).",
  "install.untouched": ({ path, why }: { path: string; why: Words | string }, say) =>
    `${path} was left untouched: ${say.text(why)}`,
  "install.try-again": ({ problem }: { problem: string }) =>
    `${problem}. Put that right or move the file away, and try again.`,
  "install.foreign-file": () => "LongRun did not write it",
  "install.foreign-server": () => 'it has an MCP server called "longrun" that is not LongRun\'s',
  "install.not-utf8": () => "it is not saved as UTF-8",
  "install.bad-line": ({ line, format }: { line: number; format: string }) => `line ${line} is not valid ${format}`,
  "install.wrong-type": ({ key, type }: { key: string; type: string }) => `"${key}" is not a JSON ${type}`,
  "install.no-json-object": () => "it holds no JSON object",
  "install.no-yaml-list": () => "it holds no YAML list",
  "install.no-toml-table": () => "its MCP servers are not written as tables, such as [mcp_servers.longrun]",
  "install.copilot-trust": () => "Copilot skips a project's hooks and MCP servers until you trust the folder.",
  "install.claude-asks": () => "Claude Code asks before it uses a project's MCP server.",
  "install.codex-trust": ({ inProject }: { inProject: boolean }) =>
    `Codex skips hooks until you trust them: start codex${inProject ? ", trust the folder" : ""} and type /hooks.`,
  "install.dsh-patch": () =>
    "DSH does not read a project's patch by itself. Start it with: dsh --patch .dsh/cordis.patch.yml",

  "host.not-found": ({ title }: { title: string }) => `${title} was not found`,
  "host.not-installed": ({ title }: { title: string }) => `LongRun is not installed in ${title}`,
  "host.installed": ({ scope, but }: { scope: string; but?: Words | string }, say) =>
    `installed ${{ user: "for the user", project: "for this project", plugin: "as a plugin" }[scope]}${but ? `, but ${say.text(but)}` : ""}`,
  "host.out-of-date": ({ path }: { path: string }) => `in part or by another LongRun (${path})`,
  "host.put-right": ({ again }: { again: string }) => `Put that right, then: ${again}`,
  "host.twice": ({ uninstall }: { uninstall: string }) =>
    `LongRun is here both as a plugin and by install, so each hook runs twice. To keep the plugin, type: ${uninstall}`,
  "host.plugin-needs-path": () => "The plugin calls `longrun`, which is not on the PATH. Add its folder to the PATH.",
  "host.hooks-off": () => "all hooks are switched off",
  "host.hooks-off-fix": ({ file }: { file: string }) => `Take disableAllHooks out of ${file}`,
  "host.folder-untrusted": () => "its hooks are skipped until the folder is trusted",
  "host.folder-untrusted-fix": () => "Start copilot here, and trust the folder.",
  "host.hooks-untrusted": () => "its hooks are skipped until they are trusted",
  "host.codex-silent": () => "Codex could not be asked whether its hooks are trusted",

  "hook.no-session": () =>
    'Standard input must be the host\'s JSON with a session id, like {"session_id": "…", "cwd": "…"}',
  "hook.unknown": ({ event, known }: { event: string; known: string[] }, say) =>
    `${JSON.stringify(event)} is not a hook event. Name one of: ${say.list(known, 10)}`,

  "mcp.for-a-host": () => "This server is for a host to start: see `longrun install`. Ctrl-D ends it.",
} satisfies Lines;
