import { openAiService } from "../../agents/openai-service.js";
import { isInstalled } from "../../agents/spec.js";
import { remainingBudget } from "../../core/budget.js";
import { LongRunError } from "../../core/errors.js";
import { agentsFor } from "../../core/limits.js";
import type { Role } from "../../core/session.js";
import type { RunState } from "../../core/state.js";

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
  const ways = [
    ...(mayDefault ? [HOW_TO_GET[name === "assistant" ? name : "codex"]] : []),
    `for the next run, write {"${name}": "claude"} or any other agent in longrun.config.json, or pass \`${name}\` to begin`,
  ];
  const yourself = name === "planner" ? " Or plan it yourself, with task_add." : "";
  throw new LongRunError("missing-prerequisite", `There is no ${name}. To get one: ${ways.join("; or, ")}.${yourself}`);
}

const HOW_TO_GET = {
  codex: "install Codex (npm install -g @openai/codex)",
  assistant: "put VISION_API_KEY, VISION_BASE_URL and VISION_MODEL in ~/.dsh/vision.env",
};

function defaultFor(role: Reader, env: NodeJS.ProcessEnv): string | undefined {
  if (role === "assistant") return openAiService(env).defaultModel ? "openai" : undefined;
  return isInstalled("codex", env) ? "codex" : undefined;
}
