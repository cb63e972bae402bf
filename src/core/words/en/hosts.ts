import type { Lines } from "../speaker.js";

export const hosts = {} satisfies Lines;
