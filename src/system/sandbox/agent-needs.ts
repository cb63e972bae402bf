import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import picomatch from "picomatch";
import { namesIn, readIfThere } from "../files.js";
import { attempt } from "./folder.js";
import { hostOf } from "./network.js";
import type { Sandbox } from "./sandbox.js";

interface Needs {
  /** Its own folder: the variable that moves it, and its usual name in the home folder. */
  folder: [variable: string, name: string];
  /** Files in the home folder that are its own too. */
  beside?: string[];
  /** In its folder: what it rewrites when a login is renewed, the settings that may name a provider, and its scratch. */
  login: string[];
  settings: string[];
  scratch: string[];
  /** Its own variables. */
  variables: RegExp;
  hosts: string[];
}

const AGENTS: Record<string, Needs> = {
  copilot: {
    folder: ["COPILOT_HOME", ".copilot"],
    login: [],
    settings: [],
    scratch: ["logs", "session-*", "*.db*", "*.lock", "*history*", "*cache*", "*state*", "ide", "run", "tmp"],
    variables: /^COPILOT_/,
    hosts: ["api.github.com", "*.githubcopilot.com"],
  },
  codex: {
    folder: ["CODEX_HOME", ".codex"],
    login: ["auth.json"],
    settings: ["config.toml"],
    scratch: [
      "log",
      "*sessions",
      "*.sqlite*",
      "sqlite",
      "*.jsonl",
      "*cache*",
      "*tmp",
      ".tmp",
      "*lock*",
      "shell_snapshots",
      "installation_id",
    ],
    variables: /^(CODEX|OPENAI)_/,
    hosts: ["api.openai.com", "auth.openai.com", "chatgpt.com"],
  },
  claude: {
    folder: ["CLAUDE_CONFIG_DIR", ".claude"],
    beside: [".claude.json", ".claude.json.backup"],
    login: [".credentials.json"],
    settings: ["settings.json"],
    scratch: [
      "projects",
      "session*",
      "shell-snapshots",
      "todos",
      "tasks",
      "plans",
      "debug",
      "backups",
      "rm-guard",
      "statsig",
      "telemetry",
      "*history*",
      "*cache*",
      "*.lock",
    ],
    variables: /^(ANTHROPIC|CLAUDE)_/,
    hosts: ["api.anthropic.com", "platform.claude.com", "console.anthropic.com", "claude.ai"],
  },
  dsh: {
    folder: ["DSH_HOME", ".dsh"],
    login: [],
    settings: ["settings.yaml"],
    scratch: ["sessions", "storages", "logs", "*cache*"],
    variables: /^(DSH|DEEPSEEK)_/,
    hosts: ["api.deepseek.com"],
  },
};

/** Copilot signs in with the first of these that is set. */
const GITHUB_LOGINS = ["COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"];

/** In a project: settings that make an agent or an editor run a command, the next time that the user opens it there. */
export const PROJECT_SETTINGS = [
  ".claude",
  ".codex",
  ".dsh",
  ".vscode",
  ".mcp.json",
  ...["hooks", "copilot", "extensions", "mcp.json", "lsp.json"].map((name) => `.github/${name}`),
];

/** Every agent's login and settings. */
export function agentPaths(home: string, env: NodeJS.ProcessEnv): string[] {
  return Object.values(AGENTS).flatMap((needs) => [
    folderOf(needs, home, env),
    ...[needs.folder[1], ...(needs.beside ?? [])].map((name) => join(home, name)),
  ]);
}

/**
 * What an agent gets back of `agentPaths`, and its provider. Its folder stays hidden, which on Linux makes it a scratch
 * folder that vanishes; the settings show through, read-only. A command counts as the agent that it names.
 */
export function agentNeeds(
  spec: string,
  home: string,
  env: NodeJS.ProcessEnv,
): Pick<Sandbox, "read" | "write" | "hosts" | "keepEnv" | "setEnv"> | undefined {
  const name = Object.keys(AGENTS).find((each) =>
    new RegExp(`^${each}(:|$)|^(cmd|acp):.*\\b${each}\\b`, "is").test(spec),
  );
  if (!name) return undefined;
  const needs = AGENTS[name]!;
  const folder = folderOf(needs, home, env);
  attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  const inFolder = (names: string[]) => names.map((each) => join(folder, each));
  const isScratch = picomatch(needs.scratch, { dot: true });
  const scratch = process.platform === "linux" ? [] : inFolder(needs.scratch.flatMap((each) => [each, `${each}/**`]));
  const own = Object.keys(env).filter((variable) => needs.variables.test(variable));
  const settings = inFolder(needs.settings)
    .map((path) => readIfThere(path) ?? "")
    .join("\n");
  const addresses = [
    ...own.flatMap((each) => (each.endsWith("_URL") ? env[each]! : [])),
    ...valuesOf(/base_?url/, settings),
  ];
  const isOnGitHub = name === "copilot" && !env.COPILOT_PROVIDER_BASE_URL;
  return {
    read: [
      ...inFolder(namesIn(folder).filter((each) => !isScratch(each))),
      ...(needs.beside ?? []).map((each) => join(home, each)),
      ...scratch,
    ],
    write: [...inFolder(needs.login), ...scratch],
    hosts: [...(name !== "copilot" || isOnGitHub ? needs.hosts : []), ...addresses.flatMap((url) => hostOf(url) ?? [])],
    keepEnv: [
      ...own,
      ...valuesOf(/env_key/, settings),
      ...(isOnGitHub ? GITHUB_LOGINS.filter((each) => env[each]).slice(0, 1) : []),
    ],
    setEnv: name === "dsh" ? { NODE_USE_ENV_PROXY: "1" } : {},
  };
}

function folderOf({ folder: [variable, name] }: Needs, home: string, env: NodeJS.ProcessEnv): string {
  return resolve(env[variable] || join(home, name));
}

/** The values of such keys, in TOML, JSON or YAML alike. A line that is commented out does not count. */
function valuesOf(key: RegExp, settings: string): string[] {
  const pattern = new RegExp(`${key.source}["']?\\s*[=:]\\s*["']?([^"'\\s,]+)`, "gi");
  return [...settings.replace(/^\s*#.*/gm, "").matchAll(pattern)].map(([, value]) => value!);
}
