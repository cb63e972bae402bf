import type { Lines } from "../speaker.js";

export const runs = {
  "run.stopped": (_: void, say) => `The run was stopped. To go on, type: ${say.command("resume")}`,
} satisfies Lines;
