import { chmodSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { markTask, withoutTicks } from "../../src/task-files/mark.js";
import { readTaskFile } from "../../src/task-files/read.js";
import { FIXTURES, fileWith, fixture } from "./files.js";

const textOf = (path) => readFileSync(path, "utf8");
const a = { id: "t1", title: "a" };

test.each([
  ["a.md", "\uFEFF- [ ] a\r\n- [ ] 乙\r\n", "\uFEFF- [x] a\r\n- [ ] 乙\r\n"],
  ["a.md", "- [-]* a", "- [x]* a"],
  ["a.json", '[{"passes" : false, /* c */ "title": "a"}]', '[{"passes" : true, /* c */ "title": "a"}]'],
  ["a.json", '[{ "title": "a" }]', '[{ "title": "a", "done": true }]'],
  ["a.json", '[{\r\n\t"title": "a",\r\n}]', '[{\r\n\t"title": "a",\r\n\t"done": true,\r\n}]'],
  ["a.json", '{"userStories": [{"title": "a"}]}', '{"userStories": [{"title": "a", "passes": true}]}'],
  ["a.json", '{"issues": [{"title": "a", "status": "open"}]}', '{"issues": [{"title": "a", "status": "fixed"}]}'],
  ["a.json", '["a", "b"]', '[{ "title": "a", "done": true }, "b"]'],
  ["a.yaml", "- a # c\n- b\n", '- { "title": "a", "done": true } # c\n- b\n'],
  ["a.yaml", "- title: a # c\r\n- b\r\n", "- title: a # c\r\n  done: true\r\n- b\r\n"],
  ["a.yaml", "- title: >\n    a\n\n- b\n", "- title: >\n    a\n  done: true\n\n- b\n"],
  [
    "a.yaml",
    "- title: a\n  checks:\n    - c\n    # next\n- b",
    "- title: a\n  checks:\n    - c\n  done: true\n    # next\n- b",
  ],
  ["a.yaml", "- title: a\n  done:\n- b", "- title: a\n  done: true\n- b"],
  ["a.yaml", "- title: a\n  checks:\n- b", "- title: a\n  checks:\n  done: true\n- b"],
  ["a.yaml", "- title: a\n- {title: b, completed: no}", "- title: a\n  completed: true\n- {title: b, completed: no}"],
  ["a.yaml", "tasks:\n\t- title: a\n\t  x: 1\n\t- b", "tasks:\n\t- title: a\n\t  x: 1\n\t  done: true\n\t- b"],
])("marks %s %j", (name, before, after) => {
  const path = fileWith(name, before);
  expect(markTask(path, a, true)).toBe(true);
  expect(textOf(path)).toBe(after);
  expect(withoutTicks(name, after)).toBe(withoutTicks(name, before));
});

test.each(FIXTURES)("every task of %s can be ticked and unticked", (name) => {
  const path = fileWith(name, fixture(name));
  const tasks = readTaskFile(path);
  for (const done of [true, false]) {
    for (const task of tasks) expect(markTask(path, task, done)).toBe(true);
    expect(readTaskFile(path)).toEqual(tasks.map((task) => ({ ...task, done })));
    expect(withoutTicks(path, textOf(path))).toBe(withoutTicks(path, fixture(name)));
  }
});

test.each([
  ["moved", a, "- [ ] new\n- [ ] a", "- [ ] new\n- [x] a"],
  ["renumbered", { id: "1", title: "a" }, "- [ ] 1. new\n- [ ] 2. a", "- [ ] 1. new\n- [x] 2. a"],
  ["reworded under its name", { id: "api", title: "a" }, "- [ ] b {#api}", "- [x] b {#api}"],
  ["one of twins", { id: "t2", title: "a" }, "- [ ] a\n- [ ] a", "- [ ] a\n- [x] a"],
  ["replaced", a, "- [ ] b", undefined],
  ["one of twins that moved", a, "- [ ] new\n- [ ] a\n- [ ] a", undefined],
  ["gone, though its twin is left", { id: "web", title: "a" }, "- [ ] a {#api}", undefined],
])("a task that is %s", (_, task, edited, expected) => {
  const path = fileWith("a.md", "- [ ] a");
  markTask(path, a, false);
  writeFileSync(path, edited);
  expect(markTask(path, task, true)).toBe(expected !== undefined);
  expect(textOf(path)).toBe(expected ?? edited);
});

test.each([
  ["a.json", '[{"title": "a"'],
  ["a.md", Buffer.from("- [ ] a\n\xe9", "latin1")],
  ["a.yaml", "- &first {title: a}\n- {<<: *first, title: b}"],
])("leaves %s alone when it cannot be edited safely", (name, content) => {
  const path = fileWith(name, content);
  expect(markTask(path, a, true)).toBe(false);
  expect(readFileSync(path)).toEqual(Buffer.from(content));
  rmSync(path);
  expect(markTask(path, a, true)).toBe(false);
});

test("keeps a symlink and the file's mode", () => {
  const path = fileWith("a.md", "- [ ] a");
  chmodSync(path, 0o664);
  symlinkSync(path, `${path}.link.md`);
  expect(markTask(`${path}.link.md`, a, true)).toBe(true);
  expect(lstatSync(`${path}.link.md`).isSymbolicLink()).toBe(true);
  expect([textOf(path), statSync(path).mode & 0o777]).toEqual(["- [x] a", 0o664]);
});

test.each([
  ["a.md", "- [ ] a", "- [x] b"],
  ["a.md", "```\n- [ ] a\n```", "```\n- [x] a\n```"],
  ["a.json", '[{"title": "a", "checks": ["c"]}]', '[{"title": "a", "done": true}]'],
  ["a.json", '{"done": false}', '{"done": true}'],
  ["a.json", '[{"name": "a", "status": "red"}]', '[{"name": "a", "status": "green"}]'],
  ["a.yaml", "a: [", "b: ["],
])("a real change to %s %j still shows without the ticks", (name, before, after) => {
  expect(withoutTicks(name, after)).not.toBe(withoutTicks(name, before));
});
