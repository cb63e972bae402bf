import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Words, words } from "../core/words/index.js";
// oxlint-disable-next-line import/default -- it is imported as text
import dshPlugin from "./dsh-plugin.mjs?raw";
import { type Entry, OWN_MARK, ownFile } from "./entry.js";
import { jsonEntry, type Member } from "./json-entry.js";
import { agentFiles, type Hook, hooksFor, isOurHook, type Launcher, oldPromptFiles, skillFiles } from "./kit.js";
import { KEYS_OF_ROLES, PASSED_ON } from "./passed-on.js";
import { tomlEntry } from "./toml-entry.js";
import { Expression, patchEntry } from "./yaml-entry.js";

export type HostName = "copilot" | "claude" | "codex" | "vscode" | "dsh";

export interface Setting {
  env: NodeJS.ProcessEnv;
  launcher: Launcher;
  /** The project's root, with `--project`. */
  project?: string;
}

export interface Host {
  title: string;
  /** Its folder of the user's settings. */
  home(env: NodeJS.ProcessEnv): string;
  entries(setting: Setting, home: string): Entry[];
  /** Another host whose files this one reads too. */
  reads?: HostName;
  /** What is left for the user to do. */
  advice?(setting: Setting): Words | undefined;
}

const COPILOT_EVENTS: Record<string, string> = { Stop: "agentStop" };
const COPY_TASK = "LongRun: copy context";

export const HOSTS: Record<HostName, Host> = {
  copilot: {
    title: "Copilot CLI",
    home: (env) => folderOf(env, "COPILOT_HOME", ".copilot"),
    entries({ launcher, project }, home) {
      const folder = project ? join(project, ".github") : home;
      const hooks = hooksFor(launcher).flatMap(copilotHooks);
      const mcp = server("mcpServers", launcher, { type: "local", tools: ["*"] });
      return [
        ...skillFiles(join(folder, "skills"), launcher),
        ...agentFiles(join(folder, "agents"), launcher),
        jsonEntry(join(folder, "hooks", "longrun.json"), hooks, { version: 1 }),
        jsonEntry(join(folder, project ? "mcp.json" : "mcp-config.json"), [mcp]),
      ];
    },
    advice: ({ project }) => (project ? words("install.copilot-trust") : undefined),
  },
  claude: {
    title: "Claude Code",
    home: (env) => folderOf(env, "CLAUDE_CONFIG_DIR", ".claude"),
    entries({ env, launcher, project }, home) {
      const folder = project ? join(project, ".claude") : home;
      const servers = project ? join(project, ".mcp.json") : join(folderOf(env, "CLAUDE_CONFIG_DIR"), ".claude.json");
      return [
        ...skillFiles(join(folder, "skills"), launcher),
        jsonEntry(join(folder, "settings.json"), hooksFor(launcher).map(groupedHook)),
        jsonEntry(servers, [server("mcpServers", launcher, { type: "stdio" })]),
      ];
    },
    advice: ({ project }) => (project ? words("install.claude-asks") : undefined),
  },
  codex: {
    title: "Codex",
    home: (env) => folderOf(env, "CODEX_HOME", ".codex"),
    entries({ env, launcher, project }, home) {
      const folder = project ? join(project, ".codex") : home;
      const hooks = hooksFor(launcher).filter(({ event }) => !["PostToolUseFailure", "PreCompact"].includes(event));
      return [
        ...skillFiles(join(project ?? folderOf(env), ".agents", "skills"), launcher),
        jsonEntry(join(folder, "hooks.json"), hooks.map(groupedHook)),
        tomlEntry(join(folder, "config.toml"), { ...starting(launcher, "mcp"), env_vars: PASSED_ON }),
      ];
    },
    advice: ({ project }) => words("install.codex-trust", { inProject: Boolean(project) }),
  },
  vscode: {
    title: "VS Code",
    reads: "copilot",
    home(env) {
      const isMac = process.platform === "darwin";
      const settings = isMac
        ? join(folderOf(env), "Library/Application Support")
        : folderOf(env, "XDG_CONFIG_HOME", ".config");
      return join(settings, "Code", "User");
    },
    entries({ launcher, project }, home) {
      const folder = project ? join(project, ".vscode") : home;
      const item = {
        label: COPY_TASK,
        type: "process",
        ...starting(launcher, "context", "--copy"),
        problemMatcher: [],
      };
      const task = { path: ["tasks"], item, isOurs: (one: unknown) => fieldOf(one, "label") === COPY_TASK };
      // An empty window has no `${workspaceFolder}`, and a multi-root one has several. The server asks for the roots.
      const mcp = { ...server("servers", launcher, { type: "stdio" }), outdated: { cwd: "${workspaceFolder}" } };
      return [
        ...oldPromptFiles(join(project ? join(project, ".github") : home, "prompts")),
        jsonEntry(join(folder, "mcp.json"), [mcp]),
        jsonEntry(join(folder, "tasks.json"), [task], { version: "2.0.0" }),
      ];
    },
  },
  dsh: {
    title: "DeepSeek Harness",
    home: (env) => folderOf(env, "DSH_HOME", ".dsh"),
    entries({ launcher, project }, home) {
      const folder = project ? join(project, ".dsh") : home;
      const plugin = join(folder, "longrun-context.mjs");
      const keys = `['${KEYS_OF_ROLES.join("', '")}']`;
      const env = new Expression(
        `Object.fromEntries(Object.entries(process.env).filter(([name]) => ${keys}.includes(name)))`,
      );
      const mcp = { serverName: "longrun", transport: "stdio", ...starting(launcher, "mcp"), env };
      const rows = [
        { id: "longrun-mcp", name: "@deepseek-ai/dsh-mcp-client", config: mcp },
        { id: "longrun-context", name: plugin, config: starting(launcher) },
      ];
      return [
        ...skillFiles(join(folder, "skills"), launcher),
        ownFile(plugin, `// ${OWN_MARK}\n${dshPlugin}`),
        patchEntry(join(folder, "cordis.patch.yml"), rows),
      ];
    },
    advice: ({ project }) => (project ? words("install.dsh-patch") : undefined),
  },
};

