import { AGENTS, type AgentKind } from "../../agents/kinds.js";
import { probeAgent } from "../../agents/probe.js";
import { defaultAgent, parseAgent, whoPays } from "../../agents/spec.js";
import { LongRunError } from "../../core/errors.js";
import { namedJudge, nameOf } from "../../core/limits.js";
import type { Options } from "../../core/options.js";
import type { Say } from "../../core/words/index.js";
import type { Finding, Probe } from "./probe.js";
import { modelsToTry, modelWanted } from "../../engine/models.js";
import { withAgents } from "../run/options.js";

const PROGRAMS = (Object.keys(AGENTS) as AgentKind[]).filter((kind) => AGENTS[kind].program);

/** Only an agent that a run would use can fail. */
export const agents: Probe = async ({ workspace: { env }, options, say }) => {
  const kindsOf = (specs: (string | undefined)[]) => specs.flatMap((spec) => (spec ? parseAgent(spec).kind : []));
  const workers = kindsOf([...workersOf(options, env), options.escalate]);
  const used = [...workers, ...kindsOf([options.planner, namedJudge(options), options.assistant])];
  const programs = await Promise.all(
    PROGRAMS.map((kind) => program(kind, env, { isUsed: used.includes(kind), isWorker: workers.includes(kind) }, say)),
  );
  return [...programs.flat(), worker(options, env, say)];
};

export const model: Probe = async ({ workspace, options, refreshModelCache: refresh, say }) => {
  const workers = workersOf(options, workspace.env);
  const [agent] = workers;
  if (!agent) return [];
  const wanted = modelWanted({ options: { ...options, agents: workers } }, "", agent);
  const query = { workspace, order: options.modelOrder, now: Date.now(), refresh };
  const [models] = await Promise.all([
    modelsToTry(agent, wanted, query),
    // Only Copilot has a list, and it may be a fallback or a judge.
    refresh && parseAgent(agent).kind !== "copilot" ? modelsToTry("copilot", undefined, query) : [],
  ]);
  const detail =
    models.length > 0
      ? say("doctor.in-turn", { names: models })
      : say("doctor.model-left", { agent: nameOf({ agent }) });
  return [{ name: "model", state: "ok", detail }];
};

function workersOf({ agents: named }: Options, env: NodeJS.ProcessEnv): string[] {
  return named.length > 0 ? named : [defaultAgent(env) ?? []].flat();
}

async function program(
  name: AgentKind,
  env: NodeJS.ProcessEnv,
  { isUsed, isWorker }: { isUsed: boolean; isWorker: boolean },
  say: Say,
): Promise<Finding[]> {
  const { path, version, loggedIn, fix, denial } = await probeAgent(name, env);
  const detail = path ? say("doctor.agent", { version, loggedIn, path }) : say("doctor.not-installed");
  if (fix) return [{ name, state: isUsed ? "failed" : "optional", detail, fix: say.text(fix) }];
  const findings: Finding[] = [{ name, state: "ok", detail }];
  const payer = isUsed && whoPays(name, env);
  if (payer) findings.push({ name: "paid by", state: "ok", detail: say.text(payer) });
  if (!denial) return findings;
  const state = isWorker && denial.stopsWork ? "failed" : "optional";
  return [
    ...findings,
    { name: `${name} permissions`, state, detail: say.text(denial.cause), fix: say.text(denial.fix) },
  ];
}

/** Whether a run would get past its start. */
function worker(options: Options, env: NodeJS.ProcessEnv, say: Say): Finding {
  try {
    const names = withAgents(options, env).agents.map((agent) => nameOf({ agent }));
    return { name: "worker", state: "ok", detail: say("doctor.in-turn", { names }) };
  } catch (error) {
    if (!(error instanceof LongRunError)) throw error;
    return { name: "worker", state: "failed", detail: say("doctor.would-not-start"), fix: say.text(error.words) };
  }
}
