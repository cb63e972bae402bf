import type { plans as english } from "../en/plans.js";
import type { Translation } from "../speaker.js";

export const plans: Translation<typeof english> = {};
