import type { Lines } from "../speaker.js";

export const pullRequests = {} satisfies Lines;
