import type { hosts as english } from "../en/hosts.js";
import type { Translation } from "../speaker.js";

const STATES: Record<string, string> = { running: "正在进行", paused: "已暂停", blocked: "已受阻", complete: "已完成" };

export const hosts: Translation<typeof english> = {
  "flag.no-duration": ({ flag, given }) => `${flag} “${given}”不是时长。请写成 45s 或 30m 这样的形式。`,

  "find.no-run": ({ root }) =>
    `${root} 中没有运行。查看子目录中的项目，请输入：longrun list。开始新的运行，请输入：longrun "<任务描述>"`,
  "find.unknown": ({ wanted, runs }, say) =>
    `没有名为“${wanted}”的运行。${runs.length > 0 ? `请从中选择：${say.list(runs, 10)}` : "这个工作区还没有运行。"}`,
  "find.several": ({ wanted, runs }, say) => `有多个运行符合“${wanted}”。请从中选择：${say.list(runs, 10)}`,
  "find.in-several-folders": ({ wanted, folders }, say) =>
    `多个项目都有名为“${wanted}”的运行。请先进入你要的那个目录：${say.list(folders, 10)}`,
  "find.moved": ({ root }, say) =>
    `工作区已被移动或删除，不在 ${root} 了。请进入它现在的位置，再输入：${say.command("resume")}`,

  "context.work-gone": ({ tasks }, say) =>
    `${say.list(tasks)} 的改动已不在文件中，因此不再算完成。请恢复改动，或重新打开任务：${say.command("reconcile")}`,

  "init.no-goal": () => '目标是空的。请写出目标，例如：longrun init "搭建博客"',
  "init.two-task-lists": () => "--from 和 --tasks 都会提供任务，请只保留一个。",
  "init.file-in-the-way": ({ dir }) => `无法把 --dir ${dir} 建成目录：路径上已有同名文件。请换一个。`,

  "heartbeat.no-run": ({ root }) => `${root} 中没有运行。`,
  "heartbeat.left": ({ runId, state, why }, say) =>
    `运行 ${runId} ${STATES[state]}${why ? `，本次不作处理：${say.text(why)}` : "。"}`,
  "heartbeat.waits": ({ runId, until }) => `运行 ${runId} 正在进行，要等到 ${until}。`,
  "heartbeat.busy": ({ why }, say) => `下次心跳会再试。${say.text(why)}`,
  "heartbeat.by-hand": (_, say) =>
    `它由你手动推进。想在你离开时让智能体接着做，请输入：${say.command("heartbeat", "--advance-after", "30m")}`,
  "heartbeat.blocked": ({ task }) => `任务 ${task} 在等你答复。`,
  "heartbeat.other-branch": () => "当前检出的是另一个分支。",
  "heartbeat.in-use": ({ at }) => `${at} 还有人在处理它。`,
  "heartbeat.resumed": ({ runId, pid }) => `运行 ${runId} 的监督进程已退出，现已恢复（进程 ${pid}）。`,
  "heartbeat.advanced": ({ runId, pid }) => `运行 ${runId} 无人处理，已由监督进程接手（进程 ${pid}）。`,
};
