import { modelAskedFor } from "../agents/model-request.js";
import { parseAgent } from "../agents/spec.js";
import type { RunEvent, Who } from "../core/events.js";
import { agentsFor, candidates, covers, nameOf, saidBy } from "../core/limits.js";
import type { Role } from "../core/session.js";
import type { RunState } from "../core/state.js";
import type { Run } from "../store/run.js";

const lastAsked = new WeakMap<Run, Partial<Record<Role, Who>>>();

/** The model that the user wants of this agent, and where they said so. */
export function modelWanted(
  { options }: RunState,
  mission: string,
  agent: string,
): { model: string; by: "option" | "mission" } | undefined {
  const { kind, model: inSpec } = parseAgent(agent);
  if (kind === "cmd" || kind === "acp" || kind === "dsh") return undefined;
  const named = (agent === options.agents[0] && options.model) || inSpec;
  if (named) return { model: named, by: "option" };
  const requested = options.agents.includes(agent) ? modelAskedFor(mission) : undefined;
  return requested ? { model: requested, by: "mission" } : undefined;
}

/** Finds, for each agent of the run, the models to try in turn. */
export async function listModels(run: Run): Promise<void> {
  const { state, mission } = run;
  const agents = new Set(
    (["worker", "planner", "judge", "assistant"] as const).flatMap((role) => agentsFor(state, role)),
  );
  const models: RunState["models"] = {};
  const notices: RunEvent[] = [];
  for (const agent of agents) {
    const wanted = modelWanted(state, mission, agent);
    const chain = await chainFor(run, agent, wanted?.model);
    const isHonoured = !wanted || spelled(chain[0] ?? "").includes(spelled(wanted.model));
    models[agent] = isHonoured || wanted.by === "mission" ? chain : [wanted.model, ...chain];
    if (!isHonoured && wanted.by === "mission" && agent === state.options.agents[0]) {
      const message = `The mission asks for ${wanted.model}, which ${nameOf({ agent })} does not list. Name one with: longrun resume --model ID`;
      notices.push({ type: "remark.made", remark: { kind: "notice", message } });
    }
    if (models[agent].length === 0) delete models[agent];
  }
  if (JSON.stringify(models) !== JSON.stringify(state.models)) notices.push({ type: "models.listed", models });
  if (notices.length > 0) await run.record(...notices);
}

/** For the journal: why this session goes to another than the one before it did. */
export function modelSwitch(run: Run, role: Role, who: Who): RunEvent[] {
  const before = lastAsked.get(run)?.[role] ?? candidates(run.state, role)[0] ?? who;
  lastAsked.set(run, { ...lastAsked.get(run), [role]: who });
  if (before.agent === who.agent && before.model === who.model) return [];
  const hold = run.state.recoveryState.holds.findLast((one) => covers(one, before));
  const isLive = hold && (hold.until === null || Date.parse(hold.until) > run.clock.now());
  return [{ type: "model.switched", ...who, why: isLive ? saidBy(hold) : "its limit has lifted" }];
}

async function chainFor(run: Run, agent: string, family: string | undefined): Promise<string[]> {
  if (!family && parseAgent(agent).kind !== "copilot") return [];
  const { env, home } = run.folder.workspace;
  const { modelChain } = await import("../agents/models.js");
  return modelChain({ agent, env, home, order: run.state.options.modelOrder, family, now: run.clock.now() });
}

function spelled(model: string): string {
  return model.toLowerCase().replaceAll(".", "-");
}
