import type { tasks as english } from "../en/tasks.js";
import { quoted, type Translation } from "../speaker.js";

export const tasks: Translation<typeof english> = {
  "check.tests": ({ tests, more }) => `${tests.join("、")}${more > 0 ? `，另有 ${more} 个` : ""}`,
  "check.fails": ({ name, why }, say) => `\`${name}\` 未通过${why ? `（${say.text(why)}）` : ""}`,
  "check.hidden-fails": ({ why }, say) => `隐藏测试未通过${why ? `（${say.text(why)}）` : ""}`,
  "check.gate-fails": ({ kind, name, problem }) =>
    `${kind === "deliverable" ? "交付物" : kind === "checklist" ? "清单" : "来源"} ${name}：${problem}`,
  "check.passes-no-tests": ({ name }) => `测试守卫：\`${name}\` 的退出码是 0，但它的测试并没有通过`,
  "check.fails-with-originals": ({ name, files, why }, say) =>
    `测试守卫：换回原来的 ${say.list(files)} 后，\`${name}\` 未通过${why ? `（${say.text(why)}）` : ""}`,
  "refusal.regression": ({ failure }, say) => `出现了新的失败：${say.text(failure)}`,
  "refusal.no-change": () => "没有任何改动，也没有检查由失败变为通过",
  "refusal.only-skipped": () => "新增的测试全部被跳过，代码也没有改动",
  "refusal.changed-expectations": ({ tests }, say) => `这次改动改变了旧测试的预期（${say.list(tests)}），需要批准`,
  "refusal.too-little-evidence": ({ level }) => `检查已通过，但证据达不到 --require ${level} 的要求`,
  "refusal.judge-not-asked": () => "这次改动需要评审，但任务受阻期间不会再请评审",
  "refusal.agent-failed": ({ error }, say) => `智能体出错：${say.text(error)}`,
  "refusal.idle": ({ time }) => `会话超时：它已有 ${time} 没有输出（--idle-timeout）`,
  "refusal.too-long": ({ time }) => `会话超时：运行 ${time} 后仍未结束（--attempt-timeout）`,
  "refusal.judge": ({ score, passScore, suggestions }) =>
    `评审给了 ${score}/10 分，而 ${passScore} 分才算通过${suggestions && `：${suggestions}`}`,
  "refusal.pictures": ({ issues }) => `图片不符合验收标准：${issues}`,
  "refusal.image": ({ path, problem }, say) => `图片 ${path} ${say.text(problem)}`,
  "refusal.protected": ({ files, note, text }, say) => `${say.list(files)} 被改动，但它受决定 ${note}（“${text}”）保护`,
  "refusal.forbidden": ({ path, name, note, text }) =>
    `${path} 现在依赖 ${name}，而决定 ${note}（“${text}”）禁止这样做`,
  "image.missing": () => "不存在",
  "image.empty": () => "是空文件",
  "image.wrong-type": () => "不是 PNG、JPEG、GIF 或 WebP 文件",
  "image.too-large": () => "太大：上限是 10 MB",
  "task.same-failure": ({ times, last }, say) => `最近 ${times} 次尝试都以同样的方式失败：${say.text(last)}`,
  "task.no-retry": ({ most, last }, say) =>
    `重试次数已用完（--max-retries ${most}）。${last ? `最后一次被拒绝的原因：${say.text(last)}` : ""}`,
  "task.no-session": ({ most, last }, say) =>
    `会话次数已用完（--max-iterations ${most}）。${last ? `最后一次被拒绝的原因：${say.text(last)}` : ""}`,
  "task.no-reopening": ({ most, why }, say) =>
    `它的成果再次失效，而重开次数已用完（--max-retries ${most}）：${say.text(why)}`,
  "task.planner-asks": ({ why, question }, say) => `${say.text(why)} ${say.text(question)}`,
  "task.undone-by": ({ task }) => `${task} 撤掉了它的改动`,
  "task.changes-gone": ({ files }, say) => `它对 ${say.list(files)} 的改动不见了`,
  "task.stays-in-place": ({ why }, say) => `它的改动仍保留在文件中，因为${say.text(why)}。任务已就地重开。`,
  "task.others-rest-on-it": ({ names }, say) => `后续工作依赖这些改动（${say.list(names)}）`,
  "plan.question": ({ question }) => `规划者的问题：${question}`,
  "plan.would-drop-task": ({ task }) => `规划者想去掉任务 ${task}，但只有你可以这样做。`,
  "plan.would-drop": ({ task, text }, say) =>
    `规划者想从任务 ${task} 中去掉“${text}”。如果它确实有误，请这样修改：${say.command("task", "edit", "--all")}`,
  "plan.would-edit-tests": ({ glob }) => `规划者想获准修改 ${glob}，但只有你可以准许。`,
  "plan.why.steering": () => "规划者根据你的话调整了计划",
  "plan.why.asked": () => "你要求重新规划",
  "plan.why.follow-up": () => "规划者规划了你的后续要求",
  "plan.why.stuck": ({ task }) => `任务 ${task} 卡住了，规划者换了一种做法`,
  "plan.why.edited": () => "你修改了计划",
  "plan.no-json": () => "回复里没有 JSON 对象，或者被截断了。",
  "plan.all-optional": () => "计划中的所有任务都是可选的。",
  "plan.id-taken": ({ id }) => `编号“${id}”已被占用，请换一个。`,
  "repair.command": ({ name }) => `让 \`${name}\` 通过`,
  "repair.deliverable": ({ name }) => `交付 ${name}`,
  "repair.checklist": ({ name }) => `完成 ${name} 中未完成的项目并打勾`,
  "repair.sources": ({ name }) => `在${name === "." ? "文档" : ` ${name} `}中引用真实的来源`,
  "repair.hidden": () => "让隐藏测试通过",
  "repair.issue": ({ issue }) => `解决：${issue}`,
  "repair.whole-mission": () => "最终评审没有通过：请重新检查整个目标。",
  "drift.rewrote": ({ task, other, files }, say) => `${task} 改写了已完成任务 ${other} 在 ${say.list(files)} 中的内容`,
  "drift.undid": ({ task, other, files }, say) => `${task} 撤掉了已完成任务 ${other} 对 ${say.list(files)} 的改动`,
  "remark.dropped": ({ title }) => `已从运行中去掉：${title}`,
  "remark.dropped-done": ({ title }) => `已从运行中去掉，但它的代码仍留在你的文件里：${title}`,
  "remark.no-proof": ({ why }, say) => `检查已通过，但这不能算作证明：${say.text(why)}`,
  "remark.may-define-check": ({ files }, say) => `${say.list(files)} 被改动，而它可能定义了某项检查`,
  "remark.no-verdict": ({ problem }, say) => `没有评审看过这次改动（${say.text(problem)}）`,
  "remark.flaky": ({ name }) => `\`${name}\` 不稳定：在同样的文件上先失败、后通过`,
  "remark.suite-unreadable": ({ failure }, say) =>
    `${say.text(failure)}，它从一开始就失败且没有给出失败的测试名，所以无法说明改动是否破坏了别的东西`,
  "aware.assertion": ({ path }) => `${path} 替换了断言`,
  "aware.asks": ({ path }) => `${path} 会判断自己是否正在被测试`,
  "aware.exit-code": ({ path }) => `${path} 强制使用退出码 0`,
  "aware.early-exit": ({ path }) => `${path} 可能让检查提前结束`,
  "aside.conflict": () => "它的改动与先被接受的改动冲突",
  "aside.not-accepted": () => "它的改动没有被接受",
  "aside.dropped": () => "这个任务已被去掉",
  "aside.rejected": () => "你驳回了这个任务",
  "aside.tests-back": () => "已换回原来的测试",
  "aside.no-longer-fits": () => "它先前的改动已无法套用到现在的文件上",
  "aside.gave-way": () => "智能体的改动让位给了现在的文件",
  "remark.edits-overlap": ({ files }, say) =>
    `你改动了执行者在 ${say.list(files)} 中改过的行。这些文件现在算作你的，会保持原样。`,
  "remark.unseen-edits": ({ files, checkpoint }, say) =>
    `监督进程在这个任务进行时退出了，LongRun 无法判断是谁改动了 ${say.list(files)}，因此把它们算作执行者的改动。它们已保存在检查点 ${checkpoint} 中，可以这样找回：${say.command("rewind", checkpoint)}`,
  "role.unreadable": () => "它的结论两次都无法读懂",
  "remark.assistant-disagreed": ({ opinion }) => `助手不同意评审的意见，评审随后拒绝了这次改动（${opinion}）`,
  "remark.no-summary": ({ problem }) => `助手出错，运行在没有摘要的情况下继续（${problem}）`,
  "remark.no-second-opinion": ({ problem }) => `助手出错，运行在没有第二意见的情况下继续（${problem}）`,
  "remark.edits-while-reading": ({ role, files, base, tree }, say) =>
    `${say.list(files)} 在只读角色（${role}）工作期间被改动。LongRun 把这些改动算作你的，并保留下来。要查看，请输入：git diff ${base} ${tree}`,
  "remark.tasks-not-taken": ({ file, titles }, say) =>
    `${file} 不断增加新任务，所以这些没有执行：${say.list(titles, 10)}。要完成它们，请用这个文件开始一次新的运行。`,
  "remark.task-file-unreadable": ({ problem }, say) =>
    `任务文件已无法读取，所以后来加入其中的任务没有执行：${say.text(problem)}`,
  "remark.ticked": ({ name, boxes }, say) => `运行期间在 ${name} 中被打勾（这不算证据）：${say.list(boxes, 200)}`,
  "remark.unticked": ({ name, boxes }, say) => `被从 ${name} 中去掉或改为仅供参考，且从未打勾：${say.list(boxes, 200)}`,
  "remark.edits-undone": ({ files, commit, checkpoint }, say) =>
    `执行者撤掉了你对 ${say.list(files, 5)} 的未提交改动。它们保存在检查点 ${checkpoint} 中。要查看第一个文件，请输入：git show ${quoted(`${commit}:code/${files[0]}`)}`,
  "task.reopened": ({ task, why }, say) => `已重开 ${task}：${say.text(why)}`,
  "task.warning": ({ finding }, say) => `警告：${say.text(finding)}`,
  "task.not-ready": ({ task, waitsFor }, say) =>
    `任务 ${task} 依赖 ${say.list(waitsFor)}。请先完成它：${say.command("task", "done", waitsFor[0]!)}`,
  "task.awaits": ({ role }) => `它的检查已通过，但${role === "judge" ? "评审" : "助手"}暂时不可用`,
  "task.is-blocked": ({ why }, say) => `它已受阻：${say.text(why)}`,
  "task.in-session": ({ task }, say) => `执行者正在做任务 ${task}。请等它结束，或先输入：${say.command("stop")}`,
  "task.nothing-to-approve": ({ task }, say) =>
    `还没有执行者做过任务 ${task}，所以没有可批准的改动。如果是你自己做的，请输入：${say.command("task", "done", task)}`,
  "task.approval-waits": () => "你的批准已记录，监督进程空下来后会检查这次改动",
  "task.reject-needs-reason": ({ task }, say) =>
    `请说明哪里不对，好让下一个执行者知道：${say.command("task", "reject", task, "哪里不对")}`,
  "task.nothing-to-reject": ({ task }, say) =>
    `任务 ${task} 还没有任何改动，所以没有可驳回的内容。要给它指示，请输入：${say.command("steer", "--task", task, "你的话")}`,
  "task.rejection-waits": () => "监督进程空下来后会撤掉它的改动。",
  "task.nothing-to-change": ({ task }, say) =>
    `请说明要改什么。例如：${say.command("task", "edit", task, "--check", "npm test")}`,
  "task.code-stays": ({ task }, say) =>
    `任务 ${task} 已经完成，所以它的代码仍留在你的文件里。要查看，请输入：${say.command("diff", task)}`,
  "task.block-needs-question": ({ task }, say) =>
    `请说明它被什么卡住了。例如：${say.command("task", "block", task, "用哪个数据库？")}`,
  "task.already-done": ({ task }, say) =>
    `任务 ${task} 已完成。要让它重做，请输入：${say.command("task", "reject", task, "哪里不对")}`,
  "task.needs-title": () => "任务需要一个标题，例如“添加文章接口”。",
  "task.unknown": ({ name, ids }, say) =>
    `没有叫 ${JSON.stringify(name)} 的任务。${ids.length > 0 ? `请从这些中选一个：${say.list(ids, 20)}` : "这次运行还没有任务。"}`,
  "task.ambiguous": ({ name, ids }, say) =>
    `${JSON.stringify(name)} 对应多个任务。请从这些中选一个：${say.list(ids, 20)}`,
  "plan.how-to-edit": () =>
    "下面是未完成的任务，按执行顺序排列。可以修改、增加、移动或删除，然后保存。\n每个任务要有 id 和 title，还可以有 details、criteria、checks、dependsOn、mayEdit 和 optional。",
  "plan.emptied": () => "计划里没有名为“tasks”的列表，所以没有做任何修改。要去掉所有未完成的任务，请写：tasks: []",
};
