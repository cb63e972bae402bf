import type { git as english } from "../en/git.js";
import type { Translation } from "../speaker.js";

export const git: Translation<typeof english> = {
  "git.no-repository": ({ root }) => `提交需要 git 仓库，但 ${root} 不是仓库。请在仓库中启动运行，或去掉 --commit。`,
  "git.no-identity": () =>
    'git 不知道你的姓名和邮箱，因此无法提交。请先设置：git config user.name "YOUR NAME" && git config user.email YOUR@ADDRESS',
  "git.half-done": ({ begun }) => `git 有一次合并、变基或类似操作尚未结束（${begun}）。请先完成或中止它。`,
  "git.locked": ({ lock }) => `git 被 ${lock} 锁住了。如果没有 git 正在运行，请删除该文件。`,
  "git.cannot-commit": ({ cause }) => `git 无法提交：${cause}。请先解决这个问题，再重试。`,
  "git.commit-hangs": ({ after, program }, say) =>
    `git commit 等待 ${program} 已有 ${after}，它很可能在询问签名密钥的口令。工作已保留。请解锁密钥，或用 \`git config commit.gpgSign false\` 关闭签名，然后输入：${say.command("resume")}`,
  "git.hook-refused": () => "提交钩子拒绝了这次提交",
  "git.hook-timed-out": ({ after }) => `提交钩子在 ${after} 后超时`,
  "git.left-uncommitted": ({ files }, say) =>
    `以下文件未提交，因为其中的工作与你未提交的修改混在一起，或位于子模块、嵌套仓库中：${say.list(files, 5)}`,
};
