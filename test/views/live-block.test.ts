import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import type { RunEvent } from "../../src/core/events.js";
import { english } from "../../src/core/words/index.js";
import { currentActions } from "../../src/views/activity.js";
import { liveBlock, type Recent, withEntry } from "../../src/views/live-block.js";
import { inColour, noColour } from "../../src/views/paint.js";
import * as the from "./runs.js";

const { accepted, planned, started } = the;

function blockAfter(events: RunEvent[], screen = {}, action = "bash npm test") {
  const state = the.stateAfter(events, { options: { maxCost: 5, jobs: 3 } });
  const recent = the.journalOf(events).reduce<Recent>((known, entry) => withEntry(known, entry, state, english), {});
  const scene = { state, recent, actions: new Map([["t2", action]]), now: the.START + 65_000, say: english };
  return liveBlock(scene, { columns: 80, rows: 24, paint: noColour, ...screen });
}

test("the block shows progress, each active task, the last check and the spending", () => {
  const lines = blockAfter([
    ...planned("Parse", "导出为逗号分隔的文件", "Write", "Document"),
    accepted("t1"),
    started("t2"),
    the.refused("t2", "`test t2` fails (quotes)"),
    started("t2"),
    started("t3", "build-box"),
    started("t4"),
    the.submitted("t4"),
    { type: "session.started", role: "judge", agent: "claude", task: "t4", log: "log" },
  ]);
  expect(lines.join("\n")).toMatchInlineSnapshot(`
    "
    █████░░░░░░░░░░░░░░░░░░ 1/4, 25% · checking · export
    ⠴ t2: 导出为逗号分隔的文件                                    attempt 2 · 1m 5s
      └ bash npm test
    ⠴ t3: Write                                    attempt 1 · 1m 5s · on build-box
    ⠴ t4: Document                                          attempt 1 · judge 1m 5s
    Check  ✗ t2: \`test t2\` fails (quotes)
    Spent  5 sessions in 1 min 5 s; no cost reported so far (limit $5.00)"
  `);
  expect(lines.filter((line) => line.includes("attempt")).map((line) => stringWidth(line))).toEqual([79, 79, 79]);
});

test("a wait counts down", () => {
  const lines = blockAfter([
    ...planned("Parse"),
    { type: "run.waiting", until: the.at(600), why: "codex met a limit" },
  ]);
  expect(lines).toContain("Wait   8m 55s left, until 09:10: codex met a limit");
});

test.each([
  [120, 50],
  [80, 24],
  [40, 12],
  [20, 6],
])("it fits %i columns and %i rows, and colour changes nothing else", (columns, rows) => {
  const titles = Array.from({ length: 30 }, () => `${the.UNRULY}${"很长的标题😀".repeat(20)}`);
  const events = [...planned(...titles), ...titles.map((_, index) => started(`t${index + 1}`, the.UNRULY))];
  const lines = blockAfter(events, { columns, rows }, "很长".repeat(90));
  expect(lines.length).toBeLessThan(rows);
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThan(columns);
  expect(lines.join("")).not.toMatch(/\p{Cc}|\u202e/u);
  const coloured = blockAfter(events, { columns, rows, paint: inColour }, "很长".repeat(90));
  expect(coloured.map(stripVTControlCharacters)).toEqual(lines);
});

test("the current action is the last tool call of the session in flight", async () => {
  const { run } = await the.runOnDisk([...planned("Parse", "Write"), started("t1"), started("t2")]);
  run.logActivity({ role: "worker", task: "t1", type: "tool", name: "edit", detail: "x".repeat(100_000) });
  run.logActivity({ role: "worker", task: "t1", type: "tool", name: "bash", detail: "npm\x1b[2J test" });
  run.logActivity({
    at: the.at(-5),
    role: "worker",
    task: "t2",
    type: "tool",
    name: "edit",
    detail: "of an earlier attempt",
  });
  expect([...currentActions(run)]).toEqual([["t1", "bash npm test"]]);
});
