import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Run } from "../../src/store/run.js";
import { boardDrift } from "../../src/views/board.js";
import { refreshViews } from "../../src/views/refresh.js";
import { accepted, check, finished, noted, planned, runOnDisk, type Terms, UNRULY } from "./runs.js";

const MINE = "## Goal\n\n\nAsk the café, 然后再说.  \n\n    indented\n- [ ] t1: Parse";
const END = [accepted("t1"), ...finished([check("npm test", true)])];

async function withViews(terms?: Terms, env?: object) {
  const made = await runOnDisk(planned("Parse"), terms, env);
  refreshViews(made.run);
  const record: typeof made.run.record = async (...events) => {
    await made.run.record(...events);
    refreshViews(made.run);
    return made.run.state;
  };
  return { ...made, record };
}

describe.each(["plan.md", "PROJECT.md", "CHANGELOG.md", "decisions.md"])("text typed into %s", (name) => {
  test.each<[string, (text: string) => string]>([
    ["as it is", (text) => text],
    ["with a BOM and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["with CR alone", (text) => text.replaceAll("\n", "\r")],
    ["with spaces after the markers", (text) => text.replaceAll("-->", "-->  ")],
  ])("stays below ours, saved %s", async (_, saved) => {
    const [edited, clean] = [await withViews(), await withViews()];
    edited.write(name, saved(`${edited.read(name)}\n${MINE}\n`));
    for (const { record } of [edited, clean]) await record(noted("decision", "Use commas"), ...END);
    expect(edited.read(name)).toBe(`${clean.read(name)}\n${MINE}\n`);
  });

  test("is moved out of our part, even from an editor that was opened long ago", async () => {
    const { read, write, record } = await withViews();
    const old = read(name);
    await record(noted("decision", "Use commas"), ...END);
    const ours = read(name);
    write(name, old.replace("\n\n", "\n\nRemember the header row\n\n"));
    await record();
    const heading = name === "plan.md" ? "" : "## Text added by hand\n\n";
    expect(read(name)).toBe(`${ours}\n${heading}Remember the header row\n`);
  });
});

test("a view saved in another encoding is kept whole, and the view says where", async () => {
  const { read, write, path, record } = await withViews();
  const saved = Buffer.from(`${read("plan.md")}\ncafé\n`, "latin1");
  write("plan.md", saved);
  await record(accepted("t1"));
  await record();
  expect(readFileSync(path("plan.md.saved-1"))).toEqual(saved);
  expect(read("plan.md")).toMatch(/\[x\] t1.*kept, as it was, in `plan.md.saved-1`/s);
});

test("the user's text and the day's memory come back after git clean", async () => {
  const { run, read, write, record } = await withViews();
  const memory = join(run.folder.workspace.stateDir, "memory");
  write("plan.md", `${read("plan.md")}\n${MINE}\n`);
  await record(noted("progress", "Half way"));
  const before = [read("plan.md"), readFileSync(join(memory, "2026-03-01.md"), "utf8")];
  for (const folder of [run.folder.dir, memory]) rmSync(folder, { recursive: true });
  refreshViews(await Run.open(run.folder));
  expect([read("plan.md"), readFileSync(join(memory, "2026-03-01.md"), "utf8")]).toEqual(before);
});

test("a day's memory is only added to, a line for each thing", async () => {
  const { run, record } = await withViews();
  const path = join(run.folder.workspace.stateDir, "memory", "2026-03-01.md");
  writeFileSync(path, `${readFileSync(path, "utf8")}my own line`);
  await record(noted("decision", "Use commas", { why: "Excel" }));
  await record();
  expect(readFileSync(path, "utf8").split("\n")).toEqual([
    "# 2026-03-01",
    "",
    "- 09:00 export · Started: Add CSV export",
    "my own line",
    "- 09:00 export · Decision: Use commas — why: Excel",
    "",
  ]);
});

test.each<[string, (plan: string) => string, string]>([
  ["has no", () => "My plan\n", "My plan"],
  ["has a second", (plan) => `${plan}\n## LongRun Status Board\n- state: running\n- owner: me\n`, "- owner: me"],
  ["has a second", (plan) => `${plan}\n# My LongRun Status Board, v2\n`, "# My LongRun-Status-Board, v2"],
  ["still says running", (plan) => plan.replace("State: complete", "State: running"), "STATUS:END -->"],
])("drift: plan.md %s board, and a rebuild repairs it", async (finding, edit, last) => {
  const { run, read, write, record } = await withViews();
  await record(...END);
  write("plan.md", edit(read("plan.md")));
  expect(boardDrift(run)).toMatchObject([{ message: expect.stringContaining(finding) }]);
  await record();
  expect(boardDrift(run)).toEqual([]);
  expect(read("plan.md").split("\n").at(-2)).toContain(last);
});

test("no title or note can pose as a board", async () => {
  const { run } = await runOnDisk([...planned(UNRULY), noted("decision", UNRULY)], { mission: UNRULY });
  refreshViews(run);
  expect(boardDrift(run)).toEqual([]);
});

test("COMPLETION.md is there only while the run has ended, and what was typed into it stays", async () => {
  const { has, read, write, record } = await withViews();
  const reopen = () => record({ type: "task.reopened", task: "t1", why: "reverted", gone: true });
  expect(has("COMPLETION.md")).toBe(false);
  await record(...END);
  expect(has("COMPLETION.md")).toBe(true);
  await reopen();
  expect(has("COMPLETION.md")).toBe(false);
  await record(...END);
  write("COMPLETION.md", `${read("COMPLETION.md")}\nReviewed on Monday\n`);
  await reopen();
  expect(read("COMPLETION.md")).toMatch(/^# Out of date.*Reviewed on Monday\n$/s);
});

test.each(["coding", "research"] as const)("a %s run leaves the user's own summary as it is", async (profile) => {
  const { read, write, record } = await withViews({ options: { profile } });
  write("final-summary.md", "\ufeff# Mine\r\n");
  await record(...END);
  expect(read("final-summary.md")).toBe("\ufeff# Mine\r\n");
});

test("a Chinese research run gets its four documents, and its sources", async () => {
  const { read, record } = await withViews({ mission: "调研电池回收的现状", options: { profile: "research" } });
  const source = { url: "https://example.com/a", title: "白皮书", kind: "web" as const, usedIn: ["报告.md"] };
  await record({ type: "documents.listed", sources: [source], artifacts: ["artifacts/笔记.md"] }, ...END);
  expect(read("任务总览.md")).toContain("## 工作笔记\n\n- artifacts/笔记.md");
  expect(read("执行计划.md")).toContain("- [x] t1: Parse（已验证）");
  expect(read("来源附录.md")).toContain("- 白皮书 — https://example.com/a — 用于 报告.md\n\n链接未打开核验");
  expect(read("最终总结.md")).toContain("状态：已完成（1/1 个任务完成）");
  expect(JSON.parse(read("sources.jsonl"))).toEqual(source);
});

test("a secret that is typed into a view does not stay in the run folder", async () => {
  const { read, write, record } = await withViews({}, { API_TOKEN: "hunter2-hunter2" });
  write("plan.md", `${read("plan.md")}\nUse hunter2-hunter2\n`);
  await record();
  expect(read("plan.md")).toContain("Use ${API_TOKEN}\n");
});

test("a process with an old state does not take the views back in time", async () => {
  const { run, read, record } = await withViews();
  const behind = await Run.open(run.folder);
  await record(accepted("t1"));
  refreshViews(behind);
  expect(read("plan.md")).toContain("- [x] t1: Parse (verified)");
});

test("a view that cannot be written stops neither the run nor the other views", async () => {
  const { path, read, record } = await withViews();
  rmSync(path("plan.md"));
  mkdirSync(path("plan.md"));
  await record(accepted("t1"));
  expect(read("CHANGELOG.md")).toContain("Progress: 1/1, 100%");
});
