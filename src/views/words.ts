import type { Language } from "../core/options.js";
import { type Say as SayLine, speaker } from "../core/words/index.js";

/** English, then Chinese. `{0}` stands for the first value. */
const WORDS = {
  // Punctuation
  labelled: ["{0}: {1}", "{0}：{1}"],
  aside: ["{0} ({1})", "{0}（{1}）"],
  comma: [", ", "，"],
  semicolon: ["; ", "；"],
  none: ["none", "无"],
  noneYet: ["None yet.", "暂无。"],
  nothing: ["Nothing.", "无。"],
  on: ["on {0}", "位于 {0}"],
  more: ["and {0} more", "另有 {0} 项"],

  // States
  running: ["running", "运行中"],
  waiting: ["waiting", "等待中"],
  paused: ["paused", "已暂停"],
  blocked: ["blocked", "受阻"],
  complete: ["complete", "已完成"],
  completeForced: ["complete, but forced", "已完成（强制）"],
  completeUnproven: ["complete, but forced and unverified", "已完成（强制，未经验证）"],
  completeUnverified: ["complete, but unverified", "已完成（未经验证）"],
  died: ["paused, its supervisor died", "已暂停（监督进程已退出）"],
  byHand: ["paused, driven by hand", "已暂停（手动推进）"],
  pending: ["pending", "待办"],
  active: ["active", "进行中"],
  done: ["done", "已完成"],
  optional: ["optional", "可选"],
  verified: ["verified", "已验证"],
  tested: ["tested", "已测试"],
  testedMeans: ["tests that it added fail without the work and pass with it", "新增的测试在改动前失败，改动后通过"],
  hiddenCheck: ["the hidden tests", "隐藏测试"],
  completeUnread: ["complete, but {0} unverified and in need of reading", "已完成（{0} 未经验证，需要你阅读）"],
  completeNoSuite: [
    "complete, but unverified, since {0} before it reaches a test",
    "已完成（未经验证：{0}，还没运行到任何测试）",
  ],
  judged: ["judged", "经评审"],
  unverified: ["unverified", "未验证"],
  imported: ["imported", "导入"],
  verifiedMeans: ["a check was red before the work and is green after it", "检查在动工前未通过，完工后通过"],
  judgedMeans: ["no check proves it, and a judge approved it", "没有检查能证明，由评审通过"],
  unverifiedMeans: ["no check and no judge vouches for it", "既无检查也无评审为其作证"],
  importedMeans: ["it was called done before the run began", "运行开始前已被标为完成"],

  // Facts
  state: ["State", "状态"],
  phase: ["Phase", "阶段"],
  progress: ["Progress", "进度"],
  tasksDone: ["{0}/{1} tasks done", "{0}/{1} 个任务完成"],
  reason: ["Reason", "原因"],
  waitingUntil: ["Waiting until", "等待至"],
  model: ["Model", "模型"],
  agentsChoice: ["the agent's own choice", "由智能体自行选择"],
  next: ["Next step", "下一步"],
  iteration: ["Iteration", "迭代"],
  spending: ["Spending", "花费"],
  of: ["{0} of {1}", "{0}（上限 {1}）"],
  unknown: ["unknown", "未知"],
  sessions: ["sessions {0}", "会话 {0}"],
  timeMs: ["time {0}", "用时 {0}"],
  credits: ["credits {0}", "点数 {0}"],
  costUsd: ["cost {0}", "费用 {0}"],
  tokens: ["tokens {0}", "token {0}"],
  stepNone: ["nothing left to do", "没有剩余工作"],
  stepPlan: ["plan the tasks", "规划任务"],
  stepAdd: ['add a task: longrun task add "TITLE"', '添加任务：longrun task add "标题"'],
  stepAnswer: ["unblock {0}", "解除 {0} 的阻塞"],
  stepFinalize: ["verify and finalize", "验证并收尾"],

  // Memory
  decision: ["Decision", "决策"],
  contract: ["Contract", "契约"],
  failed: ["Failed approach", "失败的方法"],
  blocker: ["Blocker", "阻碍"],
  why: ["why", "理由"],
  result: ["result", "结果"],
  lesson: ["lesson", "教训"],
  forbid: ["forbids", "禁用"],
  protect: ["protects", "保护"],
  superseded: ["superseded by {0}", "已被 {0} 取代"],
  started: ["Started", "开始"],
  saved: ["Saved", "已保存"],
  accepted: ["Accepted", "已验收"],
  checkpoint: ["checkpoint {0}", "检查点 {0}"],
  commit: ["commit {0}", "提交 {0}"],

  // The preamble
  task: ["Task", "任务"],
  doneSoFar: ["Done", "已完成"],
  latest: ["last: ", "最近："],
  current: ["Current step", "当前步骤"],
  constraints: ["Constraints", "约束"],
  stopped: ["Stopped", "停止于"],
  lastActive: ["Last active", "最近活动"],

  // Documents
  yours: ["Text added by hand", "手写内容"],
  notUtf8: [
    "This file was saved in another encoding than UTF-8. It is kept, as it was, in {0}.",
    "本文件曾以非 UTF-8 编码保存，原文件已原样保留为 {0}。",
  ],
  project: ["Project", "项目"],
  goal: ["Goal", "目标"],
  wholeMission: ["The whole mission is in mission.md.", "完整任务见 mission.md。"],
  deliverables: ["Deliverables", "交付物"],
  theTasks: ["No file is named: the work is the tasks in plan.md.", "未指定文件：交付内容即 plan.md 中的任务。"],
  criteria: ["Success criteria", "成功标准"],
  allTasksDone: ["Every required task is accepted, and its checks pass", "所有必做任务均已验收，且其检查通过"],
  passes: ["{0} passes", "{0} 通过"],
  orientation: ["How to get oriented", "定向协议"],
  orientationSteps: [
    "1. Read where we are and the next step in CHANGELOG.md, or run `longrun context`.\n2. Read decisions.md, and the failed approaches in CHANGELOG.md.\n3. Run `longrun reconcile`, to see that what is called done still is.\n4. Do the next task, test first, and hand it in with `longrun task done ID`.",
    "1. 阅读 CHANGELOG.md 中的当前状态和下一步，或运行 `longrun context`。\n2. 阅读 decisions.md，以及 CHANGELOG.md 中失败的方法。\n3. 运行 `longrun reconcile`，确认已完成的工作仍然成立。\n4. 先写测试再做下一个任务，然后用 `longrun task done ID` 提交验收。",
  ],
  donts: ["What not to do", "不要做的事"],
  dontList: [
    "- Do not retry an approach that is recorded as failed.\n- Do not reopen a recorded decision without superseding it.\n- Do not weaken or delete a test to make a check pass.",
    "- 不要重试已记录为失败的方法。\n- 不要在未正式取代的情况下推翻已记录的决策。\n- 不要为了让检查通过而削弱或删除测试。",
  ],
  changelog: ["Changelog", "进度记录"],
  whereWeAre: ["Where we are", "当前状态"],
  blockers: ["Blockers", "阻碍"],
  failedApproaches: ["Failed approaches", "失败的方法"],
  finishedTasks: ["Finished tasks", "完成的任务"],
  sessionLog: ["Session log", "会话日志"],
  earlier: ["{0} earlier entries are in memory/.", "更早的 {0} 条记录见 memory/。"],
  attempts: ["attempts {0}", "尝试 {0} 次"],
  decisions: ["Decisions", "决策"],
  contracts: ["Contracts", "契约"],
  noLonger: ["No longer in force", "已失效"],
  tasks: ["Tasks", "任务"],
  after: ["after {0}", "依赖 {0}"],
  overview: ["Overview", "任务总览"],
  workPlan: ["Work plan", "执行计划"],
  sourceAppendix: ["Source appendix", "来源附录"],
  finalSummary: ["Final summary", "最终总结"],
  workingNotes: ["Working notes", "工作笔记"],
  sources: ["Sources", "来源"],
  usedIn: ["used in {0}", "用于 {0}"],
  unused: ["cited in no document", "未被任何文档引用"],
  linksOpened: [
    "The final check requests each public link (--check-links).",
    "最终检查会请求每个公开链接（--check-links）。",
  ],
  linksNotOpened: ["Links were not opened; --check-links does that.", "链接未打开核验；可用 --check-links 核验。"],

  // The account of a run that has ended
  outOfDate: ["Out of date: the run has open work again", "已过期：本次运行又有未完成的工作"],
  wasForced: [
    "Completion was forced with --force-complete. The final verification: {0}.",
    "本次运行由 --force-complete 强制完成。最终验证结果：{0}。",
  ],
  nothingToCheck: [
    "No check could be run, so nothing shows that the work is right.",
    "没有可运行的检查，因此无法证明工作正确。",
  ],
  asked: ["What was asked", "任务要求"],
  modelSummary: ["Summary (written by a model, not checked)", "摘要（由模型撰写，未经核验）"],
  whatWasDone: ["What was done", "已完成的工作"],
  whatWasNot: ["What was not done", "未完成的工作"],
  nothingOpen: ["No task is left open.", "没有未完成的任务。"],
  redToGreen: ["{0} went from red to green", "{0} 由未通过变为通过"],
  files: ["Files", "文件"],
  deliverableCheck: ["is there and not empty", "存在且非空"],
  checklistCheck: ["no open box; a reminder, not evidence", "没有未勾选项；仅作提醒，不是证据"],
  sourcesCheck: ["cites its sources", "注明了来源"],
  setAside: ["optional, set aside", "可选，已搁置"],
  lastRefusal: ["Last refusal", "最近一次被拒"],
  score: ["Judge's score: {0}/10", "评审得分：{0}/10"],
  suggestion: ["Judge's remark", "评审意见"],
  secondOpinion: ["Second opinion", "第二意见"],
  finalJudge: ["Final judge", "终审"],
  approved: ["approved", "通过"],
  notApproved: ["not approved", "未通过"],
  finalChecks: ["Checks on the final tree", "最终检查"],
  passed: ["passed", "通过"],
  checkFailed: ["failed", "未通过"],
  notRun: ["not run", "未运行"],
  tolerated: ["fails as it did before the run, and was not repaired", "运行前即已失败，未修复"],
  flaky: ["flaky: two runs on one tree disagreed", "不稳定：同一份代码两次结果不同"],
  withOriginals: ["with the original {0}", "使用原始的 {0}"],
  testEdits: ["Edits to tests and checks", "对测试和检查的改动"],
  allowedEdits: ["changed, as it was allowed to", "经允许改动了"],
  editedTests: ["changed", "改动了"],
  remarks: ["Worth knowing", "注意事项"],
  leftOpen: ["Left open for you:", "留待你处理："],
  pullRequest: ["Pull request", "拉取请求"],
  checkAgain: ["How to check it again", "如何复查"],
  verifyAll: ["Run every check, with the test guard:", "运行全部检查（含测试保护）："],
  verifyByHand: ["Or run the commands yourself:", "或自行运行这些命令："],

  // The retrospective
  retrospective: ["Retrospective", "复盘"],
  drifted: ["Where it drifted", "发生漂移之处"],
  retried: ["What was retried", "重试过的工作"],
  broken: ["Which constraints were broken", "被违反的约束"],
  reopened: ["reopened", "重新打开"],
  refused: ["refused", "被拒"],
  rewound: ["Rewound to {0}", "回退到 {0}"],
  interruptions: ["What held it up", "中断与阻碍"],
} as const;

type Word = keyof typeof WORDS;
export type Say = SayLine & ((word: Word, ...values: (string | number)[]) => string);

export function wordsIn(language: Language): Say {
  const column = language === "zh" ? 1 : 0;
  const say = speaker(language);
  const either = (id: string, ...values: never[]): string =>
    Object.hasOwn(WORDS, id)
      ? WORDS[id as Word][column].replace(/\{(\d)\}/g, (_, index) => values[index]!)
      : (say as (id: string, fields: unknown) => string)(id, values[0]);
  return Object.assign(either, say) as Say;
}

/** The language of the terminal. */
export const english = wordsIn("en");
