import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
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
  fix?: string;
}

type LoginCheck = (command: string, env: NodeJS.ProcessEnv) => Promise<boolean | undefined>;

const LOGIN_CHECKS: Partial<Record<AgentKind, LoginCheck>> = {
  async copilot(command, env) {
    if (hasOwnProvider(env)) return true;
    return withCopilotServer(command, env, async (call) => (await call("auth.getStatus")).flag("isAuthenticated"));
  },
  async codex(command, env) {
    const { exitCode } = await askProgram({ command, args: ["login", "status"], env });
    if (exitCode === 0 || env.CODEX_API_KEY) return true;
    // Another provider has its own key, of which `login status` knows nothing.
    const config = join(env.CODEX_HOME ?? join(env.HOME ?? homedir(), ".codex"), "config.toml");
    const ownProvider = /^\s*model_provider\s*=\s*["'](?!openai["'])/m.test(
      await readFile(config, "utf8").catch(() => ""),
    );
    return exitCode === 1 && !ownProvider ? false : undefined;
  },
  async claude(command, env) {
    const { output } = await askProgram({ command, args: ["auth", "status"], env });
    return new Fields(parseJson(output)).flag("loggedIn");
  },
};

/** What can be learnt of an agent's program without asking a model. Takes seconds at most, even if the program hangs. */
export async function probeAgent(kind: AgentKind, env: NodeJS.ProcessEnv): Promise<AgentProbe> {
  const path = programOf(kind, env);
  if (!path) return { loggedIn: "unknown", fix: howToInstall(kind, env) };
  const { exitCode, output } = await askProgram({ command: path, args: ["--version"], env });
  if (exitCode !== 0) {
    const problem = exitCode === null ? "did not answer" : `exited with code ${exitCode}`;
    return { path, loggedIn: "unknown", fix: `\`${path} --version\` ${problem}. ${howToInstall(kind, {})}` };
  }
  const version = /\d+\.\d+\.\d+(?:-[\w.]*\w)?/.exec(output)?.[0];
  const loggedIn = (await LOGIN_CHECKS[kind]?.(path, env)) ?? "unknown";
  return { path, version, loggedIn, ...(loggedIn === false && { fix: AGENTS[kind].login }) };
}
