import { LongRunError } from "../core/errors.js";
import type { Role, Spend } from "../core/session.js";
import { findProgram } from "../system/programs.js";
import { AGENTS, type AgentKind } from "./kinds.js";
import { openAiService, type Providers } from "./openai-service.js";

export type { AgentKind, Providers };

export interface AgentSpec {
  kind: AgentKind;
  model?: string;
  command?: string;
}

const EXAMPLES =
  'Write copilot, codex or claude (each with an optional :MODEL), dsh, openai:MODEL, "acp:copilot --acp" or "cmd:./my-agent.sh".';

export function parseAgent(spec: string): AgentSpec {
  const [head = "", ...tail] = spec.split(":");
  const kind = head.trim().toLowerCase();
  const rest = tail.join(":").trim();
  const refuse = (problem: string) =>
    new LongRunError("bad-input", `The agent ${JSON.stringify(spec)} ${problem}. ${EXAMPLES}`);
  if (!isKind(kind)) throw refuse("is not one that LongRun knows");
  const { takes } = AGENTS[kind];
  if (rest === "" && takes === "command") throw refuse(`needs a command after "${kind}:"`);
  if (rest === "") return { kind };
  if (takes === "nothing") throw refuse("takes nothing after its name");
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
    throw new LongRunError("missing-prerequisite", `The agent ${kind} is not installed. ${howToInstall(kind, env)}`);
  }
  if (role === "worker") requireCanEdit(spec);
  if (kind !== "openai") return;
  const { key, keyVariable, defaultModel } = openAiService(env, providers);
  if (!model && !defaultModel) throw new LongRunError("bad-input", `${spec} needs a model. Write openai:MODEL.`);
  if (!key) {
    const fix = `Set ${keyVariable}, or name another variable as openai.keyVariable in longrun.config.json.`;
    throw new LongRunError("missing-prerequisite", `${spec} needs a key. ${fix}`);
  }
}

export function requireCanEdit(spec: string): void {
  if (parseAgent(spec).kind !== "openai") return;
  const fix = "Use it as --planner, --judge or --assistant, and give --agent copilot, codex or claude.";
  throw new LongRunError("bad-input", `${spec} cannot edit files, so it cannot be the worker. ${fix}`);
}

export function howToInstall(kind: AgentKind, env: NodeJS.ProcessEnv): string {
  const { program } = AGENTS[kind];
  if (!program) return "Check that the agent's command exists and can be run.";
  const variable = program.variables.find((name) => env[name]);
  if (variable) return `${variable} is ${JSON.stringify(env[variable])}, which is not a program: correct or unset it.`;
  return `Install it with \`npm install -g ${program.package}\`, or set ${program.variables[0]} to its path.`;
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
