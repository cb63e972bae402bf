import type { replies as english } from "../en/replies.js";
import type { Translation } from "../speaker.js";

const USE_THE_ORIGINAL = "请使用运行目录中由 LongRun 写入的原始 receipt.json。";

/** By the parser's code for the mistake. */
const USAGE: Record<string, string> = {
  "commander.unknownOption": "没有这个选项",
  "commander.unknownCommand": "没有这个命令",
  "commander.missingArgument": "缺少参数",
  "commander.optionMissingArgument": "选项缺少值",
  "commander.missingMandatoryOptionValue": "缺少必需的选项",
  "commander.conflictingOption": "这些选项不能同时使用",
  "commander.excessArguments": "命令的参数太多",
};

export const replies: Translation<typeof english> = {
  "usage.problem": ({ code, problem, names, nearest, path }) =>
    `${names.length > 0 && USAGE[code] ? `${USAGE[code]}：${names.join("、")}` : problem}。${nearest ? `你是想输入 ${nearest} 吗？` : ""}用法见：${path} --help`,
  "usage.no-command": () => "请指定一个命令。",
  "usage.mission-with-dash": () => '以“-”开头的任务要求，前面要加两个短横线：longrun run -- "- 任务要求"',
  "usage.two-runs": ({ argument, flag }) => `指定了两个运行：“${argument}”和 --run “${flag}”。请去掉其中一个。`,
  "usage.no-shell": ({ shells }, say) => `请指定一个 shell（${say.list(shells)}）。如果这是任务要求，请加上引号。`,
  "usage.text-twice": () => "文本给了两次：一次是参数，一次是 --file。请去掉其中一个。",
  "usage.command-first": ({ command }) => `命令要写在选项前面：longrun ${command} [选项]`,
  "usage.mistyped": ({ typed, nearest }) =>
    `“${typed[0]}”不是命令。你是想输入 \`longrun ${nearest}\` 吗？如果它是任务要求，请输入：longrun run ${typed.join(" ")}`,
  "usage.receipt-and-run": () => "--receipt 不需要运行，但你指定了一个。请去掉其中一个。",
  "usage.needs-receipt": ({ flag }) => `${flag} 只能和 --receipt FILE 一起用。请去掉它。`,
  "reply.disk": ({ cause }) => `磁盘已满或无法写入（${cause}）。请腾出空间或开放权限，然后重试。`,
  "reply.busy": ({ run, pid }) =>
    `工作区正忙：运行 ${run} 还在进行（进程 ${pid}）。请等它结束，或输入：longrun stop ${run}`,
  "reply.starting": () => "工作区正忙：另一个运行正在启动。请等它结束，或输入：longrun stop",
  "reply.run": ({ run }) => `运行 ${run}`,
  "reply.detached": (_, say) =>
    `它在后台运行。用 \`${say.command("status", "--watch")}\` 查看进展，用 \`${say.command("stop")}\` 停止。`,
  "reply.dry-run": () => "试运行：没有启动或写入任何东西。",
  "reply.would-plan": () => "任务将由规划者拆分。",
  "reply.repaired": ({ drift }, say) => `已修复：${say.text(drift)}`,
  "reply.agree": () => "代码与记录的状态一致。",
  "reply.more": ({ count }) => `……另有 ${count} 项（--json 会全部列出）`,
  "reply.not-finalized": () => "没有结束运行：验证未通过。",
  "reply.finalize-advice": (_, say) =>
    `先解决这些问题，或输入 \`${say.command("resume")}\`。如果仍要结束运行（失败会留在记录里）：${say.command("finalize", "--force-complete")}`,
  "reply.unverified": ({ why }) => `未经验证：${why ?? "没有可运行的检查"}。`,
  "reply.verified": ({ passed, count, hasDrift }) =>
    `${passed ? "验证通过" : "验证未通过"}：${count}${hasDrift ? "，而且 plan.md 与实际状态不符" : ""}。`,
  "reply.still-at-work": (_, say) => `运行仍在进行；用 \`${say.command("status", "--watch")}\` 查看进展`,
  "reply.repair": (_, say) =>
    `自己解决，或交给智能体：先输入 ${say.command("reconcile")}，再输入 ${say.command("resume")}`,
  "expected.duration": () => "应为一段时长，例如 500ms、90s 或 2h",
  "expected.shorter": () => "应为一段时长，例如 500ms、90s 或 2h，最长十年",
  "expected.durations": () => "应为几段时长，例如 2m,5m,10m",
  "expected.text": () => "应为一段文本",
  "expected.texts": () => "应为文本或文本列表",
  "expected.flag": () => "应为 true 或 false",
  "expected.score": () => "应为 0 到 10 的分数，例如 7",
  "expected.credits": () => "应为点数，例如 500",
  "expected.dollars": () => "应为美元金额，例如 2.50",
  "expected.count": ({ least, example }) => `应为不小于 ${least} 的整数，例如 ${example}`,
  "expected.choice": ({ choices }) => `应为以下之一：${choices.join("、")}`,
  "reply.moved": ({ from }, say) => `运行期间，工作区从 ${from} 被移走了。要继续，请输入：${say.command("resume")}`,
  "receipt.unreadable": ({ file, cause }) => `无法把 ${file} 作为回执读取（${cause}）。${USE_THE_ORIGINAL}`,
  "receipt.malformed": ({ file, at }) => `${file} 不是回执，或者被修改过（位置：“${at}”）。${USE_THE_ORIGINAL}`,
  "receipt.changed": ({ file }) => `${file} 在写入之后被修改过：摘要不符。${USE_THE_ORIGINAL}`,
  "receipt.too-new": ({ file, version }) =>
    `${file} 的 formatVersion 是 ${version}，说明它由更新的 LongRun 写入。请升级 LongRun 后再复查。`,
};
