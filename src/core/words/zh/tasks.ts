import type { tasks as english } from "../en/tasks.js";
import type { Translation } from "../speaker.js";

export const tasks: Translation<typeof english> = {};
