import type { agentSetup as english } from "../en/agent-setup.js";
import type { Translation } from "../speaker.js";

const SPECS =
  '请写 copilot、codex 或 claude（都可以加 :MODEL），或者 dsh、openai:MODEL、"acp:copilot --acp"、"cmd:./my-agent.sh"。';
const ROLES = { planner: "规划者", judge: "评审", assistant: "助手", escalate: "失败的任务交给" };

export const agentSetup: Translation<typeof english> = {
  "agents.unknown": ({ spec }) => `LongRun 不认识智能体 ${JSON.stringify(spec)}。${SPECS}`,
  "agents.needs-command": ({ spec, kind }) => `智能体 ${JSON.stringify(spec)} 的 "${kind}:" 后面缺少命令。${SPECS}`,
  "agents.takes-nothing": ({ spec }) => `智能体 ${JSON.stringify(spec)} 的名字后面不能再加内容。${SPECS}`,
  "agents.needs-model": ({ spec }) => `${spec} 需要指定模型。请写 openai:MODEL。`,
  "agents.needs-key": ({ spec, keyVariable }) =>
    `${spec} 需要密钥。请设置 ${keyVariable}，或在 longrun.config.json 的 openai.keyVariable 中指定别的变量。`,
  "agents.cannot-edit": ({ spec }) =>
    `${spec} 不能修改文件，所以不能担任执行者。请把它用作 --planner、--judge 或 --assistant，并用 --agent 指定 copilot、codex 或 claude。`,
  "agents.not-installed": ({ kind, fix }, say) => `智能体 ${kind} 没有安装。${say.text(fix)}`,
  "agents.install": ({ command, node, variable }) =>
    `请用 \`${command}\` 安装${node ? `（需要 Node ${node} 或更新的版本）` : ""}，或把 ${variable} 设为它的路径。`,
  "agents.not-a-program": ({ variable, value }) =>
    `${variable} 的值 ${JSON.stringify(value)} 不是一个程序。请改正或取消这个变量。`,
  "agents.check-command": () => "请确认智能体的命令存在并且可以运行。",
  "agents.sign-in": ({ command }) => `请用 \`${command}\` 登录。`,
  "agents.sign-in-own": () => "请用智能体自己的登录命令登录。",
  "agents.set-key": ({ variable }) => `请把 ${variable} 设为有效的密钥。`,
  "agents.check-key": () => "请检查该服务的密钥。",
  "agents.model-not-chosen": ({ wish, agent }) => `你要求使用 ${wish}，但 LongRun 无法为 ${agent} 选用它，将不用它继续`,
  "agents.windows": () =>
    "LongRun 不能直接在 Windows 上运行。请用 `wsl --install` 安装 WSL，再在其中安装 Node 和 LongRun：https://learn.microsoft.com/windows/wsl/install",

  "agents.pays-login": ({ kind }) => `${kind}：它已登录或已配置的账户`,
  "agents.pays-token": ({ kind, variable }) => `${kind}：${variable} 中令牌所属的订阅`,
  "agents.pays-key": ({ kind, variable }) =>
    `${kind}：${variable} 对应的 API 账户，不是订阅（要用订阅，请取消 ${variable}）`,

  "terms.checks": ({ commands, isOwn }) => `检查：     ${commands.join("; ")}${isOwn ? "（仓库自带的命令）" : ""}`,
  "terms.no-checks": () => "检查：     没有找到测试命令，请用 --check 指定",
  "terms.agents": ({ workers, details }) =>
    `智能体：   ${[workers.join("，其次 ") || "尚未安装", ...details].join("；")}`,
  "terms.model": ({ model, byMission }) => `模型 ${model}${byMission ? "（按任务描述的要求）" : ""}`,
  "terms.effort": ({ effort }) => `思考强度 ${effort}`,
  "terms.role": ({ role, agent }) => `${ROLES[role]} ${agent}`,
  "terms.pays": ({ payer }, say) => `计费：     ${say.text(payer)}`,
  "terms.sandbox": ({ state }) => `沙箱：     ${state}`,
  "terms.fleet": ({ temporal, remote }) => `集群：     ${temporal}，通过 ${remote}`,
  "terms.pr": ({ url }) => `PR：       ${url ?? "将从新分支创建"}`,
};
