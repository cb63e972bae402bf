import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Words, words } from "../core/words/index.js";
import { askProgram } from "./ask-program.js";
import { withCopilotServer } from "./copilot-server.js";
import { Fields } from "./json-lines.js";
import { AGENTS, type AgentKind } from "./kinds.js";
import { parseJson } from "./reply.js";
import { hasOwnProvider, howToInstall, programOf } from "./spec.js";

export interface AgentProbe {
  /** Absent when the agent is not installed. */
  path?: string;
  version?: string;
  /** Whether it has credentials. Only a paid request could tell whether they still work. */
  loggedIn: boolean | "unknown";
  fix?: Words;
  /** Why it would be refused commands as a worker. With `stopsWork`, nearly all of them. */
  denial?: { cause: Words; fix: Words; stopsWork: boolean };
}

type Standing = { loggedIn?: boolean } & Pick<AgentProbe, "denial">;
type Question = (command: string, env: NodeJS.ProcessEnv) => Promise<Standing>;

const NO_BYPASS = "permissions.disableBypassPermissionsMode";
const CLAUDE_POLICY = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

const STANDING: Partial<Record<AgentKind, Question>> = {
  copilot: (command, env) =>
    withCopilotServer(command, env, async (call) => {
      const [status, user, managed] = await Promise.all([
        call("auth.getStatus"),
        call("user.settings.get"),
        call("managedSettings.resolve"),
      ]);
      const isCancelled =
        managed.flag("resolved.bypassPermissionsDisabled") ||
        user.text("settings.permissions.value.disableBypassPermissionsMode") === "disable";
      const denial = {
        cause: words("doctor.yolo-cancelled"),
        fix: words("agents.lift-approval-policy"),
        stopsWork: true,
      };
      return { loggedIn: hasOwnProvider(env) || status.flag("isAuthenticated"), ...(isCancelled && { denial }) };
    }),
  async codex(command, env) {
    const { exitCode } = await askProgram({ command, args: ["login", "status"], env });
    if (exitCode === 0 || env.CODEX_API_KEY) return { loggedIn: true };
    // Another provider has its own key, of which `login status` knows nothing.
    const config = await textOf(join(env.CODEX_HOME ?? join(env.HOME ?? homedir(), ".codex"), "config.toml"));
    const ownProvider = /^\s*model_provider\s*=\s*["'](?!openai["'])/m.test(config);
    return exitCode === 1 && !ownProvider ? { loggedIn: false } : {};
  },
  async claude(command, env) {
    const { output } = await askProgram({ command, args: ["auth", "status"], env });
    return { loggedIn: new Fields(parseJson(output)).flag("loggedIn"), denial: await claudeDenial(env) };
  },
};

/** What can be learnt of an agent's program without asking a model. Takes seconds at most, even if the program hangs. */
export async function probeAgent(kind: AgentKind, env: NodeJS.ProcessEnv): Promise<AgentProbe> {
  const path = programOf(kind, env);
  if (!path) return { loggedIn: "unknown", fix: howToInstall(kind, env) };
  // Without that flag Copilot may download, or answer for, another version than the one that a run would get.
  const args = kind === "copilot" ? ["--version", "--no-auto-update"] : ["--version"];
  const { exitCode, output } = await askProgram({ command: path, args, env });
  if (exitCode !== 0) {
    const fix = words("doctor.agent-broken", { path, exitCode, fix: howToInstall(kind, {}) });
    return { path, loggedIn: "unknown", fix };
  }
  const version = /\d+\.\d+\.\d+(?:-[\w.]*\w)?/.exec(output)?.[0];
  const { program, login } = AGENTS[kind];
  if (version && program?.oldest && isOlder(version, program.oldest)) {
    const fix = words("doctor.agent-too-old", { oldest: program.oldest, command: program.install });
    return { path, version, loggedIn: "unknown", fix };
  }
  const { loggedIn = "unknown", denial } = (await STANDING[kind]?.(path, env)) ?? {};
  return { path, version, loggedIn, denial, ...(loggedIn === false && { fix: login }) };
}

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}

async function claudeDenial(env: NodeJS.ProcessEnv): Promise<AgentProbe["denial"]> {
  if (process.getuid?.() === 0)
    return { cause: words("doctor.claude-as-root"), fix: words("doctor.not-as-root"), stopsWork: false };
  const home = env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), ".claude");
  for (const file of [join(CLAUDE_POLICY, "managed-settings.json"), join(home, "settings.json")]) {
    if (new Fields(parseJson(await textOf(file))).text(NO_BYPASS) !== "disable") continue;
    const fix = words("doctor.remove-setting", { setting: NO_BYPASS, file });
    return { cause: words("doctor.bypass-cancelled"), fix, stopsWork: true };
  }
  return undefined;
}

function textOf(file: string): Promise<string> {
  return readFile(file, "utf8").catch(() => "");
}
