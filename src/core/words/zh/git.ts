import type { git as english } from "../en/git.js";
import type { Translation } from "../speaker.js";

export const git: Translation<typeof english> = {};
