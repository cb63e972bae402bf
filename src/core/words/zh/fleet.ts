import { withFullStop } from "../../text.js";
import type { fleet as english } from "../en/fleet.js";
import type { Translation } from "../speaker.js";

export const fleet: Translation<typeof english> = {
  "fleet.server": ({ address }) => `Temporal 服务器 ${address}`,
  "fleet.remote": ({ url }) => `远程仓库 ${url}`,
  "fleet.remote-of-worker": ({ worker }) => `工作机 ${worker} 的远程仓库`,
  "fleet.no-server": () => "工作机需要一个服务器。请指定它：longrun fleet serve --temporal HOST:PORT",
  "fleet.no-packages": ({ side, install }) =>
    `集群的${side === "worker" ? "工作机" : "监督进程"}需要在 LongRun 旁边装有 Temporal 的软件包。请安装（如果 LongRun 是项目的依赖，请去掉 -g）：${install}`,
  "fleet.bad-settings": ({ cause }) =>
    `Temporal 的设置无法使用（${cause}）。请把 --temporal 写成 HOST:PORT，并检查 TEMPORAL_ 开头的变量。`,
  "fleet.server-unreached": ({ address, cause }) =>
    `无法连接或使用 Temporal 服务器 ${address}（${cause}）。请确认它在运行，并检查 --temporal、--namespace 和 TEMPORAL_ 开头的变量。`,
  "fleet.remote-unreached": ({ url, cause }) =>
    `无法连接远程仓库 ${url}（${cause ?? "它没有及时响应"}）。请检查 --remote，并确认 git 无需输入密码就能推送到那里。`,
  "fleet.not-stopped": ({ address, cause }, say) =>
    `运行已暂停，但它在集群上的智能体可能仍在工作：无法连接 Temporal 服务器 ${address}（${cause}）。服务器恢复后请输入：${say.command("stop")}`,
  "fleet.lost": ({ waited, whom, cause }, say) =>
    `已有 ${waited} 无法连接 ${say.text(whom)}（${cause}）。没有丢失任何内容。连接恢复后请输入：${say.command("resume")}`,
  "fleet.untaken": ({ task, waited, why, isRefused }, say) =>
    `已有 ${waited} 没有工作机接手 ${task}：${withFullStop(say.text(why), "。")}${isRefused ? "请先解决这个问题" : "请用 `longrun fleet serve` 启动一台"}，然后输入：${say.command("resume")}`,
  "fleet.setup-failed": ({ failure }, say) => `${failure} 请这样更正：${say.command("resume", "--setup", "CMD")}`,
  "fleet.refs-left": ({ refs, url, cause }) => `无法从远程仓库 ${url} 删除 ${refs} 下的引用：${cause}`,

  "fleet.fetching": () => "正在获取代码",
  "fleet.setting-up": () => "正在运行 --setup",
  "fleet.working": () => "正在工作",
  "fleet.sending": () => "正在交回成果",
  "fleet.reconnecting": ({ whom, cause }, say) => `正在重新连接 ${say.text(whom)}（${cause}）`,
  "fleet.no-worker": ({ queue, address }) => `没有工作机在领取工作（${address} 的队列 ${queue}）`,
  "fleet.all-busy": ({ queue, address }) =>
    `没有工作机能再领取工作：它们都在忙、已达限额或已退出（${address} 的队列 ${queue}）`,

  "fleet.other-version": ({ worker, own, wanted }) =>
    `${worker} 装的是 LongRun ${own}，不接受 LongRun ${wanted} 的尝试：请在两边安装同一版本`,
  "fleet.could-not-work": ({ worker, url, cause }) => `${worker} 无法使用 ${url} 工作：${cause}`,
  "fleet.serving": ({ worker, jobs, queue, address }) =>
    `工作机 ${worker} 从 ${address} 的队列 ${queue} 领取工作，每次 ${jobs} 个`,
  "fleet.took": ({ attempt }) => `已领取 ${attempt}`,
  "fleet.answered": ({ attempt, ending }) => `已交回 ${attempt}：${ending}`,
  "fleet.resting": ({ until, why }) => `${until} 之前不再领取工作：${why}`,
  "fleet.left": ({ worker, attempts }) => `工作机 ${worker} 已退出。交回的尝试：${attempts}`,
};
