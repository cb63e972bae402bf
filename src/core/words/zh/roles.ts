import type { Deed, roles as english } from "../en/roles.js";
import type { Translation } from "../speaker.js";

const DEEDS: Record<Deed, string> = {
  "approve a task": "批准任务",
  "archive a run": "归档运行",
  "block a task by command": "用命令阻塞任务",
  "bring work into the user's folder": "把工作带入用户的目录",
  "change a host's settings": "修改宿主的设置",
  "change its tasks": "修改运行的任务",
  "finalize it": "结束运行",
  "make a decision that binds": "做出有约束力的决定",
  "mark a task done: LongRun checks the work when the session ends": "把任务标为完成：会话结束时 LongRun 会检查工作",
  "open the page": "打开页面",
  "reject a task": "驳回任务",
  "reply on a pull request": "回复拉取请求",
  "request a review": "请求审查",
  "resolve threads": "把讨论标为已解决",
  "resume a run": "继续运行",
  "rewind it": "回退运行",
  "rewrite its commits": "改写运行的提交",
  "serve a fleet": "加入集群",
  "start a run": "开始运行",
  "start the sessions of other roles": "启动其他角色的会话",
  "steer it": "给运行下指示",
  "stop a run": "停止运行",
  "supersede a note that binds": "替换有约束力的笔记",
  "take up another task": "接手别的任务",
};

export const roles: Translation<typeof english> = {
  "roles.forbidden": ({ deed }) =>
    `运行中的智能体（已设置 LONGRUN_ROLE）不能${DEEDS[deed]}。请做你的任务，或在 LONGRUN_REPORT 指定的文件中报告 \`blocked\` 并写下你的问题。`,
  "roles.none": ({ role, mayDefault }) => {
    const name = { planner: "规划者", judge: "评审", assistant: "助手" }[role];
    const byDefault =
      role === "assistant"
        ? "在 ~/.dsh/vision.env 中写入 VISION_API_KEY、VISION_BASE_URL 和 VISION_MODEL"
        : "安装 Codex（npm install -g @openai/codex）";
    const byName = `为下一次运行在 longrun.config.json 中写入 {"${role}": "claude"} 或别的智能体，或给 begin 传入 \`${role}\``;
    const yourself = role === "planner" ? "也可以用 task_add 自己规划。" : "";
    return `没有${name}。请${mayDefault ? `${byDefault}；或者` : ""}${byName}。${yourself}`;
  },
  "roles.no-answer": ({ why }, say) => `没有得到回答（${say.text(why)}）。请先解决这个问题，然后再问。`,
  "roles.nothing-to-score": () =>
    "没有这个编号的任务，所以没有改动可以评分。请给出任务的编号，或用 `result` 给出工作本身。",
  "roles.nothing-to-review": () => "没有可以评审的运行。请用 `plan` 和 `results` 给出工作本身。",
  "roles.bad-image": ({ path, problem }, say) => `图片 ${path} ${say.text(problem)}。请换一张。`,
  "roles.has-plan": () => "这次运行已经有计划了。请给它添加任务，或给出一个目标来单独规划。",
  "roles.has-tasks": () => "这次运行已经有任务了。请继续添加，或给出一个目标来单独规划。",
  "roles.no-plan": ({ run, problem }) =>
    `运行 ${run} 没有得到计划（${problem}）。运行仍然保留：请再次请求计划，或自己添加任务。`,
  "roles.final-judge-not-asked": () => "最终评审没有通过（没有请它评审）",
};
