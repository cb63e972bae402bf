import type { plans as english } from "../en/plans.js";
import type { Translation } from "../speaker.js";

const TOO_DEEP = "值的嵌套层数太多。请减少层数。";
const JSON_FIXES: Record<string, string> = {
  CommaExpected: "请在此处之前补上逗号。",
  ColonExpected: "请在键名后面加上冒号。",
  CloseBraceExpected: "请补上缺少的 }。",
  CloseBracketExpected: "请补上缺少的 ]。",
  ValueExpected: "请补上缺少的值。",
  EndOfFileExpected: "请删除最后一个括号之后的内容。",
  UnexpectedEndOfString: "请在这一行补上字符串结尾的引号。",
  UnexpectedEndOfComment: "请用 */ 结束注释。",
  InvalidEscapeCharacter: "反斜杠请写成 \\\\。",
  InvalidCharacter: "字符串里的制表符请写成 \\t。",
};
const YAML_FIXES: Record<string, string> = {
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: "请用空格缩进。",
  MULTIPLE_DOCS: "请删除 --- 这一行，让文件只含一个文档。",
};

export const plans: Translation<typeof english> = {
  "task-file.problem": ({ place, problem }, say) => `${place}: ${say.text(problem)}`,
  "task-file.problem-at-line": ({ lineNumber, problem }, say) => `第 ${lineNumber} 行：${say.text(problem)}`,
  "task-file.problem-in-plan": ({ problem }, say) => `计划：${say.text(problem)}`,
  "task-file.problem-in-task": ({ number, problem }, say) => `第 ${number} 个任务：${say.text(problem)}`,

  "task-file.no-such-path": ({ path }) => `${path} 不存在。请检查路径。`,
  "task-file.not-a-file": ({ path }) => `${path} 不是文件。请给出一个文件的路径。`,
  "task-file.unreadable": ({ path, cause }) => `无法读取 ${path}（${cause}）。请检查路径和权限。`,
  "task-file.too-large": ({ path }) => `${path} 超过了 5 MB 的上限。请把它拆成几个较小的文件。`,
  "task-file.not-utf8": () => "这不是 UTF-8 文本。请把文件另存为 UTF-8。",

  "task-file.bad-json": ({ fault }) =>
    `这不是有效的 JSON。${JSON_FIXES[fault] ?? '键名和文本请用英文双引号（"…"）括起来。'}`,
  "task-file.bad-yaml": ({ fault, said }) =>
    `这不是有效的 YAML（${said}）。${YAML_FIXES[fault] ?? "请检查缩进，并给含冒号的文本加上引号。"}`,
  "task-file.code-block": () => "这是一个 Markdown 代码块。请删除首尾两行 ```。",
  "task-file.too-deep": () => TOO_DEEP,
  "task-file.too-many-aliases": () => "别名重复的文本超过了 5 MB。请少用一些别名。",
  "task-file.no-anchor": ({ alias }) => `${alias} 没有对应的锚点。如果它是普通文本，请加上引号。`,
  "task-file.repeated-key": ({ key }) => `键 ${key} 出现了两次。请只保留一个。`,
  "task-file.unknown-key": ({ key }) => `无法识别键 ${key}。请改正拼写，或者删除它。`,
  "task-file.misspelt-key": ({ key, meant }) => `无法识别键 ${key}。请写成 "${meant}"，或者换一个名字。`,
  "task-file.missing-key": ({ key }) => `缺少${key ? ` ${key}` : "内容"}。请补上。`,
  "task-file.bad-value": ({ key, reason }, say) => `${key ? `${key} 的值` : "内容"}无效：${say.text(reason)}。请改正。`,
  "task-file.needs-quotes": ({ problem }, say) => `${say.text(problem)}含冒号的文本需要加引号。`,

  "task-file.no-tasks-in-data": () => '没有找到任务。请写成 {"tasks": [{"title": "…"}]}。',
  "task-file.no-tasks-in-markdown": () =>
    "没有找到任务。请把每个任务写成一行“- [ ] 要做的事”，或者写在标题“## 任务 1：要做的事”下面。",
  "task-file.too-many-tasks": ({ count }) => `共有 ${count} 个任务，上限是 5,000 个。请分几次运行。`,
  "task-file.not-a-list": ({ key }) => `${key} 不是列表。请写成 [{"title": "…"}]。`,
  "task-file.not-a-task": ({ number }) => `第 ${number} 个任务既不是文本也不是对象。请写成 {"title": "…"}。`,
  "task-file.stray-checks": () => "这些检查不属于任何任务。请把它们移到某个任务里，或者用 --check 传入。",
  "task-file.check-without-backticks": ({ check }) =>
    `检查 ${check} 不是写在反引号里的命令。请写成 \`命令\`，或者去掉“检查”二字。`,
  "task-file.repeated-id": ({ id }) => `有两个任务的 id 都是 "${id}"。请给每个任务不同的 id。`,
  "task-file.unknown-dependency": ({ id, unknown, known }) =>
    `任务 "${id}" 依赖 "${unknown}"，但没有这个任务。请删除这项依赖，或改为以下之一：${known}。`,
  "task-file.cycle": ({ cycle }) => `依赖形成了循环：${cycle}。请删除其中一项依赖。`,

  "task-file.optional.star": () => "它的复选框带有 * 标记",
  "task-file.optional.heading": ({ heading }) => `它位于标题 ${heading} 之下`,
  "task-file.optional.status": ({ status }) => `它的状态是 ${status}`,

  "task-file.not-taken-heading": () => "任务文件中未采用的内容：",
  "task-file.not-taken": ({ lineNumber, text, why }, say) => `第 ${lineNumber} 行 ${text}：${say.text(why)}`,
  "task-file.why.no-box": () => "它不是带复选框的列表项。要把它变成任务，请以“- [ ]”开头。",
  "task-file.why.empty-heading": () => "这个标题下面没有任务。要添加任务，请写一行“- [ ] 要做的事”。",
  "task-file.why.hidden": () => "它位于代码块或注释里。如果它是任务，请在它之前结束代码块或注释。",
  "task-file.why.run-criterion": () => "它是整次运行的验收标准，会告知每个任务。",
  "task-file.why.task-criterion": ({ id }) => `它是验收标准，已归入任务 ${id}。`,
  "task-file.why.no-command": () =>
    "执行者会读到这项检查，但 LongRun 不会运行它。如需运行，请只写一条放在反引号里的命令。",
  "task-file.why.unknown-dependency": ({ id }) =>
    `它依赖 ${id}，但这个文件里没有该任务。任务会照常运行，不等待这项依赖。`,
  "task-file.why.epic": () => "它是一个 epic。它下面的事项会运行，它本身留给你来关闭。",
  "task-file.why.other-list": ({ count, taken }) =>
    `其中有 ${count} 个未完成的任务，但只有 "${taken}" 会运行。要运行它们，请放进单独的文件。`,

  "task-file.nothing-to-import": ({ path }) =>
    `${path} 里没有可导入的内容。请指定含有 .copilot-mission-control/、.copilot-task/，或 PROJECT.md 和 CHANGELOG.md 的文件夹。`,
  "task-file.no-run-to-import": ({ path }) => `${path} 里没有带 status.json 的运行。请指定一个含有运行的文件夹。`,
  "task-file.bad-source-line": ({ place }) => `${place}: 这不是带有 "url" 的 JSON 对象。请修正或删除这一行。`,
};
