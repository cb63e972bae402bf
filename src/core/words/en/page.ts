import type { Lines } from "../speaker.js";

export const page = {} satisfies Lines;
