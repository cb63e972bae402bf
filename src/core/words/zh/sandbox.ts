import type { sandbox as english } from "../en/sandbox.js";
import type { Translation } from "../speaker.js";
import { fleet } from "./fleet.js";

const DEADLINES = "--until 8h、--until 07:30 或 --until 2030-01-31T07:30";

export const sandbox: Translation<typeof english> = {
  ...fleet,
  "sandbox.on": () => "已开启：智能体和检查只能写入本任务的文件，只能访问允许的主机",
  "sandbox.off": () => "未开启：智能体和检查拥有你的全部权限。要加以限制，请加上 --sandbox",
  "sandbox.ready": () => "可以在这里运行。要使用它，请加上 --sandbox",
  "sandbox.cannot-start": ({ cause, fix }, say) =>
    `沙箱无法启动，没有它就不会运行任何东西：${say.text(cause)}。${say.text(fix)}`,
  "sandbox.missing": ({ packages }) => `这台机器缺少 ${packages.join("、")}`,
  "sandbox.fix-install": ({ packages }) =>
    `请安装缺少的软件。在 Debian 或 Ubuntu 上：sudo apt-get install ${packages.join(" ")}`,
  "sandbox.refused": ({ complaint }) => `系统拒绝了它（${complaint}）`,
  "sandbox.fix-namespaces": () =>
    "它需要用户命名空间。在 Ubuntu 上可以这样开启：sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0。在容器里，需要容器自身的设置允许。",
  "sandbox.fix-nested": () => "如果 LongRun 本身就在沙箱里，请改从普通终端启动。",
  "sandbox.unsupported": ({ system }) => `${system} 上没有可用的沙箱`,
  "sandbox.fix-unsupported": () => "请使用 macOS，或 x64、arm64 上的 Linux。",
  "sandbox.odd-path": ({ path }) => `它无法保护含有 *、?、[ 或 ] 的路径（${path}）`,
  "sandbox.fix-rename": () => "请给该文件夹改名。",
  "sandbox.denied-write": ({ target, flags }, say) =>
    `沙箱拒绝了对 ${target} 的写入。要允许，请输入：${say.command("resume", ...flags)}`,
  "sandbox.denied-forbidden": ({ target }) =>
    `沙箱拒绝了对 ${target} 的写入。没有选项可以允许它，这类改动请你自己来做。`,
  "sandbox.denied-read": ({ target, flags }, say) =>
    `沙箱隐藏了 ${target}。要允许读取，请输入：${say.command("resume", ...flags)}`,
  "sandbox.denied-host": ({ target, flags }, say) =>
    `沙箱拒绝了到 ${target} 的连接。要允许，请输入：${say.command("resume", ...flags)}`,
  "sandbox.denied-socket": ({ flags }, say) =>
    `沙箱拒绝了一个 Unix 套接字。要允许全部套接字（包括 Docker 的），请输入：${say.command("resume", ...flags)}`,
  "sandbox.denied-env": ({ target, flags }, say) =>
    `沙箱没有传入 ${target}，而一条失败的命令提到了它。要传入，请输入：${say.command("resume", ...flags)}`,

  "options.unknown": ({ names }) => `没有 ${names.join("、")} 这个选项。请查看：longrun run --help`,
  "options.bad-value": ({ flag, value, expected }, say) => `${flag} 的值 ${value} 无效：${say.text(expected)}。`,
  "options.bad-effort": ({ effort, levels }) =>
    `--effort ${effort} 不是已知的级别。请从 ${levels.join("、")} 中选一个，或用 --agent-arg 传入智能体自己的选项。`,
  "options.no-agent": () =>
    '没有安装任何智能体：PATH 中找不到 copilot、codex 或 claude。请安装一个（npm install -g @github/copilot），或用 --agent "cmd:COMMAND" 指定你自己的。',
  "options.unmeasured": ({ flag, role, agent, isOwnProvider }) =>
    `无法计量 ${flag}：担任 ${role} 的 ${agent} ${isOwnProvider ? "在使用你自己的模型服务时" : ""}不报告这个数字。请换一个智能体，或换一种预算：${flag} none --max-sessions 40 --max-time 8h`,
  "options.single-session": () => "--single-session 只有一个会话，不能与 --jobs 或 --temporal 同用。请去掉其中一个。",
  "options.pr-in-worktree": () => "--pr 在你的检出目录里提交，不能与 --worktree 同用。请去掉其中一个。",
  "options.needs-review": ({ flag }) => `${flag} 只用于代码评审。请与 --pr 或 \`longrun pr\` 一起使用。`,
  "options.needs-watch": ({ flag }) =>
    `${flag} 只用于监视模式。请加上 --mode watch-until-deadline，或用 --max-time 2h 限制运行时间。`,
  "options.no-deadline": () => `监视模式需要截止时间，例如 ${DEADLINES}。`,
  "options.bad-deadline": ({ until, isPast }) =>
    `--until ${JSON.stringify(until)} ${isPast ? "已经过去" : "不是时长或时间"}。请写成 ${DEADLINES} 这样的形式。`,
  "options.half-a-fleet": () => "集群同时需要服务器和 git 远程仓库。请给出 --temporal HOST:PORT --remote GIT_URL。",
  "options.remote-password": () => "--remote 中含有密码，它会被保存下来。请把密码交给 git 的凭据助手。",
  "options.needs-sandbox": ({ flag }) => `${flag} 用于放宽沙箱，但沙箱没有开启。请加上 --sandbox，或去掉 ${flag}。`,
  "options.bad-host": ({ host }) =>
    `--allow-host ${host} 不是主机名。请写成 example.com、"*.example.com" 或 localhost:5432 这样的形式。`,
  "options.bad-variable": () => "--allow-env 只接受变量名，例如 NPM_TOKEN。它的值请在 shell 里设置。",
  "options.nothing-to-write": ({ path }) => `--allow-write ${path} 不存在。请先创建它，或改为允许它的上级文件夹。`,
  "options.argument-for-command": () => "--agent-arg 不能用于 cmd: 或 acp: 智能体。请把参数直接写进智能体的命令。",
  "options.no-plan-to-approve": () =>
    "--approve-plan 需要有计划，但使用 --no-plan 或监视模式时，整个任务只有一步。请去掉其中一个。",
  "options.hidden-tests-missing": ({ folder }) =>
    `--hidden-tests 需要一个文件夹，但 ${folder} 不是文件夹。请给出存放测试的文件夹。`,
  "options.hidden-tests-inside": ({ folder }) =>
    `${folder} 中的隐藏测试没有与工作区分开，执行者会看到它们。请把它们移到工作区之外的单独文件夹。`,
};
