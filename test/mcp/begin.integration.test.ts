import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { fileTasks, testProject } from "../support/test-project.js";
import { connect } from "./client.js";

test("a research mission is run as research, so a report with no source does not end it", async () => {
  const project = testProject();
  const { ok, refused } = await connect(project);
  expect(await ok("begin", { goal: "帮我调研全球新能源汽车趋势" })).toContain("Profile: research");
  await ok("task_add", { title: "写报告", checks: ["test -s 报告.md"] });
  project.write({ "报告.md": "# 趋势\n\n销量在增长。\n" });
  await ok("task_done", { task: "t1" });
  expect(await refused("finalize")).toMatch(/source/);
});

test.each([
  [{ goal: "Port it", mode: "checkpoint-and-stop" }, "checkpoint-and-stop"],
  [{ goal: "Watch it", mode: "watch-until-deadline", until: "8h", checks: ["true"] }, "watch-until-deadline"],
  [{ goal: "重构用户模块，用 checkpoint-and-stop 模式" }, "checkpoint-and-stop"],
])("begin with %j has the mode %s", async (given, mode) => {
  expect(await (await connect(testProject())).ok("begin", given)).toContain(`Mode: ${mode}`);
});

test("task_done and finalize say that only the user can unblock a task", async () => {
  const project = testProject({ "tasks.json": fileTasks("a"), "longrun.config.json": { maxRetries: 0 } });
  const { ok, refused } = await connect(project);
  await ok("begin", { goal: "A file", tasks: "tasks.json" });
  expect(await refused("task_done", { task: "a" })).toContain("Only the user can unblock it");
  expect(await refused("finalize")).toContain("Only the user can unblock it");
});

test("no tool works on a plan that waits for the user's approval", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  await project.run("--tasks", "tasks.json", "--approve-plan", "--agent", "cmd:true");
  project.write({ "a.txt": "a" });
  const { refused } = await connect(project);
  expect(await refused("task_done", { task: "a" })).toContain("only the user");
  expect(await refused("finalize")).toContain("only the user");
});

test("task_done does not take a task for done once its work is gone", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const { ok, refused } = await connect(project);
  await ok("begin", { goal: "A file", tasks: "tasks.json" });
  project.write({ "a.txt": "a" });
  await ok("task_done", { task: "a" });
  project.git("clean", "--force");
  expect(await refused("task_done", { task: "a" })).toContain("`test -s a.txt` fails");
});

test("with Codex and vision.env, and no role named, Codex plans and judges and Kimi assists", async () => {
  const codex = await startScriptedModel([JSON.stringify(fileTasks("a")), '{"score": 8}']);
  const kimi = await startScriptedModel(["Short."]);
  for (const model of [codex, kimi]) onTestFinished(model.close);
  const project = testProject({}, { agents: { codex: codex.url } });
  mkdirSync(join(project.env.HOME, ".dsh"));
  const settings = `VISION_API_KEY=scripted-key\nVISION_BASE_URL=${kimi.url}/v1\nVISION_MODEL=kimi\n`;
  writeFileSync(join(project.env.HOME, ".dsh/vision.env"), settings);
  const { ok } = await connect(project);

  await ok("begin", { goal: "A file" });
  expect(codex.requests).toEqual([]);
  expect(await ok("plan", { context: "In lower case" })).toContain("Next: a: Create a.txt");
  expect(codex.requests[0].prompt).toContain("In lower case");
  expect(await ok("score", { task: "a" })).toContain("Score 8/10");
  expect(await ok("summarize", { text: "A long log" })).toBe("Short.");
});

test("with no Codex, plan says how to get a planner", async () => {
  const { refused } = await connect(testProject());
  expect(await refused("plan", { goal: "A file" })).toMatch(/install Codex.*longrun.config.json.*task_add/);
});
