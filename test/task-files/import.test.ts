import { join } from "node:path";
import { expect, test } from "vitest";
import { importProject } from "../../src/task-files/import/index.js";
import { folderWith, task } from "./files.js";

test("a mission-control folder gives its current run", () => {
  const run = ".copilot-mission-control/runs/20260301-ferries";
  const dir = folderWith({
    ".copilot-mission-control/state/latest-run-id": "20260301-ferries\n",
    ".copilot-mission-control/runs/20260302-other/status.json": '{"state": "complete"}',
    [`${run}/mission.md`]: "Compare the ferry operators\n",
    [`${run}/status.json`]: JSON.stringify({
      state: "blocked",
      profile: "research",
      deliverables: ["reports/ferries.md"],
      completedWorkstreams: ["fares"],
      activeWorkstreams: [{ name: "timetables" }],
      lastError: { message: "The timetable needs a login" },
    }),
    [`${run}/plan.md`]:
      "<!-- LONGRUN:STATUS:START -->\n- [x] Explore\n<!-- LONGRUN:STATUS:END -->\n- [ ] fares\n- [ ] summary",
    [`${run}/sources.jsonl`]:
      '{"url": "https://example.test/a", "title": "Fares"}\r\n{"url": "https://example.test/a"}\n',
  });
  for (const from of [".", ".copilot-mission-control", run]) {
    expect(importProject(join(dir, from))).toEqual({
      goal: "Compare the ferry operators",
      profile: "research",
      tasks: [task("t1", "fares", { done: true }), task("t2", "timetables"), task("t3", "summary")],
      deliverables: ["reports/ferries.md"],
      notes: [{ kind: "blocker", text: "The timetable needs a login" }],
      sources: [{ url: "https://example.test/a", title: "Fares" }],
    });
  }
});

test("a .copilot-task folder gives its steps and notes", () => {
  const dir = folderWith({
    ".copilot-task/state.json":
      '{"taskId": "split-billing", "completed": ["拆出账单"], "pending": ["迁移退款"], "blockers": ["税率未定"]}',
    ".copilot-task/decisions.md":
      "# 决策与契约\n- 金额用整数：避免舍入\n- Keep `a: b` pairs\n## 接口契约\n- refund(id: string): Receipt",
    ".copilot-task/progress.md": "# 进度\n## 3月1日\n拆出了账单。\n- 还差退款",
  });
  for (const from of [".", ".copilot-task"]) {
    expect(importProject(join(dir, from))).toEqual({
      goal: "split-billing",
      name: "split-billing",
      tasks: [task("t1", "拆出账单", { done: true }), task("t2", "迁移退款")],
      deliverables: [],
      notes: [
        { kind: "decision", text: "金额用整数", why: "避免舍入" },
        { kind: "decision", text: "Keep `a: b` pairs" },
        { kind: "contract", text: "refund(id: string): Receipt" },
        { kind: "blocker", text: "税率未定" },
        { kind: "progress", text: "3月1日: 拆出了账单。; 还差退款" },
      ],
      sources: [],
    });
  }
});

test("a state.json of issues gives a task for each", () => {
  const issues = [
    { id: "B-1", status: "fixed", file: "a.go" },
    { id: "B-2", status: "in-progress", note: "leak" },
  ];
  const { tasks } = importProject(folderWith({ ".copilot-task/state.json": JSON.stringify({ issues }) }));
  expect(tasks).toEqual([task("B-1", "Fix B-1 in a.go", { done: true }), task("B-2", "Fix B-2: leak")]);
});

test.each([
  [
    "项目概述",
    "交付物",
    "成功标准",
    "当前状态: 已完成一半",
    "下一步行动",
    "失败的方法",
    "尝试",
    "结果",
    "教训",
    "完成的任务",
    "会话日志",
  ],
  [
    "Overview",
    "Deliverables",
    "Success criteria",
    "Current status: half done",
    "Next steps",
    "Failed approaches",
    "Tried",
    "Result",
    "Lesson",
    "Completed tasks",
    "Session log",
  ],
])(
  "PROJECT.md and CHANGELOG.md with headings like %s",
  (overview, deliverables, criteria, status, next, failed, tried, result, lesson, completed, log) => {
    const dir = folderWith({
      "PROJECT.md": `# PROJECT.md - 菜谱\n## ${overview}\nKeep recipes\n## ${deliverables}\n- [ ] \`docs/api.md\`\n- [ ] A search page\n## ${criteria}\n- Fast`,
      "CHANGELOG.md": [
        `# CHANGELOG.md\n## ${status}\n**${next}**: \n1. Add tags\n2. Add photos\n\n**Loop**:\n- 4/20`,
        `## ${failed}\n> Read first\n### LIKE queries\n**${tried}**: LIKE on titles\n**${result}**: slow\n**${lesson}:** index it`,
        `## ${completed}\n### 2026-03-01: Recipe model\n- 6 tests`,
        `## ${log}\n### Session 2\n**${next}**: tags`,
      ].join("\n\n"),
    });
    expect(importProject(dir)).toEqual({
      goal: `Keep recipes\n\n## ${criteria}\n- Fast`,
      name: "菜谱",
      tasks: [
        task("t1", "Recipe model", { done: true, criteria: ["6 tests"] }),
        task("t2", "Add tags"),
        task("t3", "Add photos"),
        task("t4", "A search page"),
      ],
      deliverables: ["docs/api.md"],
      notes: [
        { kind: "failed", text: "LIKE on titles", result: "slow", lesson: "index it" },
        { kind: "progress", text: `Session 2: ${next}: tags` },
      ],
      sources: [],
    });
  },
);

test.each([
  [{ "README.md": "" }, /nothing to import/],
  [{ runs: "" }, /holds no run/],
  [{ ".copilot-task/state.json": '{\n"pending": 3}' }, /state\.json:2: "pending" is not valid/],
  [{ "status.json": '{"state": "running"}', "sources.jsonl": "\n{" }, /sources\.jsonl:2: /],
])("%j is refused", (files, message) => expect(() => importProject(folderWith(files))).toThrow(message));
