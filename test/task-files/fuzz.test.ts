import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { citationsIn } from "../../src/checks/citations.js";
import { LongRunError } from "../../src/core/errors.js";
import { graphProblem } from "../../src/core/task-graph.js";
import { TaskSpec } from "../../src/core/task-spec.js";
import { importProject } from "../../src/task-files/import/index.js";
import { markTask, withoutTicks } from "../../src/task-files/mark.js";
import { readTaskFile, tasksFromValue } from "../../src/task-files/read.js";
import { FIXTURES, fileWith, fixture, fuzzing } from "./files.js";

const SCRAPS = [
  "",
  "\n",
  "\r\n",
  "\t",
  "  ",
  "- ",
  "- [ ] ",
  "[",
  "]",
  "{",
  "}",
  ",",
  ":",
  '"',
  "#",
  "```",
  "*a",
  "&a ",
  "|",
  "? ",
  "null",
];
const scrap = fc.oneof(fc.constantFrom(...SCRAPS), fc.string({ unit: "grapheme", maxLength: 3 }));
const damaged = (text) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(4), scrap), { maxLength: 3 })
    .map((edits) =>
      edits.reduce((now, [at, cut, put]) => now.slice(0, at) + put + now.slice(at + cut), text).toWellFormed(),
    );

function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof LongRunError) return undefined;
    throw error;
  }
}

function expectSound(tasks) {
  expect(graphProblem(tasks)).toBeUndefined();
  for (const task of tasks) expect(TaskSpec.parse(task).id).toMatch(/^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}._-]*$/u);
}

test.each(FIXTURES)("a damaged %s is refused or read, and marking it changes one task's mark only", (name) => {
  const path = fileWith(name, "");
  fc.assert(
    fc.property(damaged(fixture(name)), fc.nat(), (text, pick) => {
      writeFileSync(path, text);
      const bare = withoutTicks(path, text);
      const tasks = unlessRefused(() => readTaskFile(path));
      if (!tasks) return;
      expectSound(tasks);
      const target = tasks[pick % tasks.length];
      const done = markTask(path, target, !target.done) ? !target.done : target.done;
      expect(readTaskFile(path)).toEqual(tasks.map((task) => (task === target ? { ...task, done } : task)));
      expect(withoutTicks(path, readFileSync(path, "utf8"))).toBe(bare);
    }),
    fuzzing,
  );
});

test("any JSON value is refused or read", () => {
  const key = fc.constantFrom("id", "title", "checks", "dependsOn", "done", "status", "priority", "note", "__proto__");
  const item = fc.dictionary(key, fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 2 })));
  const list = fc.dictionary(fc.constantFrom("tasks", "userStories", "issues"), fc.array(item, { maxLength: 2 }));
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), list), (value) =>
      expectSound(unlessRefused(() => tasksFromValue(value, "plan")) ?? []),
    ),
    fuzzing,
  );
});

test("any Markdown can be imported and searched for citations", () => {
  const path = fileWith("PROJECT.md", "");
  const seed = `${fixture("spec-kit.md")}## Failed\n### a\n[a](b%zz.md) <http://c.test> (https://d.test/(e)) repo://f`;
  fc.assert(
    fc.property(damaged(seed), (text) => {
      writeFileSync(path, text);
      writeFileSync(`${dirname(path)}/CHANGELOG.md`, text);
      expectSound(importProject(dirname(path)).tasks);
      const urls = citationsIn(text).map(({ url }) => url);
      expect(urls).toEqual([...new Set(urls)].filter(Boolean));
    }),
    fuzzing,
  );
});
