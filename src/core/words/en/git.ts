import type { Lines } from "../speaker.js";

export const git = {} satisfies Lines;
