import type { Lines } from "../speaker.js";

export const plans = {} satisfies Lines;
