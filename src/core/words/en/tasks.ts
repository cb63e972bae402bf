import type { Lines } from "../speaker.js";

export const tasks = {} satisfies Lines;
