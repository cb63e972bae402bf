import { expect, test } from "vitest";
import { apply } from "../../src/core/apply.js";
import { newRun, taskSpec } from "../../src/core/new-run.js";
import { Options } from "../../src/core/options.js";
import { briefFor } from "../../src/roles/brief.js";

const at = "2030-01-01T00:00:00.000Z";
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));
const notes = (count, kind, words, more = {}) =>
  times(count, (number) => ({ type: "note.added", note: { kind, text: `<${number}> ${words}`, ...more } }));

function briefAfter(events, mission = "Build a blog") {
  const first = newRun({
    runId: "r",
    name: "r",
    mission,
    options: Options.parse({}),
    testCommand: null,
    branch: null,
    at,
  });
  const tasks = { type: "tasks.added", origin: "hand", tasks: times(200, (number) => taskSpec(`t${number}`, "Step")) };
  const state = [tasks, ...events].reduce((now, event) => apply(now, event, at), first);
  const brief = briefFor({ state, mission, folder: { dir: "/project/.longrun/runs/r" } }, state.tasks[0]);
  expect(Buffer.byteLength(brief)).toBeLessThanOrEqual(8_000);
  return brief;
}

test("a heap of failed approaches crowds out neither the contracts nor the latest decisions", () => {
  const brief = briefAfter([
    ...notes(12, "contract", "contract"),
    ...notes(300, "decision", "decision"),
    ...notes(300, "failed", "failed elsewhere", { task: "t2" }),
    ...notes(400, "failed", "failed here", { task: "t1" }),
  ]);
  const numbers = (words) =>
    [...brief.matchAll(new RegExp(`<(\\d+)> ${words}`, "g"))].map(([, number]) => Number(number));
  expect(numbers("contract")).toHaveLength(12);
  expect(numbers("decision")).toEqual(times(10, (number) => 301 - number));
  expect(numbers("failed elsewhere")).toEqual([300, 299, 298, 297, 296]);
  expect(numbers("failed here")[0]).toBe(400);
  expect(brief).toMatch(/290 of "Decisions" \(decisions.md\).* \/project\/.longrun\/runs\/r/);
});

test("while there is room, no note is shortened", () => {
  const words = `${"word ".repeat(70)}end`;
  const brief = briefAfter(notes(10, "decision", words));
  expect(brief.split(words)).toHaveLength(11);
  expect(brief).not.toContain("Left out");
});

test("contracts are shortened before any is dropped, and the brief says so", () => {
  const brief = briefAfter(notes(30, "contract", "word ".repeat(100), { protect: ["api/**"] }));
  expect(brief.match(/<\d+> word.*Never change: api/g)).toHaveLength(30);
  expect(brief).toContain('the ends of "Contracts and binding decisions" (decisions.md)');
});

test("it stays within 8 KB when everything is long and in Chinese", () => {
  const long = "很长的内容".repeat(400);
  const kinds = ["contract", "decision", "failed", "blocker", "progress"];
  const events = kinds.flatMap((kind) => notes(200, kind, long, { why: long, result: long, task: "t1" }));
  const steering = times(9, () => ({ type: "run.steered", text: long, now: false }));
  expect(briefAfter([...steering, ...events], long)).toMatch(/Left out for length: .*Contracts/);
});
