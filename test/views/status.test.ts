import stringWidth from "string-width";
import { expect, test } from "vitest";
import type { RunEvent } from "../../src/core/events.js";
import { taskSpec } from "../../src/core/new-run.js";
import { words } from "../../src/core/words/index.js";
import { eventLine, logLine } from "../../src/views/event-line.js";
import { listLines, runSummary } from "../../src/views/list.js";
import { statusLines } from "../../src/views/status.js";
import { taskLines } from "../../src/views/task-list.js";
import * as the from "./runs.js";

const { accepted, check, planned, started, stateAfter, UNRULY } = the;
const statusAfter = (events: RunEvent[], terms?: the.Terms) => ({
  ...stateAfter(events, terms),
  supervisorAlive: true,
});
const linesAfter = (events: RunEvent[], terms?: the.Terms) =>
  statusLines(statusAfter(events, terms), the.START + 90_000);
const UNSAFE = /\p{Cc}|\u202e/u;

test("a live run shows what is active and what is spent", () => {
  const events = [...planned("Parse", "Write"), accepted("t1"), started("t2")];
  expect(linesAfter(events, { options: { maxCost: 5 } })).toMatchInlineSnapshot(`
    [
      "Running (working): 1/2 tasks done · 20260301-090000-export",
      "Evidence:  1 verified",
      "Active:    t2: Write (attempt 1, 1 min 30 s)",
      "Spent:     1 session in 1 min 30 s; no cost reported so far (limit $5.00)",
      "Next:      watch with \`longrun status --watch\`, or stop with \`longrun stop\`",
    ]
  `);
});

test("a blocked run shows the question, and how to answer it", () => {
  expect(linesAfter([...planned("Parse"), ...the.blocked("t1", "Commas or tabs?")])).toMatchInlineSnapshot(`
    [
      "Blocked: 0/1 tasks done · 20260301-090000-export",
      "Reason:    A task needs a decision.",
      "Blocked:   t1: Commas or tabs?",
      "Next:      longrun steer --task t1 "YOUR ANSWER", then longrun resume",
    ]
  `);
});

test("in Chinese it is Chinese throughout, names its run, and shows a note beside the question", () => {
  const status = statusAfter([
    ...planned("解析"),
    the.noted("decision", "分隔符用制表符"),
    started("t1"),
    ...the.blocked("t1", "用什么分隔符？"),
  ]);
  expect(statusLines(status, the.START, { language: "zh", run: "R" })).toMatchInlineSnapshot(`
    [
      "受阻：0/1 个任务完成 · 20260301-090000-export",
      "原因：　A task needs a decision.",
      "受阻：　t1：用什么分隔符？",
      "相关：　记录 n1 也许能帮你回答：分隔符用制表符",
      "花费：　1 次会话，用时 0 毫秒；该智能体不报告费用",
      "下一步：longrun steer --task t1 你的回答 --run R，然后输入 longrun resume --run R",
    ]
  `);
});

test("the next step is the reason's own command, and a reason that is only text is shown as it is", () => {
  const linesFor = (said, options = {}) => {
    const status = statusAfter([...planned("Parse"), { type: "run.paused", reason: { code: "budget", ...said } }], {
      options,
    });
    return statusLines(status, the.START, { language: "zh", run: "R" }).join("\n");
  };
  expect(linesFor(words("agents.raise-budget", { flag: "--max-cost" }))).toMatch(
    /下一步：longrun resume --max-cost MORE --run R$/,
  );
  expect(linesFor({ message: "Spent." }, { maxSessions: 0 })).toMatch(/longrun resume --max-sessions MORE --run R$/);
  expect(linesFor({ message: "Out of money." })).toMatch(/Out of money\.\n下一步：longrun resume --run R$/);
});

test("the first line names work that needs reading, and why no test was reached", () => {
  const unread = [...planned("Parse"), accepted("t1", { evidence: "unverified" })];
  expect(linesAfter([...unread, ...the.finished([check("npm test", true)])])[0]).toMatch(
    /^Complete: 1\/1 tasks done; t1 is unverified and needs reading/,
  );
  const status = statusAfter([...planned("Parse"), accepted("t1"), ...the.finished([])]);
  const output = "> jest\nsh: 1: jest: not found\nexit 127";
  status.verification.checks = [check("npm test", false, { output, tolerated: true })];
  expect(statusLines(status, the.START)[0]).toContain(
    "`npm test` fails before it reaches a test (sh: 1: jest: not found)",
  );
});

