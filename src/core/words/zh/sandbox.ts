import type { sandbox as english } from "../en/sandbox.js";
import type { Translation } from "../speaker.js";

export const sandbox: Translation<typeof english> = {};
