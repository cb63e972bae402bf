import { describe, expect, test } from "vitest";
import * as z from "zod";
import { readChecklist } from "../../src/task-files/checklist.js";
import { readDataFile } from "../../src/task-files/data-file.js";
import { NativeTaskFile, readTaskFile, tasksFromValue } from "../../src/task-files/read.js";
import { FIXTURES, fileWith, fixture, folderWith, task } from "./files.js";

const read = (name, text) => readTaskFile(fileWith(name, text));
const optional = (optionalBecause) => ({ optional: true, optionalBecause });

test.each(
  Object.entries({
    "kiro.md": [
      task("1", "Set up the workshop schema", { criteria: ["Tables for bikes and repairs"], done: true }),
      task("2.1", "Open a repair ticket", { done: true }),
      task("2.2", "Estimate the cost", { criteria: ["Parts and labour are listed apart"] }),
      task("2.3", "Fuzz the estimate", optional("its box is marked with *")),
      task("3.1", "Text the owner"),
      task("3.1-2", "Close the ticket"),
    ],
    "spec-kit.md": [
      task("T001", "Scaffold the package", { done: true }),
      task("T002", "[P] Parse the station list", { dependsOn: ["T001"] }),
      task("T003", "Predict the next high tide", {
        criteria: ["Within five minutes of the almanac"],
        checks: ["npm test -- tide"],
        dependsOn: ["T002"],
        mayEdit: ["test/tide.*"],
      }),
    ],
    "fix-plan.md": [
      task("t1", 'Totals ignore `$TAX` and "refunds; partial"'),
      task("t2", "The logo is upside down", { done: true }),
      task("t3", "Invoices of more than one page lose their footer"),
      task("t4", "Print on both sides", optional('it is under the heading "Icebox"')),
    ],
    "chinese.md": [
      task("t1", "建立数据库", { done: true }),
      task("t2", "导入通讯录", { criteria: ["重复的号码只保留一个"] }),
      task("t3", "深色主题", optional('it is under the heading "暂缓"')),
    ],
    "prd.json": [
      task("US-001", "Show the plots", { done: true }),
      task("US-003", "Hand over a plot", { criteria: ["The next in line gets it"] }),
      task("US-002", "Join the waiting list", { criteria: ["Once a person"] }),
    ],
    "ralphy.yaml": [
      task("t1", "rotate the access logs before the disk fills up", { done: true }),
      task("t2", "alert: queue too long", { dependsOn: ["t1"] }),
      task("t3", "drop the old index", { dependsOn: ["t2"] }),
    ],
    "native.json": [
      task("model", "Add the seed model", { done: true }),
      task("api", "List the seeds", {
        criteria: ["Sorted by name"],
        dependsOn: ["model"],
        checks: ["npm test -- seeds"],
      }),
    ],
  }),
)("reads %s", (name, tasks) => expect(read(name, fixture(name))).toMatchObject(tasks));

