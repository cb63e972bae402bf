import { AGENTS, type AgentKind } from "../../agents/kinds.js";
import { probeAgent } from "../../agents/probe.js";
import { defaultAgent, parseAgent } from "../../agents/spec.js";
import { LongRunError } from "../../core/errors.js";
import { nameOf } from "../../core/limits.js";
import type { Options } from "../../core/options.js";
import type { Finding, Probe } from "./probe.js";
import { modelsToTry, modelWanted } from "../../engine/models.js";
import { withAgents } from "../run/options.js";

const PROGRAMS = (Object.keys(AGENTS) as AgentKind[]).filter((kind) => AGENTS[kind].program);

/** Only an agent that a run would use can fail. */
export const agents: Probe = async ({ workspace: { env }, options }) => {
  const specs = [...workersOf(options, env), options.planner, options.judge, options.assistant];
  const used = new Set(specs.flatMap((spec) => (spec ? parseAgent(spec).kind : [])));
  const programs = await Promise.all(PROGRAMS.map((kind) => program(kind, env, used.has(kind))));
  return [...programs, worker(options, env)];
};

export const model: Probe = async ({ workspace, options, refreshModelCache: refresh }) => {
  const workers = workersOf(options, workspace.env);
  const [agent] = workers;
  if (!agent) return [];
  const wanted = modelWanted({ options: { ...options, agents: workers } }, "", agent);
  const query = { workspace, order: options.modelOrder, now: Date.now(), refresh };
  const [[first, ...rest]] = await Promise.all([
    modelsToTry(agent, wanted, query),
    // Only Copilot has a list, and it may be a fallback or a judge.
    refresh && parseAgent(agent).kind !== "copilot" ? modelsToTry("copilot", undefined, query) : [],
  ]);
  const fallbacks = rest.length > 0 ? `, then ${rest.join(", ")}` : "";
  return [{ name: "model", state: "ok", detail: first ? first + fallbacks : `left to ${nameOf({ agent })}` }];
};

function workersOf({ agents: named }: Options, env: NodeJS.ProcessEnv): string[] {
  return named.length > 0 ? named : [defaultAgent(env) ?? []].flat();
}

async function program(name: AgentKind, env: NodeJS.ProcessEnv, isUsed: boolean): Promise<Finding> {
  const { path, version = "no version", loggedIn, fix } = await probeAgent(name, env);
  const login = loggedIn === "unknown" ? "login unknown" : loggedIn ? "logged in" : "not logged in";
  const detail = path ? `${version}, ${login} (${path})` : "not installed";
  return fix ? { name, state: isUsed ? "failed" : "optional", detail, fix } : { name, state: "ok", detail };
}

/** Whether a run would get past its start. */
function worker(options: Options, env: NodeJS.ProcessEnv): Finding {
  try {
    const names = withAgents(options, env).agents.map((agent) => nameOf({ agent }));
    return { name: "worker", state: "ok", detail: names.join(", then ") };
  } catch (error) {
    if (!(error instanceof LongRunError)) throw error;
    return { name: "worker", state: "failed", detail: "a run would not start", fix: error.message };
  }
}
