import type { Lines } from "../speaker.js";
import { agentLimits } from "./agent-limits.js";
import { agentSetup } from "./agent-setup.js";
import { doctor } from "./doctor.js";

export const agents = { ...agentLimits, ...agentSetup, ...doctor } satisfies Lines;
