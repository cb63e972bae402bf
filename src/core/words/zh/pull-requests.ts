import type { pullRequests as english } from "../en/pull-requests.js";
import type { Translation } from "../speaker.js";

export const pullRequests: Translation<typeof english> = {};
