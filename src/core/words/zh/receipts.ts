import type { receipts as english } from "../en/receipts.js";
import type { Translation } from "../speaker.js";

export const receipts: Translation<typeof english> = {
  "repeat.setup-failed": ({ output }) => `准备命令在这里失败了，请先解决。\n${output}`,
  "repeat.originals-missing": ({ files, commit }, say) =>
    `${say.list(files)}：这里没有它在运行之前的内容。${commit ? `请使用包含提交 ${commit} 的克隆（浅克隆可用 git fetch --unshallow），或运行本身的工作区。` : "请在运行本身的工作区里复核。"}`,
  "repeat.forced": () => "这次完成是强制的。",
  "repeat.not-done": ({ tasks }, say) => `未完成：${say.list(tasks, 10)}。`,
  "repeat.no-way-back": () => "按所列的改动无法还原到起点。",
  "repeat.only-task-file": ({ file }) => `只有任务文件 ${file} 与凭据所写的不同。`,
  "repeat.other-tree": ({ files, found }, say) =>
    `现在的文件不是凭据所写的那一份：${files.length > 0 ? `不同之处在 ${say.list(files, 10)}` : `它是 ${found}`}。`,
  "repeat.uncommitted": ({ files }, say) => `运行开始时未提交的文件：${say.list(files, 10)}。`,
  "repeat.no-start-commit": () => "这里没有起始提交，所以文件最初的样子只能以凭据为准。",
  "repeat.allowed": ({ files }, say) =>
    `这些文件的改动经用户准许、批准或由用户所做，所以测试守卫不检查它们：${say.list(files, 10)}。`,
  "repeat.not-repeated": ({ name }) => `\`${name}\` 不在代码之内，没有复核。`,
  "repeat.hidden": ({ passed }) => `隐藏测试在运行中${passed ? "已通过" : "未通过"}。它们不在代码之内，没有复核。`,
  "repeat.fails": ({ failure, isOld }, say) => `${say.text(failure)}${isOld ? "，和运行之前一样" : ""}。`,
  "repeat.differs-late": ({ name, passes }) =>
    `\`${name}\` 在它的任务加入时${passes ? "未通过" : "通过"}，而在起始文件上${passes ? "通过" : "未通过"}。`,
  "repeat.differs": ({ name, passes }) =>
    `凭据说 \`${name}\` 在运行之前${passes ? "未通过" : "通过"}；而在这里，它在那些文件上${passes ? "通过" : "未通过"}。`,
  "repeat.tested": ({ task, tests }, say) => `${task} 的测试在起始代码上失败，现在通过：${say.list(tests, 10)}。`,
  "repeat.not-tested": ({ task }) => `凭据说 ${task} 已测试，但没有看到它的测试在起始代码上失败、现在通过。`,
};
