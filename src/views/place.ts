import { FLEET_QUEUE } from "../core/queries.js";
import type { Say } from "../core/words/index.js";

/** `on 412@build-2`. Empty for a session on this machine. The browser loads this too, so it needs nothing of Node. */
export function placeName(where: string, say: Say): string {
  if (["workspace", "worktree"].includes(where)) return "";
  return where === FLEET_QUEUE ? say("status.in-queue") : say("doc.on", where);
}
