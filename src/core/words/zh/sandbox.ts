import type { sandbox as english } from "../en/sandbox.js";
import type { Translation } from "../speaker.js";

export const sandbox: Translation<typeof english> = {
  "options.no-plan-to-approve": () =>
    "--approve-plan 需要有计划，但使用 --no-plan 或监视模式时，整个任务只有一步。请去掉其中一个。",
  "options.hidden-tests-missing": ({ folder }) =>
    `--hidden-tests 需要一个文件夹，但 ${folder} 不是文件夹。请给出存放测试的文件夹。`,
  "options.hidden-tests-inside": ({ folder }) =>
    `${folder} 中的隐藏测试没有与工作区分开，执行者会看到它们。请把它们移到工作区之外的单独文件夹。`,
};
