import { deleting, type git as english } from "../en/git.js";
import { quoted, type Translation } from "../speaker.js";

export const git: Translation<typeof english> = {
  "git.no-repository": ({ root }) => `提交需要 git 仓库，但 ${root} 不是仓库。请在仓库中启动运行，或去掉 --commit。`,
  "git.no-identity": () =>
    'git 不知道你的姓名和邮箱，因此无法提交。请先设置：git config user.name "YOUR NAME" && git config user.email YOUR@ADDRESS',
  "git.half-done": ({ begun }) => `git 有一次合并、变基或类似操作尚未结束（${begun}）。请先完成或中止它。`,
  "git.locked": ({ lock }) => `git 被 ${lock} 锁住了。如果没有 git 正在运行，请删除该文件。`,
  "git.cannot-commit": ({ cause }) => `git 无法提交：${cause}。请先解决这个问题，再重试。`,
  "git.commit-hangs": ({ after, program }, say) =>
    `git commit 等待 ${program} 已有 ${after}，它很可能在询问签名密钥的口令。工作已保留。请解锁密钥，或用 \`git config commit.gpgSign false\` 关闭签名，然后输入：${say.command("resume")}`,
  "git.hook-refused": () => "提交钩子拒绝了这次提交",
  "git.hook-timed-out": ({ after }) => `提交钩子在 ${after} 后超时`,
  "git.left-uncommitted": ({ files }, say) =>
    `以下文件未提交，因为其中的工作与你未提交的修改混在一起，或位于子模块、嵌套仓库中：${say.list(files, 5)}`,
  "git.not-started": ({ dir }) => `无法在 ${dir} 中启动 git。请确认该文件夹存在，且 git 在 PATH 中。`,
  "git.state-too-new": ({ path, version, known }) =>
    `${path} 的 formatVersion 是 ${version}，而此 LongRun 最高只能读取 ${known}。请升级 LongRun。该运行没有被改动。`,
  "git.state-damaged": ({ path, isThere, id }) =>
    `${path} ${isThere ? "已损坏" : "不存在"}，也没有完好的副本。最后一个检查点中可能有一份：git show refs/longrun/${id}:status.json`,
  "git.archived-read-only": ({ id }) => `运行 ${id} 已归档，只能读取。请启动新的运行。`,
  "git.secret-lost": ({ name, file }) =>
    `此运行的某个命令或名称含有 ${name} 先前的值，而它在 ${file} 中的副本已丢失。请把 ${name} 设回该值后重试。`,
  "git.worktree-gone": ({ id }, say) => `运行 ${id} 的工作树不见了。要恢复它，请输入：${say.command("reconcile")}`,
  "git.rule-gone": ({ file, rules }, say) =>
    `${file} 不再忽略 ${say.list(rules, 5)}。LongRun 在本次运行中仍会忽略它们，但 git 不会。如果不是有意删除，请把这些规则加回去。`,
  "git.env-left-out": ({ files }, say) =>
    `${say.list(files)} 可能含有机密，因此不会进入检查点或提交。LongRun 不会删除它。`,
  "git.bulk-saved": ({ names, megabytes, files }, say) =>
    `${say.list(names)} 会让检查点撑大 .git（单个文件超过 ${megabytes} MB，或新文件超过 ${files} 个）。如果这不是工作成果，请把它加入 .gitignore。`,
  "git.bulk-left-out": ({ names, megabytes, files }, say) =>
    `以下内容留在原处，但不会进入检查点或提交：${say.list(names)}（单个文件超过 ${megabytes} MB，或新文件超过 ${files} 个）。请把它加入 .gitignore；若要保存，请用 \`git add\`。`,
  "git.rescued": ({ name, folder }) => `${name} 是在工作树中写入的，不在任何检查点中。它现在位于 ${folder}`,
  "git.set-aside": ({ why, files, id }, say) =>
    `${say.text(why)}：${say.list(files, 5)} 已搁置到检查点 ${id}。用 \`${say.command("diff", id)}\` 查看这些修改，或用 \`${say.command("diff", id)} | git apply\` 取回`,
  "git.saved": ({ id, message }, say) => `已保存 ${id}：${message}\n要回到这里，请输入：${say.command("rewind", id)}`,
  "git.list-takes-no-message": () => "--list 不接受说明文字。请用 --run 指定运行。",
  "git.nothing-changed": () => "没有任何改动。",
  "git.checkpoint-not-here": ({ id }) => `检查点 ${id} 不在此仓库中。检查点只保存在创建它的克隆里，直到运行被归档。`,
  "git.no-such-checkpoint": ({ name, candidates }, say) =>
    `没有名为 ${name} 的检查点或任务。请从中选择：${say.list(candidates, 20)}`,
  "git.task-has-no-checkpoint": ({ name, candidates }, say) =>
    `任务 ${name} 在本次运行中尚未被接受，因此没有检查点。请从中选择：${say.list(candidates, 20)}`,
  "git.several-checkpoints": ({ name, candidates }, say) =>
    `${name} 对应多个检查点。请从中选择：${say.list(candidates, 20)}`,
  "git.other-branch": ({ branch, now }) =>
    `此运行${branch ? `在分支 ${branch} 上` : "不在任何分支上"}，而你${now ? `在分支 ${now} 上` : "不在任何分支上"}。要回退，请先切换回${branch ? `去：git switch ${quoted(branch)}` : "它所在的提交。"}`,
  "git.rewound": ({ id, message, progress, files }, say) =>
    `已回退到 ${id}：${message}（${progress}）\n文件：${files.length > 0 ? say.list(files, 5) : "没有改动"}`,
  "git.undo-rewind": ({ id }, say) => `回退前的状态已保存。要撤销，请输入：${say.command("rewind", id)}`,
  "git.next": ({ step }) => `下一步：${step}`,
  "git.committed": ({ commits }, say) =>
    `已提交为 ${say.list(
      commits.map((id) => id.slice(0, 7)),
      10,
    )}。`,
  "git.not-committed": ({ why }) => `未提交：${why}`,
  "git.not-committed-from": ({ name, why, detail }, say) =>
    `从${say.text(name)} 起未提交，原因：${say.text(why)}${detail && `：${detail}`}`,
  "git.of-task": ({ task }) => `任务 ${task}`,
  "git.of-rewind": ({ id }) => `回退到 ${id}`,
  "git.checkpoint-kind": ({ kind }) =>
    ({ start: "起点", manual: "手动", "set-aside": "搁置", reconcile: "核对", final: "终点" })[kind],
  "git.no-commits": ({ id }) =>
    `运行 ${id} 在此分支上没有提交。只有带 --commit 的运行才会提交；如果它带了，请切换到它的分支。`,
  "git.commits-mixed": ({ others }, say) =>
    `此运行的提交与其他提交混在一起：${say.list(others)}。请手动合并：git rebase -i`,
  "git.commits-pushed": ({ remotes }, say) =>
    `此运行的提交已推送（${say.list(remotes)}），因此保持不变。请在合并时再压缩。`,
  "git.squashed": ({ count, commit, before }) =>
    `已把 ${count} 个提交合并为 ${commit.slice(0, 7)}。\n要撤销，请输入：git reset --soft ${before.slice(0, 10)}`,
  "git.no-worktree": ({ id }, say) =>
    `运行 ${id} 没有使用 --worktree，它的工作已在你的文件夹中。要查看，请输入：${say.command("diff")}`,
  "git.applied": ({ files }, say) => `已应用：${say.list(files, 10)}。`,
  "git.nothing-to-apply": () => "无需应用：你的文件夹已包含所有被接受的工作。",
  "git.apply-conflicts": ({ files }, say) => `没有做任何改动：此运行的工作与你在 ${say.list(files, 10)} 中的修改冲突。`,
  "git.after-conflicts": (_, say) =>
    `下一步：先把你对这些文件的修改移开再应用，或参照 \`${say.command("diff")}\` 手动合并。`,
  "git.after-refusal": (_, say) => `下一步：解决该问题后，输入：${say.command("apply")}`,
  "git.apply-the-rest": (_, say) =>
    `运行尚未完成。要得到其余部分：先 ${say.command("resume")}，再 ${say.command("apply")}`,
  "git.worktree-is": ({ dir }) => `此运行的文件在 ${dir}`,
  "git.worktree-stays": ({ dir }) => `它的工作树中还有其他内容，会保留到你删除为止：${dir}`,
  "git.not-finished": ({ id }) =>
    `运行 ${id} 尚未结束。请用 \`longrun finalize ${id}\` 结束它；若要放弃，请再加上：--status blocked --reason "…"`,
  "git.work-only-in-worktree": ({ id, dir }) =>
    `运行 ${id} 有一些工作只存在于它的工作树中。请用 \`longrun apply ${id}\` 取回，或删除 ${dir} 以放弃`,
  "git.left-in-worktree": () => "留在运行的工作树中",
  "git.archived": ({ runId, retrospective }) => `已归档 ${runId}。复盘记录：${retrospective}`,
  "git.edits-kept": ({ targets, refs, gitDir }, say) =>
    `它的检查点已保留，因为有修改被搁置或未被接受（${say.list(targets, 5)}）。要查看，请输入：${say.command("diff", targets[0]!)}\n要永久释放，请输入：${deleting(refs, gitDir)}`,
  "git.squash-needs-message": (_, say) => `提交说明是空的。例如：${say.command("squash", "-m", "添加博客")}`,
};
