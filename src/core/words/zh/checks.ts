import type { checks as english } from "../en/checks.js";
import type { Translation } from "../speaker.js";

export const checks: Translation<typeof english> = {
  "check.timed-out": ({ after }) => `运行 ${after} 后超时，请参阅 --check-timeout`,
  "check.not-found": () => "找不到某个命令",
  "check.not-started": ({ line }) => `还没有运行任何测试就失败了：${line}`,
  "check.runner-ended-early": () => "测试运行器还没有输出汇总就结束了",
  "check.file-ended-early": ({ file }) => `${file} 的测试还没有全部运行就结束了`,
  "check.fails-as-before": ({ test }) => `“${test}”和之前一样失败`,
  "check.because": ({ failure, why }, say) => `${say.text(failure)}（${say.text(why)}）`,
  "check.no-test-ran": () => "没有运行任何测试",
  "check.more-skipped": ({ ran, before, skipped }) => `${before} 个测试中只运行了 ${ran} 个，有 ${skipped} 个被跳过`,
  "check.failing-test-gone": ({ ran, before, test }) =>
    `${before} 个测试中只运行了 ${ran} 个，之前失败的“${test}”不在其中`,
};
