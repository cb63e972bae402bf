import type { install as english } from "../en/hosts-install.js";
import type { Translation } from "../speaker.js";

export const install: Translation<typeof english> = {
  "install.no-host": ({ hosts }) =>
    `在 PATH 和主目录中都没有找到宿主程序。请指明要安装到哪一个：longrun install ${hosts.join("|")}`,
  "install.home-is-no-project": ({ root }) => `${root} 是主目录，不是项目。请进入项目目录，或去掉 --project。`,
  "install.dry-run": () => "试运行：没有写入任何文件。",
  "install.change": ({ action, path }) => `${{ create: "新建", update: "更新", remove: "删除" }[action]} ${path}`,
  "install.up-to-date": ({ title }) => `${title}：已是最新`,
  "install.absent": ({ title }) => `${title}：未安装`,
  "install.incomplete": ({ title }) => `${title}：未全部完成`,
  "install.next": () => "下一步：打开一个新会话，输入 /longrun <任务描述>（Codex 中是 $longrun）。",
  "install.untouched": ({ path, why }, say) => `没有改动 ${path}：${say.text(why)}`,
  "install.try-again": ({ problem }) => `${problem}。请修正或移走这个文件，然后重试。`,
  "install.foreign-file": () => "它不是 LongRun 写的",
  "install.foreign-server": () => "其中已有一个名为 longrun 的 MCP 服务器，但不是 LongRun 的",
  "install.not-utf8": () => "它不是 UTF-8 编码",
  "install.bad-line": ({ line, format }) => `第 ${line} 行不是有效的 ${format}`,
  "install.wrong-type": ({ key, type }) => `“${key}”不是 JSON ${type === "array" ? "数组" : "对象"}`,
  "install.no-json-object": () => "它的内容不是 JSON 对象",
  "install.no-yaml-list": () => "它的内容不是 YAML 列表",
  "install.no-toml-table": () => "其中的 MCP 服务器没有写成 [mcp_servers.longrun] 这样的表",
  "install.copilot-trust": () => "在你信任这个目录之前，Copilot 会跳过项目的钩子和 MCP 服务器。",
  "install.claude-asks": () => "Claude Code 在使用项目的 MCP 服务器之前会先询问你。",
  "install.codex-trust": ({ inProject }) =>
    `在你信任钩子之前，Codex 会跳过它们：请启动 codex${inProject ? "，信任这个目录" : ""}，然后输入 /hooks。`,
  "install.dsh-patch": () => "DSH 不会自动读取项目的补丁文件。请这样启动：dsh --patch .dsh/cordis.patch.yml",

  "host.not-found": ({ title }) => `没有找到 ${title}`,
  "host.not-installed": ({ title }) => `${title} 中还没有安装 LongRun`,
  "host.installed": ({ scope, but }, say) =>
    `已${{ user: "为当前用户", project: "为本项目", plugin: "作为插件" }[scope]}安装${but ? `，但${say.text(but)}` : ""}`,
  "host.out-of-date": ({ path }) => `不完整，或来自另一份 LongRun（${path}）`,
  "host.put-right": ({ again }) => `请先修正，再输入：${again}`,
  "host.twice": ({ uninstall }) =>
    `LongRun 既作为插件、又通过 install 装了一份，每个钩子会执行两次。只保留插件，请输入：${uninstall}`,
  "host.plugin-needs-path": () => "插件要调用 `longrun`，但它不在 PATH 中。请把它所在的目录加入 PATH。",
  "host.hooks-off": () => "所有钩子都被关闭了",
  "host.hooks-off-fix": ({ file }) => `请从 ${file} 中删除 disableAllHooks`,
  "host.folder-untrusted": () => "在目录受信任之前，钩子会被跳过",
  "host.folder-untrusted-fix": () => "请在这里启动 copilot，并信任这个目录。",
  "host.hooks-untrusted": () => "钩子在受信任之前会被跳过",
  "host.codex-silent": () => "无法向 Codex 确认钩子是否受信任",

  "hook.no-session": () => '标准输入必须是宿主发来的、带会话 id 的 JSON，例如 {"session_id": "…", "cwd": "…"}',
  "hook.unknown": ({ event, known }, say) => `“${event}”不是钩子事件。请从中选择：${say.list(known, 10)}`,

  "mcp.for-a-host": () => "这个服务器应由宿主程序启动，参见 `longrun install`。按 Ctrl-D 退出。",
};
