import type { doctor as english } from "../en/doctor.js";
import type { Translation } from "../speaker.js";

const LOGIN = { true: "已登录", false: "未登录", unknown: "登录状态未知" };
/** A finding's name is English in JSON. The names of programs stay as they are. */
const NAMES: Record<string, string> = {
  configuration: "配置",
  "paid by": "计费",
  worker: "执行者",
  model: "模型",
  sandbox: "沙箱",
  notifications: "通知",
  locking: "加锁",
  "atomic writes": "原子写入",
  detaching: "后台运行",
};

export const doctor: Translation<typeof english> = {
  "doctor.ready": () => "已就绪。",
  "doctor.not-ready": ({ names }) => `尚未就绪。请先解决：${names.join("、")}`,
  "doctor.name": ({ name }) => NAMES[name] ?? name.replace(/^host /, "宿主 ").replace(/ permissions$/, " 权限"),
  "doctor.fix-and-repeat": () => "请解决这个问题，然后运行：longrun doctor",
  "doctor.not-found": () => "没有找到，或无法运行",
  "doctor.not-installed": () => "没有安装",
  "doctor.too-old": ({ version }) => `${version} 版本太旧`,
  "doctor.install-newer": ({ oldest, source }) => `请从 ${source} 安装 ${oldest} 或更新的版本。`,
  "doctor.install-git": () => "请从 https://git-scm.com 安装，并把它加入 PATH。",
  "doctor.install-gh": () => "请从 https://cli.github.com 安装，或设置 GH_BIN。",
  "doctor.only-for-pull-requests": ({ detail }) => `${detail}；只有拉取请求需要它`,
  "doctor.no-configuration": () => "没有 longrun.config.json，使用默认值",
  "doctor.correct-configuration": ({ files }) => `请在 ${files.join(" 或 ")} 中改正或删除它。`,
  "doctor.agent": ({ version, loggedIn, path }) =>
    `${version ?? "版本未知"}，${LOGIN[`${loggedIn}`]}${path ? `（${path}）` : ""}`,
  "doctor.agent-broken": ({ path, exitCode, fix }, say) =>
    `\`${path} --version\` ${exitCode === null ? "没有响应" : `的退出码是 ${exitCode}`}。${say.text(fix)}`,
  "doctor.agent-too-old": ({ oldest, command }) => `这个版本太旧。LongRun 需要 ${oldest} 或更新的版本：${command}`,
  "doctor.yolo-cancelled": () => "有策略取消了 --yolo，执行者将无法写文件或运行命令",
  "doctor.bypass-cancelled": () => "有策略取消了 --dangerously-skip-permissions，执行者将无法写文件或运行命令",
  "doctor.remove-setting": ({ setting, file }) => `请从 ${file} 中删除 ${setting}，或用 --agent 换一个智能体。`,
  "doctor.claude-as-root": () => "以 root 身份运行时，Claude Code 会拒绝一些命令，例如修改 .npmrc、.git 或 .claude",
  "doctor.not-as-root": () => "请以普通用户身份运行 LongRun。",
  "doctor.in-turn": ({ names: [first, ...rest] }) => `${first}${rest.length > 0 ? `，其次 ${rest.join("、")}` : ""}`,
  "doctor.model-left": ({ agent }) => `由 ${agent} 自己选择`,
  "doctor.would-not-start": () => "运行将无法启动",
  "doctor.no-notifier": () => "没有可用的发送方式",
  "doctor.install-notifier": ({ program }) =>
    `请安装 ${program}，或在 longrun.config.json 中把 "notify" 设为一条命令。`,
  "doctor.notifiers": ({ channels }) => `通过 ${channels.join(" 和 ")} 发送（可用 --notify-test 试一下）`,
  "doctor.test-notice": () => "通知可以正常发送。",
  "doctor.test-sent": ({ channel }) => `已通过 ${channel} 发送测试通知`,
  "doctor.notifier-needs": () => '桌面通知需要桌面会话；"notify" 命令必须在 10 秒内以退出码 0 结束。',
  "doctor.use-local-disk": ({ place }) =>
    `LongRun 无法在 ${place} 中保存状态。请把工作区移到可写且有空间的本地磁盘上。`,
  "doctor.lock-lets-in": () => "锁没有挡住第二个持有者",
  "doctor.lock-stays": () => "锁在释放后仍然存在",
  "doctor.lock-works": () => "第二个持有者会被挡住",
  "doctor.file-changed": () => "文件在被读取时发生了变化",
  "doctor.write-lost": () => "有一次写入丢失了",
  "doctor.write-works": () => "文件会被完整地替换",
  "doctor.detach-failed": () => "后台进程没有启动",
  "doctor.lock-not-inherited": () => "后台进程没有继承锁",
  "doctor.lock-outlived": () => "持有者退出后锁仍然存在",
  "doctor.detach-works": () => "后台进程会一直持有锁，直到退出",
  "doctor.lock-not-taken": () => "无法获取空闲的锁",
};
