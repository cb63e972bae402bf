import type { Language } from "../../core/options.js";
import { type Word, wordsIn } from "../words.js";

/** The report's own words, beside those that all views share. English, then Chinese. */
const WORDS = {
  isItDone: ["Is it done?", "完成了吗？"],
  canITrust: ["Can I trust it?", "可信吗？"],
  whatCost: ["What did it cost?", "花了多少？"],
  needsMe: ["Does it need me?", "需要我吗？"],
  yes: ["Yes", "需要"],
  no: ["No", "不需要"],
  tasksOf: ["{0} of {1} tasks", "{0} / {1} 个任务"],
  provenOf: ["{0} of {1} verified", "{0} / {1} 已验证"],
  inReview: ["checked, and in review", "已通过检查，评审中"],
  noTasks: ["No tasks yet", "尚无任务"],
  notDone: ["{0} not done", "{0} 个未完成"],
  forced: ["Forced", "强制完成"],
  nothingYet: ["Nothing to judge yet", "尚无结果"],
  checksPass: ["final checks: {0} of {1} pass", "最终检查：{0} / {1} 通过"],
  checksPending: ["final checks not run", "最终检查未运行"],
  toReview: ["The work is ready for review.", "成果可供审阅。"],
  goesOn: ["It goes on by itself.", "它会自行继续。"],
  goesOnByHand: ["It is carried on by hand, or in an open session.", "它由人工或已打开的会话推进。"],
  noSessions: ["LongRun has started no agent", "LongRun 未启动智能体"],
  seeBelow: ["See just below.", "见下方。"],
  needsYou: ["It needs you", "需要你处理"],
  yourAnswer: ["YOUR ANSWER", "你的答复"],
  thenResume: ["Then let it go on.", "然后让它继续。"],
  goesOnIn: ["Goes on in {0}", "{0} 后继续"],
  checking: ["checking", "检查中"],
  working: ["working", "工作中"],
  attempt: ["attempt {0}", "第 {0} 次尝试"],
  check: ["Check", "检查"],
  before: ["Before", "之前"],
  afterwards: ["After", "之后"],
  workerSays: ["The agent's own account", "智能体的自述"],
  diff: ["Diff", "差异"],
  diffCut: ["Cut here: {0} more lines. The whole is in: longrun diff", "已截断：另有 {0} 行。完整内容见：longrun diff"],
  diffGone: ["The diff is no longer in this repository.", "此仓库中已没有该差异。"],
  sessionsHeld: ["Sessions", "会话"],
  log: ["log", "日志"],
  worker: ["worker", "执行"],
  planner: ["planner", "规划"],
  judge: ["judge", "评审"],
  "final-judge": ["final judge", "终审"],
  assistant: ["assistant", "助手"],
  refusals: ["What was refused", "被拒绝的工作"],
  timeline: ["Timeline", "时间线"],
  timelineKey: ["✓ accepted, ✗ refused", "✓ 验收，✗ 被拒"],
  pausesShort: ["long pauses are drawn short", "较长的暂停已缩短显示"],
  time: ["Time", "用时"],
  tokenCount: ["Tokens", "Token"],
  creditCount: ["Credits", "点数"],
  cost: ["Cost", "费用"],
  evidence: ["Evidence", "证据"],
  graph: ["Task graph", "任务依赖图"],
  rounds: ["Review rounds", "评审轮次"],
  repeat: [
    "Anyone with the code and the run's receipt.json can repeat the checks:",
    "任何人凭代码和 receipt.json 都能复查：",
  ],
  asOf: ["As of {0}", "截至 {0}"],
  runs: ["Runs", "运行"],
  live: ["live", "实时"],
  offline: ["Not connected: is longrun ui still running?", "连接已断开：longrun ui 还在运行吗？"],
  cutToFit: ["Cut to fit. `longrun report` has the whole.", "篇幅所限，已截断。完整内容见 `longrun report`。"],
} as const;

export type Say = (word: Word | keyof typeof WORDS, ...values: (string | number)[]) => string;

export function reportWords(language: Language): Say {
  const shared = wordsIn(language);
  return (word, ...values) => {
    if (!(word in WORDS)) return shared(word as Word, ...values);
    const text = WORDS[word as keyof typeof WORDS][language === "zh" ? 1 : 0];
    return text.replace(/\{(\d)\}/g, (_, index) => String(values[index]));
  };
}