describe.each(FIXTURES)("%s reads the same", (name) => {
  const text = fixture(name).replace(/^\uFEFF/, "");
  test.each(
    Object.entries({
      "with a BOM and CRLF": `\uFEFF${text.replace(/\r?\n/g, "\r\n")}`,
      "with spaces at line ends": text.replace(/\r?\n/g, "  \n"),
      "with blank lines around it": `\n\n${text}\n\n`,
      "with tabs for indentation": text.replace(/^( {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2)),
      "without its last line break": text.trimEnd(),
    }),
  )("%s", (_, variant) => expect(read(name, variant)).toEqual(read(name, text)));
  test("without an extension", () => expect(read("TODO", text)).toEqual(read(name, text)));
});

describe("Markdown", () => {
  test.each([
    ["boxes typed loosely", "-[ ] a\n- [] b\n- [ x] c\n[ ] d\n- [\u3000] e", ["a", "b", "c", "d", "e"]],
    ["links and blanks", "- [x](http://example.test)\n- [ ]\n- [ ] a", ["a"]],
    ["comments", "<!--\n- [ ] no\n-->\n- [ ] a\n<!-- - [ ] no -->", ["a"]],
    ["indented code", "Like this:\n\n    - [ ] no\n\n- [ ] a", ["a"]],
    ["a longer fence", "````\n```\n- [ ] no\n```\n````\n- [ ] a", ["a"]],
    ["an indented list", "# Plan\n\n\t- [ ] a\n\t- [ ] b", ["a", "b"]],
    [
      "words that look like ids",
      "- [ ] UTF-8 names\n- [ ] 404 page\n- [ ] 1.5 times",
      ["UTF-8 names", "404 page", "1.5 times"],
    ],
    ["boxes below a plain sub-item", "- [ ] group\n  - steps\n    - [ ] a", ["a"]],
  ])("%s", (_, text, titles) => expect(read("a.md", text).map(({ title }) => title)).toEqual(titles));

  test("ids are the file's own, and never collide", () => {
    const tasks = read("a.md", "- [ ] a {#t2}\n- [ ] b\n- [ ] **US-7**: c\n- [ ] US-7: d\n- [ ] e {#US-7-2}");
    expect(tasks.map(({ id }) => id)).toEqual(["t2", "t2-2", "US-7", "US-7-3", "US-7-2"]);
  });

  test.each([
    ["Backlog (one day)", true],
    ["🧊 Future work", true],
    ["Phase 4 (optional)", true],
    ["3. Follow-ups", true],
    ["后续优化", true],
    ["Phase 2: optional parameters", false],
    ["Future-proof the API", false],
    ["Sprint backlog", false],
    ["可选参数解析", false],
  ])("under the heading %s, optional is %s", (heading, expected) => {
    const tasks = read("a.md", `## ${heading}\n### Part\n- [ ] a\n## Now\n- [ ] b`);
    expect(tasks.map((each) => each.optional)).toEqual([expected, false]);
  });

  test.each([
    ["  - **Check:** `a`", ["a"]],
    ["  - checks: `a`, `b`", ["a", "b"]],
    ["  - check: `a` prints `ok`", ["a"]],
    ["  check：`` echo `a` ``", ["echo `a`"]],
    ["  - checks:\n    - `a`\n    - `b`", ["a", "b"]],
    ["  - check:\n    ```sh\n    a\n      b\n    ```", ["a\n  b"]],
  ])("finds the checks in %j", (lines, checks) => expect(read("a.md", `- [ ] t\n${lines}`)[0].checks).toEqual(checks));

  test("a group's check goes to its last task, and depending on a group means all its tasks", () => {
    const text =
      "- [ ] 1. g\n  - check: `c`\n  - [ ] 1.1 a\n  - [ ] 1.2 b\n- [ ] 2. z\n  - depends on: 1\n  - image: ![](z.png)";
    expect(read("a.md", text)).toEqual([
      task("1.1", "a", { headings: ["1. g"] }),
      task("1.2", "b", { checks: ["c"], headings: ["1. g"] }),
      task("2", "z", { dependsOn: ["1.1", "1.2"], images: ["z.png"] }),
    ]);
  });
});

describe("JSON and YAML", () => {
  test.each([
    ["a.json", '["a", {"title": "b"},] // two', [task("t1", "a"), task("t2", "b")]],
    ["a.json", '[{"id": 1.10, "title": "a"}]', [task("1.10", "a")]],
    ["a.yaml", "- {id: 1.10, title: a, check: true, done: Yes}", [task("1.10", "a", { checks: ["true"], done: true })]],
    [
      "a.yaml",
      "- a\n- title: b\n  depends_on: t1\n  checks:",
      [task("t1", "a"), task("t2", "b", { dependsOn: ["t1"] })],
    ],
    ["a.yaml", "base: &b {checks: [c]}\ntasks:\n  - <<: *b\n    title: a", [task("t1", "a", { checks: ["c"] })]],
    ["a.json", '[{"id": "--my ../task", "title": "a"}]', [task("my---task", "a")]],
    [
      "a.json",
      '{"issues": [{"id": "B-1", "status": "fixed", "file": "a.go", "note": "nil map"}, {"id": "B-2", "status": "open"}]}',
      [task("B-1", "Fix B-1 in a.go: nil map", { done: true }), task("B-2", "Fix B-2")],
    ],
    ["a.json", '[{"id": 7, "file": "a.go", "note": ""}]', [task("7", "Fix 7 in a.go")]],
  ])("%s %j", (name, text, tasks) => expect(read(name, text)).toEqual(tasks));

  test("a planner's value is read like a file, and refused with a reason", () => {
    const tasks = [
      { id: 1, title: "a" },
      { title: "b", dependsOn: 1 },
    ];
    expect(tasksFromValue({ tasks })).toEqual([task("1", "a"), task("t2", "b", { dependsOn: ["1"] })]);
    expect(() => tasksFromValue([{ id: "a" }])).toThrow('The plan: Task 1: "title" is missing. Add it.');
  });

  test("the JSON Schema requires only a title", () => {
    expect(z.toJSONSchema(NativeTaskFile, { io: "input" }).properties.tasks.items.required).toEqual(["title"]);
  });
});

describe("a bad file is refused by line", () => {
  test.each(
    [
      ["a.md", "# Nothing here", /a\.md:1: There are no tasks/],
      ["a.md", "- [ ] a\n  - check: npm test", /a\.md:2: .*backticks/],
      ["a.md", "- [ ] a\n- [ ] b\n  - depends on: t9", /a\.md:2: .*"t9", which is unknown/],
      ["a.md", Buffer.from("- [ ] a\n- [ ] caf\xe9", "latin1"), /a\.md:2: .*Save the file as UTF-8/],
      ["a.json", "", /a\.json:1: There are no tasks/],
      ["a.json", '[\n"a"\n"b"]', /a\.json:3: .*comma/],
      ["a.json", '[{"title": "a",\n"chekcs": ["b"]}]', /a\.json:2: .*Write "checks"/],
      ["a.json", '[{"title": "a", "checks": "b",\n"checks": "c"}]', /a\.json:2: .*twice/],
      ["a.json", '{"tasks": ["a"],\n"checks": ["b"]}', /a\.json:2: .*--check/],
      ["a.json", "[".repeat(100_000), /a\.json:1: .*too deeply/],
      ["a.yaml", "- ".repeat(20_000), /a\.yaml:1: .*too deeply/],
      ["a.yaml", `a: &a ${"x".repeat(9000)}\nb: &b [${"*a,".repeat(30)}]\nc: [${"*b,".repeat(30)}]`, /:3: The aliases/],
      ["a.json", '\n```json\n["a"]\n```', /a\.json:2: .*Markdown code block/],
      ["a.yaml", "```yaml\n- a\n```", /a\.yaml:1: .*Markdown code block/],
      ["a.yaml", "- title: a\n  done: perhaps", /a\.yaml:2: Task 1: "done" is not valid/],
      ["a.yaml", "- title: a\n  checks:\n    - echo a: b", /a\.yaml:2: .*needs quotes/],
      ["a.yaml", "- a\n- title: b: c", /a\.yaml:2: .*not valid YAML/],
      ["a.yaml", "- {id: a, title: a}\n- {id: a, title: b}", /a\.yaml:2: Two tasks have the id "a"/],
      ["a.yaml", "- {title: a, deps: t2}\n- {title: b, deps: t1}", /a\.yaml:1: .*t1 -> t2 -> t1/],
      ["a.md", "- [ ] a\n".repeat(5001), /a\.md:5001: .*limit is 5,000/],
      ["a.json", JSON.stringify(Array(5001).fill("a")), /limit is 5,000/],
      ["a.md", "a".repeat(5 * 1024 * 1024 + 1), /limit of 5 MB/],
    ].map(([name, text, message]) => [message, name, text]),
  )("%s", (message, name, text) => {
    expect(() => read(name, text)).toThrow(message);
  });

  test("a folder, or nothing", () => {
    expect(() => readTaskFile(folderWith({}))).toThrow("is not a file");
    expect(() => readTaskFile(`${folderWith({})}/a.md`)).toThrow("does not exist");
  });

  test("5,000 tasks are within the limit", () => expect(read("a.md", "- [ ] a\n".repeat(5000))).toHaveLength(5000));
});

test("a checklist gates on its required leaves, unless it is advisory", () => {
  const text = "- [ ] group\n  - [x] a\n  - [ ] b\n    - check: by eye\n- [ ]* c\n## Later\n- [ ] d";
  expect(readChecklist(text)).toEqual({ gates: true, open: ["b"], ticked: ["a"] });
  expect(readChecklist(`<!-- LONGRUN:TASK-LIST:ADVISORY -->\n${text}`).gates).toBe(false);
  expect(readChecklist(`${text}\n<!-- LONGRUN:TASK-LIST:UNMANAGED -->`).gates).toBe(false);
});

describe("a data file", () => {
  const Settings = z.strictObject({
    jobs: z.number().default(1),
    roles: z.strictObject({ judge: z.string() }).optional(),
  });
  const settings = (text) => readDataFile(fileWith("c.json", text), Settings);

  test("reads as people save it", () => {
    expect(settings('\uFEFF// mine\r\n{\r\n\t"jobs": 2, /* cores */\r\n}')).toEqual({ jobs: 2 });
    expect(settings("\n")).toEqual({ jobs: 1 });
  });

  test.each([
    ['{\n"jobs": "two"}', /c\.json:2: "jobs" is not valid: expected number/],
    ['{"roles": {"judge": "a",\n\n"juge": "b"}}', /c\.json:3: The key "roles.juge" is unknown/],
    ['{\n"roles": {}}', /c\.json:2: "roles.judge" is missing/],
    ["{\n'jobs': 2}", /c\.json:2: .*double quotes/],
  ])("%j is refused", (text, message) => expect(() => settings(text)).toThrow(message));
});
