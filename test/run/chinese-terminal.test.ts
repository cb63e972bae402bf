import { expect, test } from "vitest";
import { fileTasks, testProject } from "../support/test-project.js";

const TASKS = ["--tasks", "tasks.json"];

function chineseProject() {
  const project = testProject({ "tasks.json": fileTasks("a") });
  project.env.LC_ALL = "zh_CN.UTF-8";
  return project;
}

test("an agent's failure is told in Chinese, and stays English in JSON", async () => {
  const project = chineseProject();
  const { code, stdout } = await project.run(...TASKS, "--agent", "cmd:exit 7");
  expect([code, stdout]).toEqual([4, expect.stringContaining("智能体以退出码 7 退出")]);
  expect((await project.longrun("logs")).stdout).not.toMatch(/The agent|gave no reason|Do the tasks/);
  expect(await project.status()).toMatchObject({
    goal: "完成 tasks.json 中的任务。",
    reason: { code: "agent-failed", message: expect.stringContaining("The agent exited with code 7") },
  });
});

test("so are open tasks, the kinds of checkpoint, and what an agent may not do", async () => {
  const project = chineseProject();
  await project.longrun("init", ...TASKS);
  expect((await project.longrun("verify")).stdout).toContain("✗ 还有任务没有完成：a");
  expect((await project.longrun("finalize", "--json")).json().failures).toContain("Some tasks are not done: a");
  expect((await project.longrun("checkpoint", "--list")).stdout).not.toContain("start");

  const refused = await project.start(["stop", "--json"], { env: { LONGRUN_ROLE: "worker" } }).done;
  expect(refused.stderr).toContain("不能停止运行");
  expect(refused.json().error).toMatchObject({ code: "forbidden", message: expect.stringContaining("may not stop") });
});

test.each([
  ["cmd:exit 7", "智能体以退出码 7 退出"],
  ["cmd:echo '{\"tasks\": []}'", "计划：没有"],
])("so is why the planner %s wrote no mission", async (planner, why) => {
  const { stderr } = await chineseProject().longrun("prompt", "a blog", "--planner", planner, "--max-retries", "0");
  expect(stderr).toContain(why);
});
