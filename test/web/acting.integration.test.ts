import { describe, expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";
import {
  anotherTab,
  button,
  expectToFit,
  GATE,
  hasNoBrowser,
  heading,
  open,
  PHONE,
  sharedBrowser,
  startUi,
} from "./setup.js";

describe.skipIf(hasNoBrowser)("acting on a run in Chromium", () => {
  const visit = sharedBrowser();

  test("a question is answered once, from two tabs of a phone, in Chinese", async () => {
    const project = testProject({ "tasks.json": fileTasks("a") });
    const ask = `report '{"status": "blocked", "question": "用哪个时区？<img src=x onerror=alert(1)>"}'`;
    const agent = project.agent(`if grep -q 北京时间 "$BRIEF"; then ${CREATE_FILE}; else ${ask}; fi`);
    await project.run("导出订单", "--tasks", "tasks.json", "--agent", agent);
    const page = await visit((await startUi(project)).url, PHONE);
    const behind = await anotherTab(page);
    await behind.route("**/update?*", () => {});
    for (const tab of [behind, page]) await tab.getByLabel("你的答复").fill("北京时间 <b>$(date)</b>");
    await expectToFit(page, "phone-question");

    await button(page, "答复并继续").dblclick();
    await heading(page, "已完成");
    await button(behind, "答复并继续").click();
    await behind.getByRole("status").getByText("未执行任何操作").waitFor();
    expect(project.events("run.steered")).toMatchObject([{ task: "a", text: "北京时间 <b>$(date)</b>" }]);
    expect([project.events("run.resumed").length, await page.locator("img").count()]).toEqual([1, 0]);
    await expectToFit(page, "phone-complete");
  });

  test("a worktree run is steered, stopped, resumed, given more budget and applied, by keyboard", async () => {
    const project = testProject({ "tasks.json": fileTasks("a", "b") });
    const agent = project.agent(`echo "attempt $LONGRUN_ATTEMPT"; ${GATE}; ${CREATE_FILE}`);
    await project.longrun("--tasks", "tasks.json", "--worktree", "--max-sessions", "3", "--agent", agent);
    const page = await visit((await startUi(project)).url);
    const atWork = (attempt) => page.locator(".stream", { hasText: `attempt ${attempt}` }).waitFor();

    await atWork(1);
    await page.getByLabel("Tell the agents something").focus();
    await page.keyboard.type("Keep it short");
    for (const key of ["Tab", "Space", "Tab", "Enter"]) await page.keyboard.press(key);
    await atWork(2);
    expect(project.brief("a", 2)).toContain("Keep it short");
    await page.getByLabel("Tell the agents something").fill("Half typed");
    await expectToFit(page, "running");

    await button(page, "Stop").press("Enter");
    await heading(page, "Paused");
    open(project, "a");
    open(project, "b");
    await button(page, "Resume").press("Enter");
    const budget = page.getByLabel("Sessions");
    await budget.fill("lots");
    await budget.press("Enter");
    await page.getByRole("alert").getByText("--max-sessions").waitFor();
    await expectToFit(page, "budget");
    await budget.fill("9");
    await budget.press("Enter");

    await heading(page, "Complete");
    expect([project.has("b.txt"), project.state().options.maxSessions]).toEqual([false, 9]);
    expect(await page.getByLabel("Tell the agents something").inputValue()).toBe("Half typed");
    expect(await page.innerText("#steering")).toContain("Keep it short");
    project.write({ "a.txt": "mine\n" });
    await button(page, "Apply to my folder").press("Enter");
    await page.getByRole("alert").getByText("conflicts with yours in a.txt").waitFor();
    await expectToFit(page, "apply");
    project.write({ "a.txt": "a\n" });
    await button(page, "Apply to my folder").press("Enter");
    await page.locator("#needs").waitFor({ state: "detached" });
    await until(() => project.has("b.txt"));

    const command = await page.innerText("footer code");
    expect((await project.longrun(...command.split(" ").slice(1), "--yes")).stdout).toContain("The receipt holds");
  });
});
