import type { Lines } from "../speaker.js";

export const checks = {} satisfies Lines;