export function entriesOf(name: HostName, setting: Setting): Entry[] {
  return HOSTS[name].entries(setting, HOSTS[name].home(setting.env));
}

/** The folder that a variable names, or else this one in the user's home. */
function folderOf(env: NodeJS.ProcessEnv, variable = "", name = ""): string {
  return resolve(env[variable] || join(env.HOME || homedir(), name));
}

function starting([command, script]: Launcher, ...args: string[]): { command: string; args: string[] } {
  return { command, args: [script, ...args] };
}

function server(key: string, launcher: Launcher, more: object): Member {
  return { path: [key, "longrun"], server: { ...more, ...starting(launcher, "mcp") } };
}

function copilotHooks({ event, command, timeout }: Hook): Member[] {
  const own = COPILOT_EVENTS[event] ?? event.replace(/^./, (first) => first.toLowerCase());
  const item = { type: "command", bash: command, timeoutSec: timeout };
  // VS Code translates Copilot's other names, but not `preCompact`.
  const names = event === "PreCompact" ? [own, event] : [own];
  return names.map((name) => ({ path: ["hooks", name], item, isOurs: (one) => isOurHook(fieldOf(one, "bash")) }));
}

/** Claude Code's form, which Codex shares. */
function groupedHook({ event, command, timeout }: Hook): Member {
  const item = { type: "command", command, timeout };
  return { path: ["hooks", event], group: "hooks", item, isOurs: (one) => isOurHook(fieldOf(one, "command")) };
}

function fieldOf(value: unknown, name: string): unknown {
  return (value as Record<string, unknown> | null)?.[name];
}
