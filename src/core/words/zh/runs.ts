import type { runs as english } from "../en/runs.js";
import type { Translation } from "../speaker.js";

export const runs: Translation<typeof english> = {
  "run.stopped": (_, say) => `运行已停止。要继续，请输入：${say.command("resume")}`,
};
