import type { hosts as english } from "../en/hosts.js";
import type { Translation } from "../speaker.js";

export const hosts: Translation<typeof english> = {};
