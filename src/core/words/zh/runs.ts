import { withFullStop } from "../../text.js";
import type { runs as english } from "../en/runs.js";
import type { Translation } from "../speaker.js";

export const runs: Translation<typeof english> = {
  "run.stopped": (_, say) => `运行已停止。要继续，请输入：${say.command("resume")}`,
  "run.answered": ({ task }, say) => `任务 ${task} 已不再受阻。要继续，请输入：${say.command("resume")}`,
  "run.reopened": (_, say) => `这次运行又有了未完成的工作。要继续，请输入：${say.command("resume")}`,
  "run.rewound": ({ checkpoint }, say) => `运行已回到检查点 ${checkpoint}。要继续，请输入：${say.command("resume")}`,
  "run.plan-approval": (_, say) => `计划正在等你批准。要批准，请输入：${say.command("resume")}`,
  "run.no-plan": ({ problem }, say) => `规划者没有给出可用的计划：${problem} 要重试，请输入：${say.command("resume")}`,
  "run.checkpoint": (_, say) => `一个任务已完成。要做下一个，请输入：${say.command("resume")}`,
  "run.next-beat": () => "下一轮检查",
  "run.task-blocked": ({ task, question, others }, say) =>
    `任务 ${task} 受阻：${withFullStop(say.text(question), "。")}${others.length > 0 ? `同样受阻的还有：${say.list(others)}。` : ""}请用 \`${say.command("steer", "--task", task, "你的回答")}\` 回答，然后输入：${say.command("resume")}`,
  "run.task-to-approve": ({ task, question, others }, say) =>
    `任务 ${task} 受阻：${withFullStop(say.text(question), "。")}${others.length > 0 ? `同样受阻的还有：${say.list(others)}。` : ""}可用 \`${say.command("diff", task)}\` 查看改动。用 \`${say.command("task", "approve", task)}\` 原样接受，或用 \`${say.command("steer", "--task", task, "你的回答")}\` 回答。然后输入：${say.command("resume")}`,
  "run.deadline": ({ tasks }, say) =>
    `截止时间已到，但还有任务没完成（${say.list(tasks)}）。要继续，请输入：${say.command("resume", "--until", "1h")}`,
  "run.no-repair": ({ failure, most }, say) =>
    `${say.text(failure)}，而修复任务的次数已用完（--max-retries ${most}）。要再试，请输入：${say.command("resume")}`,
  "run.not-approved": ({ issues }) => `最终评审没有通过（${issues}）`,
  "run.unplanned": () => "工作还没有规划",
  "run.tasks-open": ({ tasks }, say) => `还有任务没有完成：${say.list(tasks, 10)}`,
  "run.task-awaits": ({ task, role, problem }, say) =>
    `任务 ${task} 已通过检查，但${role === "judge" ? "评审" : "助手"}没有回答（${say.text(problem)}）。要再问一次，请输入：${say.command("resume")}`,
  "run.awaits-final-judge": ({ problem }, say) =>
    `改动已通过检查，但最终评审没有回答（${say.text(problem)}）。要再问一次，请输入：${say.command("resume")}`,
  "run.commit-refused": ({ task, why, detail }, say) =>
    `任务 ${task} 的改动无法提交：${say.text(why)}（${detail}）。请先解决，然后输入：${say.command("resume")}`,
  "run.by-hand": (_, say) => `这次运行正在手动推进。要交给监督进程，请输入：${say.command("resume")}`,
  "run.terminated": (_, say) => `系统用 SIGTERM 结束了这次运行。要继续，请输入：${say.command("resume")}`,
  "run.go-on": (_, say) => `要继续，请输入：${say.command("resume")}`,
  "run.where-to-work": ({ dir }) => `请在 ${dir} 中编辑这次运行的文件，并在你自己的目录里调用 longrun。`,
  "run.archived": ({ run }) => `运行 ${run} 已归档，只能查看。请开始一次新的运行。`,
  "run.branch-switched": ({ from, to }, say) =>
    to
      ? `运行期间分支从 ${from ?? "无分支"} 换到了 ${to}。请切回去或留在这里，然后输入：${say.command("resume")}`
      : `运行期间 git 离开了分支 ${from}，变基时就会这样。请完成变基或切回该分支，然后输入：${say.command("resume")}`,
  "run.disk": ({ cause }, say) =>
    `磁盘已满或无法写入（${cause}）。请腾出空间或开放权限，然后输入：${say.command("resume")}`,
  "run.fault": ({ cause }, say) => `LongRun 出错：${cause}。没有丢失任何东西。要重试，请输入：${say.command("resume")}`,
  "run.setup-failed": ({ output }, say) =>
    `--setup 失败：${output} 要改正，请输入：${say.command("resume", "--setup", "CMD")}`,
  "run.blocked-needs-reason": (_, say) =>
    `把运行标为受阻需要给出原因，而且不能强制。例如：${say.command("finalize", "--status", "blocked", "--reason", "没有密钥")}`,
  "run.option-is-fixed": ({ flag }) => `运行开始后就不能再改 ${flag}。请用它开始一次新的运行。`,
  "run.just-changed": () => "它刚刚被别人停止或结束了。",
  "steer.empty": (_, say) => `内容是空的。例如：${say.command("steer", "保留旧接口")}`,
  "steer.carried": ({ task }) => `之后${task ? ` ${task} ` : ""}的每份任务说明都会带上这句话。`,
  "steer.follow-up": () => "这次运行已经完成，所以这是一项后续要求。",
  "steer.planner-hears": () => "规划者会在下一个执行者开始之前读到它。",
  "steer.unblocked": () => "任务已不再受阻。",
  "steer.task-is-done": ({ task }, say) =>
    `任务已完成，这句话只有在它重开时才起作用。要重开，请输入：${say.command("task", "reject", task, "哪里不对")}`,
  "steer.restarted": ({ tasks }, say) => `${say.list(tasks)} 的尝试将重新开始。`,
  "steer.none-running": () => "现在没有正在进行的尝试。",
  "diff.archived": ({ run, dir }) => `运行 ${run} 已归档，git 已清理掉它的代码。它的记录在 ${dir}`,
  "diff.not-here": ({ run, dir }) => `这个克隆里没有运行 ${run} 的代码。它的记录在 ${dir}`,
};
