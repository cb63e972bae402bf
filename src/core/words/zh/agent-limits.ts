import type { agentLimits as english } from "../en/agent-limits.js";
import type { Translation } from "../speaker.js";

const ROLES = { worker: "执行者", planner: "规划者", judge: "评审", "final-judge": "终审", assistant: "助手" };

export const agentLimits: Translation<typeof english> = {
  "agents.none-for-role": ({ role, flag }, say) =>
    `这次运行需要一个智能体担任${ROLES[role]}。请指定一个：${say.command("resume", flag, "SPEC")}`,
  "agents.held": ({ role, said, advice }, say) =>
    `${role === "worker" ? "" : `${ROLES[role]} `}${say.text(said)} — ${say.text(advice)}`,
  "agents.fix-and-resume": ({ fix, flags }, say) => `${say.text(fix)} 然后输入：${say.command("resume", ...flags)}`,
  "agents.raise-budget": ({ flag }, say) => `请提高预算：${say.command("resume", flag, "MORE")}`,
  "agents.add-quota": ({ flag }, say) =>
    `请补充额度后运行 \`${say.command("resume")}\`，或换一个智能体：${say.command("resume", flag, "SPEC")}`,
  "agents.name-another-model": ({ flags }, say) => `请换一个模型：${say.command("resume", ...flags)}`,
  "agents.repair-or-replace": ({ flag, inARow }, say) =>
    `${inARow ? `连续 ${inARow} 次会话都在开始工作前就结束了。` : "已做的工作都还在。"}请排除原因后运行 \`${say.command("resume")}\`，或换一个智能体：${say.command("resume", flag, "SPEC")}`,
  "agents.wait-past-max-wait": ({ said, until, limit }, say) =>
    `${say.text(said)} — 等到 ${until} 会超过 --max-wait ${limit}。要重试，请输入：${say.command("resume")}`,
  "agents.wait-past-max-time": ({ said, until, limit }, say) =>
    `${say.text(said)} — 等到 ${until} 会超过 --max-time ${limit}。要继续等，请提高它：${say.command("resume", "--max-time", "MORE")}`,
  "agents.budget-reached": ({ spent, limit, flag }, say) =>
    `预算已用完（已用 ${spent}，上限 ${limit}）。要继续，请提高它：${say.command("resume", flag, "MORE")}`,
  "agents.use-another-budget": ({ flag }) => `没有这个数字，LongRun 就无法遵守 ${flag}。请改用别的预算。`,
  "agents.denied": ({ call }) => `智能体自己的权限设置拒绝了 ${call}`,
  "agents.lift-approval-policy": () =>
    "请从 Copilot 的设置中删除 permissions.disableBypassPermissionsMode，或请管理员删除。也可以用 --agent 换一个智能体。",
};
