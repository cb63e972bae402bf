import type { terminal as english } from "../en/terminal.js";
import type { Translation } from "../speaker.js";

export const terminal: Translation<typeof english> = {
  "state.pending": () => "待办",
  "state.active": () => "进行中",
  "state.done": () => "已完成",
  "state.blocked": () => "受阻",
  "evidence.verified": () => "已验证",
  "evidence.tested": () => "已测试",
  "evidence.judged": () => "经评审",
  "evidence.unverified": () => "未验证",
  "evidence.imported": () => "导入",
  "field.state": () => "状态",
  "field.headings": () => "所属标题",
  "field.details": () => "详情",
  "field.criteria": () => "验收标准",
  "field.checks": () => "检查",
  "field.mayEdit": () => "允许修改的测试",
  "field.images": () => "图片",
  "field.question": () => "受阻原因",
  "field.steering": () => "你说过的话",
  "field.refusal": () => "最近一次被拒绝的原因",
  "field.summary": () => "执行者的说明",
  "field.proof": () => "证明",
  "field.changedTests": () => "它改变的旧测试",
  "field.verdict": () => "评审",
  "field.files": () => "文件",
  "field.commit": () => "提交",
  "task.check-is": ({ command }) => `检查：${command}`,
  "task.after": ({ tasks }, say) => `在 ${say.list(tasks, 5)} 之后`,
  "task.optional": ({ because }) => `可选${because ? `：${because}` : ""}`,
  "task.added": ({ name }) => `已添加 ${name}`,
  "task.edited": ({ name }) => `已修改 ${name}`,
  "task.dropped": ({ name }) => `已去掉 ${name}`,
  "task.rejected": ({ name }) => `已驳回 ${name}`,
  "task.started": ({ name, task }, say) =>
    `已开始 ${name}\n下一步：完成它，然后输入 ${say.command("task", "done", task)}`,
  "task.blocked": ({ name, task }, say) =>
    `已标为受阻 ${name}\n下一步：${say.command("steer", "--task", task, "你的回答")}`,
  "task.green-already": () => "它的检查现在已经通过，所以不能用来证明它。",
  "task.not-accepted": ({ task, why }, say) => `${task} 没有被接受：${say.text(why)}`,
  "task.question-twice": () => "问题给了两次：一次是正文，一次是 --reason。请去掉其中一个。",
  "task.edit-one-or-all": (_, say) =>
    `请指定一个任务和要改的内容，或者只给 --all。例如：${say.command("task", "edit", "t1", "--check", "npm test")}`,
  "next.is": ({ step }) => `下一步：${step}`,
  "next.task": ({ name, task }, say) => `${name}，然后输入 ${say.command("task", "done", task)}`,
  "next.finalize": (_, say) => `没有可做的任务了。要结束运行，请输入：${say.command("finalize")}`,
  "next.try-again": ({ task }, say) => `先解决这个问题，然后输入 ${say.command("task", "done", task)}`,
  "next.unblock": ({ task }, say) =>
    `任务已受阻，只有用户能让它再试：${say.command("steer", "--task", task, "该怎么做")}`,
  "next.approve-or-unblock": ({ task }, say) =>
    `任务已受阻，由用户决定：${say.command("task", "approve", task)}，或 ${say.command("steer", "--task", task, "该怎么做")}`,
  "next.approval-failed": ({ task }, say) =>
    `批准不能推翻未通过的检查。请先解决，或输入：${say.command("steer", "--task", task, "该怎么做")}`,
  "plan.assumptions": () => "规划者的假设：",
  "plan.questions": () => "规划者的问题：",
  "plan.field-of": ({ task, field }) => `${task} 的 ${field}：`,
  "plan.unchanged": () => "计划没有变化。",
  "plan.editor-failed": ({ editor }) => `编辑器“${editor}”出错，所以计划没有变化。请把 EDITOR 设为可用的编辑器。`,
  "plan.edit-kept": ({ problem, file }, say) =>
    `${say.text(problem)} 你的修改保存在 ${file}。要接着改，请输入：${say.command("task", "edit", "--all")}（要重新开始，请先删除该文件）`,
  "plan.ask": () => "开始（g）、修改（e）、重新规划（r）还是停止（s）？",
  "plan.ask-what": () => "需要改什么？",
  "plan.how-to-change": (_, say) =>
    `要修改计划，请输入 \`${say.command("task", "edit", "--all")}\`，或用 \`${say.command("steer", "要改什么")}\` 告诉规划者。`,
  "plan.requested": () => "运行正在进行。规划者会在下一个执行者开始之前重新查看计划。",
};
