import { modelAskedFor } from "../agents/model-request.js";
import { parseAgent } from "../agents/spec.js";
import type { RunEvent, Who } from "../core/events.js";
import { agentsFor, candidates, covers, liveHolds, nameOf, saidBy } from "../core/limits.js";
import { remarkMade } from "../core/records.js";
import type { Role } from "../core/session.js";
import type { RunState } from "../core/state.js";
import { words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import type { Workspace } from "../store/workspace.js";

export interface Wanted {
  model: string;
  by: "option" | "mission";
}

const lastAsked = new WeakMap<Run, Partial<Record<Role, Who>>>();

/** The model that the user wants of this agent, and where they said so. */
export function modelWanted(
  { options }: Pick<RunState, "options">,
  mission: string,
  agent: string,
): Wanted | undefined {
  const { kind, model: inSpec } = parseAgent(agent);
  if (kind === "acp" || kind === "dsh") return undefined;
  const named = (agent === options.agents[0] && options.model) || inSpec;
  if (named) return { model: named, by: "option" };
  const requested = options.agents.includes(agent) && kind !== "cmd" ? modelAskedFor(mission) : undefined;
  return requested ? { model: requested, by: "mission" } : undefined;
}

/** An agent's models, best first. With none, the choice is the agent's own. */
export async function modelsToTry(
  agent: string,
  wanted: Wanted | undefined,
  { workspace, ...query }: { workspace: Workspace; order: string[]; now: number; refresh?: boolean },
): Promise<string[]> {
  if (!wanted && parseAgent(agent).kind !== "copilot") return [];
  const { modelChain } = await import("../agents/models.js");
  const chain = await modelChain({ ...query, agent, env: workspace.env, home: workspace.home, family: wanted?.model });
  return wanted?.by === "option" && !fits(chain[0], wanted.model) ? [...new Set([wanted.model, ...chain])] : chain;
}

/** Finds, for each agent of the run, the models to try in turn. */
export async function listModels(run: Run): Promise<void> {
  const { state, mission, folder, clock } = run;
  const query = { workspace: folder.workspace, order: state.options.modelOrder, now: clock.now() };
  const roles = ["worker", "planner", "judge", "assistant"] as const;
  const stronger = state.options.escalate ?? [];
  const models: RunState["models"] = {};
  for (const agent of new Set(roles.flatMap((role) => agentsFor(state, role)).concat(stronger))) {
    const chain = await modelsToTry(agent, modelWanted(state, mission, agent), query);
    if (chain.length > 0) models[agent] = chain;
  }
  const events = unmetWish(run, models);
  if (JSON.stringify(models) !== JSON.stringify(state.models)) events.push({ type: "models.listed", models });
  if (events.length > 0) await run.record(...events);
}

/** For the journal: why this session goes to another than the one before it did. */
export function modelSwitch(run: Run, role: Role, who: Who): RunEvent[] {
  const asked = lastAsked.get(run) ?? askedInJournal(run);
  lastAsked.set(run, { ...asked, [role]: who });
  const before = asked[role] ?? candidates(run.state, role)[0] ?? who;
  const isBefore = (one: Who): boolean => one.agent === before.agent && one.model === before.model;
  if (isBefore(who)) return [];
  const hold = liveHolds(run.state, run.clock.now()).findLast((one) => covers(one, before));
  const isListed = candidates(run.state, role).some(isBefore) || before.agent === run.state.options.escalate;
  const isStronger = role === "worker" && who.agent === run.state.options.escalate;
  const usual = isListed ? "switch.first-is-free" : "switch.options-changed";
  const said = hold ? saidBy(hold) : words(isStronger ? "switch.escalated" : usual);
  return [{ type: "model.switched", ...who, why: said.message, said }];
}

function askedInJournal(run: Run): Partial<Record<Role, Who>> {
  return Object.fromEntries(
    run.journal().flatMap((entry) => (entry.type === "session.started" ? [[entry.role, entry]] : [])),
  );
}

function unmetWish({ state, mission }: Run, models: RunState["models"]): RunEvent[] {
  const [agent] = state.options.agents;
  const wish = agent && (modelWanted(state, mission, agent)?.model ?? state.options.model);
  if (!agent || !wish || fits(models[agent]?.[0], wish)) return [];
  const said = words("agents.model-not-chosen", { wish, agent: nameOf({ agent }) });
  const isNews = !state.remarks.some(({ message }) => message === said.message);
  return isNews ? [remarkMade("notice", said)] : [];
}

function fits(model: string | undefined, wanted: string): boolean {
  const spelled = (name: string): string => name.toLowerCase().replaceAll(".", "-");
  return model !== undefined && spelled(model).includes(spelled(wanted));
}
