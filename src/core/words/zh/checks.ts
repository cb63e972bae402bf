import type { checks as english } from "../en/checks.js";
import type { Translation } from "../speaker.js";

export const checks: Translation<typeof english> = {
  "check.timed-out": ({ after }) => `运行 ${after} 后超时，请参阅 --check-timeout`,
  "check.not-found": () => "找不到某个命令",
  "check.not-started": ({ line }) => `还没有运行任何测试就失败了：${line}`,
};
