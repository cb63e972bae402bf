import type { Lines } from "../speaker.js";

export const agents = {} satisfies Lines;
