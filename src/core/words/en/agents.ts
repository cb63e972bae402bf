import type { Lines } from "../speaker.js";
import { agentFailures } from "./agent-failures.js";
import { agentLimits } from "./agent-limits.js";
import { agentSetup } from "./agent-setup.js";
import { doctor } from "./doctor.js";
import { roles } from "./roles.js";

export const agents = { ...agentFailures, ...agentLimits, ...agentSetup, ...doctor, ...roles } satisfies Lines;
