import type { agents as english } from "../en/agents.js";
import type { Translation } from "../speaker.js";
import { agentLimits } from "./agent-limits.js";
import { agentSetup } from "./agent-setup.js";
import { doctor } from "./doctor.js";

export const agents: Translation<typeof english> = { ...agentLimits, ...agentSetup, ...doctor };
