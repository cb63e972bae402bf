import type { Lines } from "../speaker.js";

export const sandbox = {} satisfies Lines;
