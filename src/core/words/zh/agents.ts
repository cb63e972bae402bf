import type { agents as english } from "../en/agents.js";
import type { Translation } from "../speaker.js";

export const agents: Translation<typeof english> = {};
