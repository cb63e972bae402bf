import type { hosts as english } from "../en/hosts.js";
import type { Translation } from "../speaker.js";
import { install } from "./hosts-install.js";

const STATES: Record<string, string> = { running: "正在进行", paused: "已暂停", blocked: "已受阻", complete: "已完成" };

export const hosts: Translation<typeof english> = {
  "flag.no-duration": ({ flag, given }) => `${flag} “${given}”不是时长。请写成 45s 或 30m 这样的形式。`,

  "find.no-run": ({ root }) =>
    `${root} 中没有运行。查看子目录中的项目，请输入：longrun list。开始新的运行，请输入：longrun "<任务描述>"`,
  "find.unknown": ({ wanted, runs }, say) =>
    `没有名为“${wanted}”的运行。${runs.length > 0 ? `请从中选择：${say.list(runs, 10)}` : "这个工作区还没有运行。"}`,
  "find.several": ({ wanted, runs }, say) => `有多个运行符合“${wanted}”。请从中选择：${say.list(runs, 10)}`,
  "find.in-several-folders": ({ wanted, folders }, say) =>
    `多个项目都有名为“${wanted}”的运行。请先进入你要的那个目录：${say.list(folders, 10)}`,
  "find.moved": ({ root }, say) =>
    `工作区已被移动或删除，不在 ${root} 了。请进入它现在的位置，再输入：${say.command("resume")}`,

  "context.work-gone": ({ tasks }, say) =>
    `${say.list(tasks)} 的改动已不在文件中，因此不再算完成。请恢复改动，或重新打开任务：${say.command("reconcile")}`,
  "context.copied": () => "已复制到剪贴板。",
  "context.no-clipboard": () => "这里没有可用的剪贴板（pbcopy、wl-copy、xclip 或 xsel），请手动复制。",

  "init.no-goal": () => '目标是空的。请写出目标，例如：longrun init "搭建博客"',
  "init.two-task-lists": () => "--from 和 --tasks 都会提供任务，请只保留一个。",
  "init.file-in-the-way": ({ dir }) => `无法把 --dir ${dir} 建成目录：路径上已有同名文件。请换一个。`,
  "init.method-refactor": () => "小步重构，对外行为保持不变",
  "init.method-bugs": () => "一次只修一个问题，修完即验证",
  "init.method-module": () => "先定接口契约再写代码，改契约须说明理由",
  "init.first-refactor": () => '下一步：longrun task add "第一步" --check "它的测试命令"',
  "init.first-bugs": () => '下一步：longrun task add --id BUG-1 --file 路径 --note "问题描述"',
  "init.first-module": () => '下一步：longrun note contract "函数签名及其错误"',
  "init.made": ({ runId, name, root }) => `运行 ${runId}（${name}）已创建，由你手动推进，位置：${root}`,
  "init.research": () => "这是调研类运行，文档必须注明来源。如果不是调研，请用 --profile 指定类型。",
  "init.tasks": ({ done, total, percent }) => `任务：${done}/${total}，${percent}%`,
  "init.next-task": ({ task, id }, say) => `下一步：${task}，然后输入 ${say.command("task", "done", id)}`,
  "init.next-finalize": (_, say) => `下一步：${say.command("finalize")}`,

  "heartbeat.no-run": ({ root }) => `${root} 中没有运行。`,
  "heartbeat.left": ({ runId, state, why }, say) =>
    `运行 ${runId} ${STATES[state]}${why ? `，本次不作处理：${say.text(why)}` : "。"}`,
  "heartbeat.waits": ({ runId, until }) => `运行 ${runId} 正在进行，要等到 ${until}。`,
  "heartbeat.busy": ({ why }, say) => `下次心跳会再试。${say.text(why)}`,
  "heartbeat.by-hand": (_, say) =>
    `它由你手动推进。想在你离开时让智能体接着做，请输入：${say.command("heartbeat", "--advance-after", "30m")}`,
  "heartbeat.blocked": ({ task }) => `任务 ${task} 在等你答复。`,
  "heartbeat.other-branch": () => "当前检出的是另一个分支。",
  "heartbeat.in-use": ({ at }) => `${at} 还有人在处理它。`,
  "heartbeat.resumed": ({ runId, pid }) => `运行 ${runId} 的监督进程已退出，现已恢复（进程 ${pid}）。`,
  "heartbeat.advanced": ({ runId, pid }) => `运行 ${runId} 无人处理，已由监督进程接手（进程 ${pid}）。`,

  "list.none": () => '还没有运行。要开始一个，请输入：longrun "<任务描述>"',
  "list.none-archived": () => "没有已归档的运行。",
  "list.heading": () => "名称\t状态\t进度\t下一步",

  "prompt.no-idea": () => '想法是空的。请写出想法，例如：longrun prompt "带评论的博客"',
  "prompt.no-goal": () =>
    '--from-plan 需要含有目标和任务的 JSON，例如 {"goal": "博客", "tasks": [{"title": "添加首页"}]}',
  "prompt.planning": () => "正在规划，可能需要几分钟……",
  "prompt.interrupted": () => "已中断，没有写入任何文件。",
  "prompt.no-answer": ({ why }, say) =>
    `规划者没有回答（${say.text(why)}）。请先解决这个问题，或用 --planner 另选一个。`,
  "prompt.unusable": ({ why }, say) =>
    `规划者没有给出可用的任务书：${say.text(why)} 请把想法写得更具体，或用 --planner 另选一个。`,
  "prompt.cannot-write": ({ cwd, why, text }) =>
    `任务书无法写入 ${cwd}（${why}）。请把下面的内容另存到别处：\n\n${text}`,
  "prompt.written": ({ file, noteFile }) => `已写入 ${file}\n  以及 ${noteFile}\n请先阅读、修改，再运行：`,

  "note.noted": ({ id, kind, replaced, text }) =>
    `已记录 ${id}（${kind}${replaced ? `，取代 ${replaced}` : ""}）：${text}`,
  "note.source": ({ url }) => `已记录来源 ${url}`,
  "note.protects": ({ globs }) => `受保护的文件：${globs}`,
  "note.offer-forbid": ({ id, text, why, packages }, say) =>
    `这条决策目前不会拒绝任何改动。要拒绝引入 ${say.list(packages)} 的改动，请输入：${say.command("note", "decision", text, ...(why ? ["--why", why] : []), "--forbid", packages.join(","), "--supersedes", id)}`,
  "note.too-long": ({ most }) => `记录超过了 ${most} 个字符。请把正文放进文件，在记录里写上文件名。`,
  "note.stray-flag": ({ flag, kind }) => `--${flag} 不能用于 \`note ${kind}\`，请去掉。`,
  "note.empty-flag": ({ flag }) => `${flag} 是空的，请给出一个值。`,
  "note.contract-needs-why": ({ id }) => `${id} 是契约，修改时必须说明理由。请加上：--why "…"`,
  "note.no-source": ({ given }) =>
    `“${given}”既不是网址也不是文件。示例：longrun note source https://example.com --title "…"`,
  "note.outside": ({ glob, root }) => `--protect ${glob} 不在 ${root} 之内。请指定其中的文件。`,
  "note.superseded": ({ id, by }) => `${id} 已被取代。请指定取代它的 ${by}。`,
  "note.unknown": ({ id, notes }, say) =>
    `没有名为“${id}”的记录。${notes.length > 0 ? `请从中选择：${say.list(notes, 10)}` : "这个运行还没有记录。"}`,

  "drift.none": () => "没有发现偏离。",
  "drift.refusal": ({ finding }, say) => `✗ ${say.text(finding)}`,
  "drift.warning": ({ finding }, say) => `警告：${say.text(finding)}`,
  "drift.new-chat": ({ inARow }) => `已连续 ${inARow} 次偏离。请开一个新对话，并以下面的内容开头：`,
  "drift.same-diff": ({ task, why }, say) => `同样的改动在任务 ${task} 上已经失败过：${say.text(why)}`,
  "drift.rewritten": ({ task, files }, say) => `已完成的任务 ${task} 在 ${say.list(files)} 中的代码被改写了`,
  "drift.gone": ({ task, files }, say) => `已完成的任务 ${task} 对 ${say.list(files)} 的改动不见了`,
  "drift.ruled-out": ({ path, name, id, text }) => `${path} 新增了对 ${name} 的依赖，与决策 ${id}（“${text}”）冲突`,

  ...install,
  "note.empty": ({ kind }, say) => `记录是空的。请给出内容：${say.command("note", kind, "内容")}`,
  "note.cannot-bind": (_, say) => `只有决策或契约才能有约束力。请使用：${say.command("note", "decision", "内容")}`,
};
