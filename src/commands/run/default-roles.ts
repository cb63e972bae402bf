import { openAiService } from "../../agents/openai-service.js";
import { isInstalled } from "../../agents/spec.js";
import { remainingBudget } from "../../core/budget.js";
import { LongRunError } from "../../core/errors.js";
import { agentsFor } from "../../core/limits.js";
import type { Role } from "../../core/session.js";
import type { RunState } from "../../core/state.js";
import { words } from "../../core/words/index.js";

type Reader = Exclude<Role, "worker">;

/**
 * The state with an agent for a role that an open session asks for outright. With none named, Codex plans and judges,
 * and the model of `vision.env` assists. No role stands in for another, and the run's own options stay as they are.
 */
export function withRole(state: RunState, role: Reader, env: NodeJS.ProcessEnv): RunState {
  if (agentsFor(state, role).length > 0) return state;
  const name = role === "final-judge" ? "judge" : role;
  // These sessions are not counted, so a run with a budget has to name its roles.
  const mayDefault = state.options[name] === undefined && Object.keys(remainingBudget(state)).length === 0;
  const agent = mayDefault ? defaultFor(name, env) : undefined;
  if (agent) return { ...state, options: { ...state.options, [name]: agent } };
  throw new LongRunError("missing-prerequisite", words("roles.none", { role: name, mayDefault }));
}

function defaultFor(role: Reader, env: NodeJS.ProcessEnv): string | undefined {
  if (role === "assistant") return openAiService(env).defaultModel ? "openai" : undefined;
  return isInstalled("codex", env) ? "codex" : undefined;
}
