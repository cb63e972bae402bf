import type { agentFailures as english } from "../en/agent-failures.js";
import type { Translation } from "../speaker.js";

export const agentFailures: Translation<typeof english> = {
  "failure.of": ({ agent, why, fix }, say) => `${agent}：${say.text(why)}${fix ? `（${say.text(fix)}）` : ""}`,
  "failure.several": ({ failures }, say) => failures.map(say.text).join("；") || "没有安装任何智能体",
  "failure.on-worker": ({ worker, why }, say) => `在 ${worker} 上：${say.text(why)}`,
  "failure.not-installed": ({ agent }) => `智能体 ${agent} 没有安装。`,
  "failure.not-started": ({ command }) => `无法启动 ${command}。`,
  "failure.exited": ({ exitCode }) =>
    `智能体${exitCode === null ? "被终止" : `以退出码 ${exitCode} 退出`}，没有说明原因。`,
  "failure.no-reason": ({ agent }) => `${agent} 出错了，没有说明原因。`,
  "failure.interrupted": ({ agent }) => `${agent} 还没做完就被中断了。`,
  "failure.silent": () => "智能体什么都没说就结束了。",
  "failure.too-slow": () => "它没有及时回答",
  "failure.empty-reply": () => "它的回答是空的",
  "failure.ended-early": ({ reason }) => `智能体提前结束了这一轮：${reason}。`,
  "failure.cut-off": ({ reason }) => `服务截断了回答：${reason}。`,
  "failure.stream-ended": () => "回答还没传完，连接就结束了。",
  "failure.no-key": ({ variable }) => `没有设置 ${variable}。`,
  "failure.no-image": ({ path }) => `图片 ${path} 不存在。`,
  "failure.blind": ({ agent }) => `智能体 ${agent} 不能看图片。请用 --assistant 另选一个。`,
  "failure.needs-approval": ({ call }) => `它的调用 ${call} 被拒绝了，因为有一项策略要求它先征得批准。`,
  "failure.out-of-time": () => "这次运行的时间已用完。",
  "failure.out-of-credits": () => "这次运行的 AI 额度已用完。",
  "failure.unmeasured": () => "它没有报告自己的花费。",

  "switch.first-is-free": () => "它排在最前面，而且现在可用",
  "switch.options-changed": () => "选项变了",
  "switch.escalated": () => "第一个智能体没有做成这个任务",
};
