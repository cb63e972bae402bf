import type { Lines } from "../speaker.js";
import { agentLimits } from "./agent-limits.js";

export const agents = { ...agentLimits } satisfies Lines;
