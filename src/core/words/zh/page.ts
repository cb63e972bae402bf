import type { page as english } from "../en/page.js";
import type { Translation } from "../speaker.js";

export const page: Translation<typeof english> = {};
