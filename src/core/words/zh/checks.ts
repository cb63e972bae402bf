import type { checks as english } from "../en/checks.js";
import type { Translation } from "../speaker.js";

export const checks: Translation<typeof english> = {};
