import fc from "fast-check";
import { expect, test } from "vitest";
import { taskSpec } from "../../src/core/new-run.js";
import { preamble } from "../../src/views/preamble.js";
import { accepted, noted, planned, stateAfter } from "./runs.js";
import { fuzzing } from "../support/fuzzing.mjs";

test("a short run is told whole, with the constraint that binds first", () => {
  const notes = [noted("decision", "No lodash", { forbid: ["lodash"] }), noted("decision", "Use commas")];
  expect(preamble(stateAfter([...planned("Parse", "Write"), accepted("t1"), ...notes]))).toBe(
    "Task: Add CSV export\nDone: 1/2, last: Parse\nCurrent step: t2: Write\nConstraints: No lodash; Use commas",
  );
});

test("a long run is cut at words, and counts the constraints that it leaves out", () => {
  const mission = "Move the billing service from the old queue to the new one without losing a single invoice";
  const titles = ["Describe every message that the old queue carries", "Write the consumer for refunds and its tests"];
  const notes = Array.from({ length: 30 }, (_, index) => noted("decision", `Rule ${index}`));
  expect(preamble(stateAfter([...planned(...titles), accepted("t1"), ...notes], { mission }))).toMatchInlineSnapshot(`
    "Task: Move the billing service from the old…
    Done: 1/2, last: Describe every message that…
    Current step: t2: Write the consumer for refunds and…
    Constraints: Rule 29; Rule 28; Rule 27; Rule 26 (+26)"
  `);
});

test("a cold start adds when and why work stopped, in the run's language", () => {
  const paused = { type: "run.paused", reason: { code: "stopped", message: "已手动停止" } } as const;
  expect(preamble(stateAfter([...planned("建表"), paused], { mission: "做一个博客系统" }), { cold: true })).toBe(
    "任务：做一个博客系统\n已完成：0/1\n当前步骤：t1: 建表\n约束：无\n停止于：2026-03-01 09:00（已手动停止）",
  );
});

test("it is always four safe lines of 200 characters at most, with the whole id", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "b", " ", ",", ":", "\n", "\x1b", "博", "。", "😀"),
    minLength: 1,
    maxLength: 300,
    size: "max",
  });
  const property = fc.property(
    text,
    text,
    fc.array(text),
    fc.integer({ min: 1, max: 64 }),
    (mission, title, notes, size) => {
      const id = "i".repeat(size);
      const tasks = [taskSpec("first", title, { done: true }), taskSpec(id, title)];
      const events = notes.map((note) => noted("contract", note));
      const shown = preamble(stateAfter([{ type: "tasks.added", origin: "hand", tasks }, ...events], { mission }));
      expect(shown.length).toBeLessThanOrEqual(200);
      expect(shown.split("\n")).toEqual([
        expect.any(String),
        expect.stringContaining("1/2"),
        expect.stringContaining(id),
        expect.any(String),
      ]);
      expect(shown).not.toMatch(/[^\P{Cc}\n]|\p{Cs}/u);
    },
  );
  fc.assert(property, fuzzing(300));
});
