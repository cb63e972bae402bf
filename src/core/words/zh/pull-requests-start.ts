import type { start as english } from "../en/pull-requests-start.js";
import type { Translation } from "../speaker.js";

export const start: Translation<typeof english> = {
  "start.git-broken": ({ folder, said }) => `git 无法在 ${folder} 中工作：${said}`,
  "start.mission-too-large": () => "任务说明超过了 4 MB 的上限。请把长内容放进文件，并在任务说明中写出文件名。",
  "start.mission-empty": () =>
    '任务说明是空的。请这样给出：longrun "添加 CSV 导出"、longrun -f FILE、longrun --tasks FILE 或 longrun --issue 123',
  "start.do-tasks": ({ file }) => `完成 ${file} 中的任务。`,
  "start.nothing-to-watch": () => '守候模式需要有检查才能运行。请给出检查：--check "npm test"',
  "start.bad-name": () => "--name 必须是一行、不超过 200 个字符，且不能是“latest”。例如：--name blog",
  "start.name-taken": ({ id, name }) =>
    `运行 ${id} 已经叫“${name}”。请换一个名字，或继续那次运行：longrun resume ${id}`,
  "start.busy": () => "工作区正忙：另一个 longrun 命令正在运行检查。请等它结束后再试。",
  "issue.one-source": () => "--issue、--issues 和 --tasks 只能用其中一个。请去掉其余的。",
  "issue.none": ({ repository, label }) =>
    `${repository} 中没有带“${label}”标签的打开议题。可用 \`gh label list\` 查看标签。`,
  "issue.mission": ({ repository, label }) => `解决 ${repository} 中带“${label}”标签的议题。`,
  "issue.self-labelled": ({ number, login }) =>
    `已跳过议题 #${number}：标签是作者 ${login} 自己加的，且无法确认其有写权限。请先阅读，再去掉标签并重新加上，或使用 --issue ${number}。`,
  "issue.edited": ({ number, login }) =>
    `已跳过议题 #${number}：加上标签之后，${login} 修改了它，且无法确认其有写权限。请先阅读，再去掉标签并重新加上，或使用 --issue ${number}。`,
  "issue.comments-left-out": ({ logins }, say) =>
    `无法确认 ${say.list(logins, 5)} 有写权限，因此智能体看不到他们的评论。要包含某人的评论，请在启动时加上 --trust LOGIN。`,
};
