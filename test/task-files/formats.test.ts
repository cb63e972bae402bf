import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { speaker } from "../../src/core/words/index.js";
import { tasksAddedSince } from "../../src/task-files/added.js";
import { markTask, withoutTicks } from "../../src/task-files/mark.js";
import { missionWithPlan, readPlan } from "../../src/task-files/read.js";
import { fileWith, fixture, task } from "./files.js";

const plan = (text, name = "a.md") => readPlan(fileWith(name, text));
const titles = (text) => plan(text).tasks.map(({ title }) => title);
const order = (text, name?) =>
  plan(text, name)
    .tasks.map(({ id, dependsOn }) => `${id}:${dependsOn}`)
    .join(" ");
const open = (id, title, rest = {}) => ({ id, title, done: false, optional: false, ...rest });

const PLANS = {
  "written-plan.md": {
    tasks: [
      open("1", "Count the days overdue", {
        checks: ["npm test -- overdue"],
        details: expect.stringMatching(/^Files: [^]*Nor is this[^]*overdue`$/),
        headings: ["Late fees: implementation plan"],
      }),
      open("2", "Charge the fee", { dependsOn: ["1"] }),
      open("3", "Tell the borrower", { details: "One line on the receipt." }),
      { title: "Paying online", optional: true },
    ],
    criteria: ["A book that is back on time costs nothing"],
    background: "# Late fees: implementation plan\n\nMoney is kept in whole cents.",
    notTaken: [{ lineNumber: 32, line: { fields: { why: { line: { id: "task-file.why.run-criterion" } } } } }],
  },
  "odd-marks.md": {
    tasks: [
      { title: "Add the table", done: true },
      open("t2", "Add the form"),
      open("t3", "Write tests", { headings: ["Story A: seeds"] }),
      open("t4", "Write tests", { headings: ["Story B: bulbs"] }),
      open("t5", "[frontend] Show the planting month"),
    ],
    notTaken: [{ lineNumber: 11, text: "Ask the nursery for photos" }],
  },
  "phases.md": {
    tasks: [
      { id: "T001", dependsOn: [] },
      { id: "T002", dependsOn: ["T001"] },
      { id: "T003", dependsOn: ["T001"] },
      { id: "T004", dependsOn: ["T002", "T003"], details: "**Checkpoint**: a reading survives a restart." },
    ],
    notTaken: [],
    background: "",
  },
  "backlog.md": {
    tasks: [
      open("task-7", "Remind members of their shift", {
        criteria: ["A reminder goes out a day ahead", "A cancelled shift gets none"],
        details: expect.stringContaining("Members forget their shifts."),
      }),
    ],
  },
  "task-master.json": {
    tasks: [
      { id: "1", done: true },
      open("2", "Chart a firing", {
        dependsOn: ["1"],
        details:
          "One point a minute.\n\n**testStrategy:** Three points give two segments.\n\n**subtasks:**\n- id: 1\n  title: Label the axes",
      }),
      { id: "3", optional: true },
    ],
    notTaken: [{ text: "glazes" }],
  },
  "features.json": {
    tasks: [
      open("t1", "A tool can be reserved", { details: "**steps:**\n- Open a tool\n- Press Reserve" }),
      { done: true },
    ],
    notTaken: [],
  },
  "beads.jsonl": {
    tasks: [
      { id: "bus-c", done: true },
      open("bus-a", "Warn of delays", { dependsOn: ["bus-b"], details: "**issue_type:** task" }),
      open("bus-b", "Read the positions", { dependsOn: [], headings: ["Live data"] }),
    ],
    notTaken: [{ lineNumber: 4, text: "Live data" }],
  },
};

describe.each(Object.entries(PLANS))("%s", (name, expected) => {
  const text = fixture(name);
  const outline = ({ tasks }) =>
    tasks.map((each) => [each.id, each.title, each.done, each.optional, each.dependsOn].join().toLowerCase());

  test("is read", () => expect(plan(text, name)).toMatchObject(expected));

  test("reads the same with a BOM and CRLF, and without an extension", () => {
    expect(plan(`\uFEFF${text.replaceAll("\n", " \r\n")}`, name)).toEqual(plan(text, name));
    expect(plan(text, "PLAN")).toEqual(plan(text, name));
  });

  test.each([
    ["tabs", text.replace(/^( {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2))],
    ["lower case", text.toLowerCase()],
    ["upper case", text.toUpperCase().replace(/TRUE|FALSE/g, (word) => word.toLowerCase())],
  ])("reads the same with %s", (_, variant) => expect(outline(plan(variant, name))).toEqual(outline(plan(text, name))));

  test("each task is marked alone, and the mark is taken back", () => {
    const path = fileWith(name, text);
    const tasks = readPlan(path).tasks;
    const states = tasks.map(({ done }) => done);
    for (const done of [true, false]) {
      for (const [index, each] of tasks.entries()) {
        if (each.optional) continue;
        expect(markTask(path, each, done)).toBe(true);
        states[index] = done;
        expect(readPlan(path).tasks.map((now) => now.done)).toEqual(states);
        expect(withoutTicks(path, readFileSync(path, "utf8"))).toBe(withoutTicks(path, text));
      }
    }
  });
});

test.each([
  ["a.md", "## Task 1: a\r\nb\r\n", "## Task 1: a ✅\r\nb\r\n"],
  ["a.md", "## [ ] Task 1: a\nb", "## [x] Task 1: a\nb"],
  ["a.md", "- [ ] Task 1: a\n## Task 1: a\n- [ ] b\n- [ ]* c", "- [x] Task 1: a\n## Task 1: a\n- [x] b\n- [ ]* c"],
  ["a.md", "---\nid: a\ntitle: a\nstatus: To Do\n---\nb", "---\nid: a\ntitle: a\nstatus: Done\n---\nb"],
  [
    "a.jsonl",
    '{"title":"a","issue_type":"bug","status":"open"}\r\n',
    '{"title":"a","issue_type":"bug","status":"closed"}\r\n',
  ],
  ["a.json", '{"features":[{"name":"a","status":"failing"}]}', '{"features":[{"name":"a","status":"passing"}]}'],
])("marking %s %j changes no other byte, and can be undone", (name, before, after) => {
  const path = fileWith(name, before);
  const [first] = readPlan(path).tasks;
  markTask(path, first, true);
  expect(readFileSync(path, "utf8")).toBe(after);
  markTask(path, first, false);
  expect(readFileSync(path, "utf8")).toBe(before);
});

test.each([
  ["a title that says Tasks", "# Tasks: shop\n- [ ] a\n- [ ] b", ["a", "b"]],
  ["numbered groups", "## 1. Setup\n- [ ] 1.1 a\n- [ ] 1.2 b", ["a", "b"]],
  ["numbered groups under Tasks", "## Tasks\n### 1. Back end\n- [ ] a\n- [ ] b", ["a", "b"]],
  ["numbered tasks with files", "## Tasks\n### 1. a\n**Files:** x\n- [ ] s\n### 2. b\n- [ ] s", ["a", "b"]],
  ["steps as headings", "## Step 1: a\ntext\n## Step 2: b", ["a", "b"]],
  ["steps as boxes", "# Plan\n- [ ] Step 1: a\n- [ ] Step 2: b", ["Step 1: a", "Step 2: b"]],
  ["steps inside a task", "## Task 1: a\n### Step 1: b\n- [ ] c", ["a"]],
  ["a task in parts", "## Task 1: a\n### Task 1a: b\n### Task 1b: c", ["b", "c"]],
  ["stories", "### US-001: a\n- [ ] b\n### **US-002: c**", ["a", "c"]],
  ["Chinese", "## 任务一：甲\n- [ ] 乙\n## 任务 2：丙", ["甲", "丙"]],
  ["nothing but criteria", "## Acceptance criteria\n- [ ] a\n- [ ] b", ["a", "b"]],
  ["front matter over a checklist", "---\nid: p\ntitle: p\nstatus: draft\n---\n- [ ] a\n- [ ] b", ["a", "b"]],
  [
    "a block inside a block of Markdown",
    "## Task 1: a\n```md\n```sh\nx\n```\n## Task 7: no\n```\n## Task 2: b",
    ["a", "b"],
  ],
  ["a very long title", `## Task 1: ${"a".repeat(3000)}`, ["a".repeat(3000)]],
])("the tasks of a plan with %s", (_, text, expected) => expect(titles(text)).toEqual(expected));

test.each([
  ["phases", "## Phase 1\n- [ ] a\n- [ ] b\n## Phase 2\n- [ ] c\n- [ ] d", "t1: t2: t3:t1,t2 t4:t1,t2"],
  ["other headings", "## Back end\n- [ ] a\n## Front end\n- [ ] b", "t1: t2:"],
  ["a done task between open ones", "- [ ] a\n- [x] b\n- [ ] [P] c", "t1: t2:t1 t3:t1,t2"],
  ["an optional task between them", "- [ ] a\n- [ ]* b\n- [ ] [P] c", "t1: t2: t3:t1"],
  [
    "waiting for a later task",
    "- [ ] T001 a (depends on t003)\n- [ ] T002 b\n- [ ] T003 [P] c",
    "T001:T003 T002: T003:T002",
  ],
  ["a number that is no task", "## Task 3: a\n## Task 4: b depends on 3 libraries", "3: 4:"],
])("the order with %s", (_, text, expected) => expect(order(text)).toBe(expected));

test.each(['// exported\n{"title": "a"}\n{"title": "b"}', '[\n{"title": "a"},\n{"title": "b"}\n]'])(
  "a .jsonl file may hold %j",
  (text) => expect(order(text, "a.jsonl")).toBe("t1: t2:"),
);

test("ralphy's parallel groups order the work", () => {
  const groups = [1, 1, 2].map((group) => `- {title: a, parallel_group: ${group}}`).join("\n");
  expect(order(groups, "a.yaml")).toBe("t1: t2: t3:t1,t2");
});

test.each([
  ["- [ ] a\n```\n- [ ] b", 3, "code block"],
  ["## Task 1: a\n<!--\n## Task 2: b", 3, "comment"],
  ["## Phase 1\n- [ ] a\n## Phase 2\nShip it.", 3, "no task under it"],
  ["- [ ] a\n## To do\n- b", 3, "not a list item with a box"],
  ["- [ ] a\n\n| [ ] | b |", 3, "not a list item with a box"],
  ["- [ ] a (depends on T009)", 1, "depends on T009"],
  ["## Task 1: a\nCheck: `a.txt` is there", 2, "does not run it"],
])("what is not taken from %j is named", (text, lineNumber, why) => {
  const { notTaken, tasks } = plan(text);
  expect(notTaken).toMatchObject([{ lineNumber, message: expect.stringContaining(why) }]);
  expect(speaker("zh").text(notTaken[0])).toContain(`第 ${lineNumber} 行`);
  expect(tasks.flatMap(({ checks }) => checks)).toEqual([]);
});

test("the criteria of one phase go to its last task, and those of the plan into the mission", () => {
  const found = plan(
    "Be brief.\n## Phase 1\n- [ ] a\n### Exit criteria\n- c\n## Phase 2\n- [ ] b\n## Definition of done\n- [ ] d",
  );
  expect(found.tasks.map(({ criteria }) => criteria)).toEqual([["c"], []]);
  expect(missionWithPlan("Go.", found)).toMatch(/^Go\.\n\n.*criteria:\n\n- d\n\n.*\n\nBe brief\.$/);
  expect(missionWithPlan("Go.", plan("# Plan\n- [ ] a"))).toBe("Go.");
});

test.each([
  ["a.jsonl", '{"title": "a"}\n\n{"title": "b"\n{"title": "c"}', /a\.jsonl:3: .*missing }/],
  ["a.json", '{"master": {"tasks": [\n{"title": "a"},\n{"id": 2}]}}', /a\.json:3: .*"title" is missing/],
  ["a.md", "---\nid: a\ntitle: b: c\nstatus: To Do\n---\n", /a\.md:3: .*not valid YAML/],
  ["a.md", "\n## Task 1: a\nDepends on: Task 2\n## Task 2: b\nDepends on: Task 1", /a\.md:2: .*1 -> 2 -> 1/],
])("a broken %s names its line (%#)", (name, text, message) => expect(() => plan(text, name)).toThrow(message));

describe("tasks that were added to the file", () => {
  const since = (before, after) => tasksAddedSince(plan(before).tasks, plan(after).tasks);

  test("get a free id, and depend on the ids that the run knows", () => {
    const after = "- [ ] new\n  - depends on: t3\n- [x] a\n- [ ] b\n- [ ] last\n  - depends on: t1";
    expect(since("- [ ] a\n- [ ] b", after)).toEqual([
      task("t1-2", "new", { dependsOn: ["t2"] }),
      task("t4", "last", { dependsOn: ["t1-2"] }),
    ]);
  });

  test.each([
    ["- [ ] a\n- [ ] b", "- [x] b\n- [ ] a", []],
    ["- [ ] a", "- [ ] a\n- [ ] a", ["t2"]],
    ["- [ ] a {#api}", "- [ ] b {#api}", []],
    ["- [ ] Add the export", "- [x] Add the export (see notes)", []],
    ["- [ ] Add the CSV export", "- [ ] Add the PDF export", ["t1-2"]],
  ])("from %j to %j", (before, after, ids) => expect(since(before, after).map(({ id }) => id)).toEqual(ids));
});
