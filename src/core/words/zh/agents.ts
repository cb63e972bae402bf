import type { agents as english } from "../en/agents.js";
import type { Translation } from "../speaker.js";
import { agentFailures } from "./agent-failures.js";
import { agentLimits } from "./agent-limits.js";
import { agentSetup } from "./agent-setup.js";
import { doctor } from "./doctor.js";
import { roles } from "./roles.js";

export const agents: Translation<typeof english> = {
  ...agentFailures,
  ...agentLimits,
  ...agentSetup,
  ...doctor,
  ...roles,
};
