import { LongRunError } from "../core/errors.js";
import type { Role, Spend } from "../core/session.js";
import { type Words, words } from "../core/words/index.js";
import { findProgram } from "../system/programs.js";
import { AGENTS, type AgentKind } from "./kinds.js";
import { openAiService, type Providers } from "./openai-service.js";

export type { AgentKind, Providers };

export interface AgentSpec {
  kind: AgentKind;
  model?: string;
  command?: string;
}

export function parseAgent(spec: string): AgentSpec {
  const [head = "", ...tail] = spec.split(":");
  const kind = head.trim().toLowerCase();
  const rest = tail.join(":").trim();
  const refuse = (problem: Words) => new LongRunError("bad-input", problem);
  if (!isKind(kind)) throw refuse(words("agents.unknown", { spec }));
  const { takes } = AGENTS[kind];
  if (rest === "" && takes === "command") throw refuse(words("agents.needs-command", { spec, kind }));
  if (rest === "") return { kind };
  if (takes === "nothing") throw refuse(words("agents.takes-nothing", { spec }));
  return takes === "command" ? { kind, command: rest } : { kind, model: rest };
}

/** The path of an agent that is a program of its own, if it is installed. */
export function programOf(kind: AgentKind, env: NodeJS.ProcessEnv): string | undefined {
  const { program } = AGENTS[kind];
  if (!program) return undefined;
  const named = program.variables.map((variable) => env[variable]).find(Boolean);
  const places = named ? [named] : [kind, ...((process.platform === "darwin" && program.inApps) || [])];
  return places.map((place) => findProgram(place, env)).find(Boolean);
}

/** A shell command counts as installed: only running it can tell. */
export function isInstalled(spec: string, env: NodeJS.ProcessEnv): boolean {
  const { kind } = parseAgent(spec);
  return !AGENTS[kind].program || programOf(kind, env) !== undefined;
}

export function defaultAgent(env: NodeJS.ProcessEnv): string | undefined {
  return ["copilot", "codex", "claude"].find((spec) => isInstalled(spec, env));
}

/** Throws unless this agent can be started in this role. */
export function requireAgent(spec: string, role: Role, env: NodeJS.ProcessEnv, providers?: Providers): void {
  const { kind, model } = parseAgent(spec);
  if (!isInstalled(spec, env)) {
    throw new LongRunError(
      "missing-prerequisite",
      words("agents.not-installed", { kind, fix: howToInstall(kind, env) }),
    );
  }
  if (role === "worker") requireCanEdit(spec);
  if (kind !== "openai") return;
  const { key, keyVariable, defaultModel } = openAiService(env, providers);
  if (!model && !defaultModel) throw new LongRunError("bad-input", words("agents.needs-model", { spec }));
  if (!key) throw new LongRunError("missing-prerequisite", words("agents.needs-key", { spec, keyVariable }));
}

export function requireCanEdit(spec: string): void {
  if (parseAgent(spec).kind === "openai") throw new LongRunError("bad-input", words("agents.cannot-edit", { spec }));
}

export function howToInstall(kind: AgentKind, env: NodeJS.ProcessEnv): Words {
  const { program } = AGENTS[kind];
  if (!program) return words("agents.check-command");
  const variable = program.variables.find((name) => env[name]);
  if (variable) return words("agents.not-a-program", { variable, value: env[variable]! });
  return words("agents.install", { command: program.install, node: program.node, variable: program.variables[0]! });
}

/** Whose account this agent bills, as far as the environment shows. A key left in it wins over a subscription. */
export function whoPays(spec: string, env: NodeJS.ProcessEnv): Words | undefined {
  const { kind } = parseAgent(spec);
  const { billedBy } = AGENTS[kind];
  if (!billedBy) return undefined;
  const variable = billedBy.find((name) => env[name] && !/^(0|false)$/i.test(env[name]));
  if (!variable) return words("agents.pays-login", { kind });
  const isSubscription = /(GH|GITHUB|OAUTH)_TOKEN$/.test(variable);
  return words(isSubscription ? "agents.pays-token" : "agents.pays-key", { kind, variable });
}

/** The figures that this agent reports. */
export function measures(spec: string, env: NodeJS.ProcessEnv): (keyof Spend)[] {
  return AGENTS[parseAgent(spec).kind].measures.filter((figure) => figure !== "credits" || !hasOwnProvider(env));
}

/** With a provider of their own, Copilot's user needs no GitHub login, and GitHub's models and credits do not apply. */
export function hasOwnProvider(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.COPILOT_PROVIDER_BASE_URL);
}

function isKind(name: string): name is AgentKind {
  return Object.hasOwn(AGENTS, name);
}