test("a change of plan is logged as a difference", () => {
  const why = words("plan.why.edited");
  const events: RunEvent[] = [...planned("Parse"), { type: "plan.revised", why, tasks: [taskSpec("t2", "Write")] }];
  expect(logLine(the.journalOf(events).at(-1)!, stateAfter(events))).toMatch(
    /You edited the plan:\n {2}\+ t2\n {2}- t1$/,
  );
});

test("an unverified run says so first, and a dead supervisor is never shown at work", () => {
  expect(linesAfter([...planned("Parse"), accepted("t1"), ...the.finished([])])[0]).toMatch(
    /^Complete, but unverified/,
  );
  const reason = { code: "supervisor-died", message: "It died." };
  const lines = statusLines(
    { ...statusAfter([...planned("Parse"), started("t1")]), state: "paused", reason },
    the.START,
  );
  expect(lines[0]).toMatch(/^Paused, its supervisor died/);
  expect(lines.join("\n")).not.toMatch(/running|active/i);
});

test("status stays within ten safe lines, whatever the run holds", () => {
  const remarks = (["flaky", "set-aside", "assistant"] as const).map((kind) => ({ kind, message: kind + UNRULY }));
  const lines = linesAfter([
    ...planned(...Array.from({ length: 500 }, () => UNRULY)),
    accepted("t1"),
    ...["t2", "t3", "t4"].map((task) => started(task)),
    ...["t5", "t6"].map((task) => ({ type: "task.blocked", task, question: UNRULY }) as const),
    ...remarks.map((remark) => ({ type: "remark.made", remark }) as const),
    { type: "run.verified", tree: "t", checks: [check(UNRULY, false)], act: false },
    { type: "run.waiting", until: the.at(600), why: UNRULY },
  ]);
  expect(lines).toHaveLength(9);
  expect(lines.join("")).not.toMatch(UNSAFE);
});

test("quiet lines are the news alone, and a log has the routine too", () => {
  const events = [...planned("Parse"), started("t1"), the.refused("t1", "`test t1` fails"), accepted("t1")];
  const [state, journal] = [stateAfter(events), the.journalOf(events)];
  expect(journal.flatMap((entry) => eventLine(entry, state, { quiet: true }) ?? [])).toEqual([
    "Planned 1 task: t1",
    "✗ t1 refused: `test t1` fails",
    "✓ t1: Parse (verified)",
  ]);
  expect(logLine(journal[3]!, state)).toBe("03-01 09:00:00 The worker (codex) started on t1: Parse");
  expect(eventLine(the.journalOf([the.refused("t1", UNRULY)])[0]!, state)).not.toMatch(UNSAFE);
});

test("the list of runs aligns Chinese, and names workspaces only when there are several", () => {
  const titles = Array.from({ length: 12 }, (_, index) => `步骤${index + 1}`);
  const status = statusAfter([...planned(...titles), ...[1, 2, 3, 4, 5].map((number) => accepted(`t${number}`))]);
  const blog = runSummary({ ...status, name: "博客系统" }, "/blog");
  expect(blog).toMatchObject({
    progress: { done: 5, total: 12, percent: 42 },
    nextStep: "t6: 步骤6",
    workspace: "/blog",
  });
  expect(listLines([blog, runSummary(status, "/blog")])).toEqual([
    "NAME      STATE    PROGRESS   NEXT STEP",
    "博客系统  running  5/12, 42%  t6: 步骤6",
    "export    running  5/12, 42%  t6: 步骤6",
  ]);
  expect(listLines([blog, runSummary(status, "/shop")]).filter((line) => line.startsWith("/"))).toEqual([
    "/blog",
    "/shop",
  ]);
  const long = listLines([runSummary({ ...status, name: `${UNRULY}${"长".repeat(99)}` }, "/blog")])[1]!;
  expect(long).not.toMatch(UNSAFE);
  expect(stringWidth(long)).toBeLessThan(80);
});

test("the list of tasks shows evidence, dependencies and why a task is optional", () => {
  const tasks = [
    taskSpec("文档", "Document\nit", { dependsOn: ["t1"], optional: true, optionalBecause: "under Later" }),
  ];
  const state = stateAfter([...planned("Parse"), accepted("t1"), { type: "tasks.added", origin: "file", tasks }]);
  expect(taskLines(state.tasks)).toEqual([
    "done     t1    Parse (verified)",
    "    check: test t1",
    "pending  文档  Document it (after t1; optional: under Later)",
  ]);
});
