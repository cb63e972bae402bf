import type { agents as english } from "../en/agents.js";
import type { Translation } from "../speaker.js";
import { agentLimits } from "./agent-limits.js";

export const agents: Translation<typeof english> = { ...agentLimits };
