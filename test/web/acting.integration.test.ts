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
  taskRow,
} from "./setup.js";

describe.skipIf(hasNoBrowser)("acting on a run in Chromium", { timeout: 300_000 }, () => {
  const visit = sharedBrowser();

  test("a run goes from its plan to its review with no terminal", async () => {
    const testOf = (name, value) =>
      `import assert from "node:assert";\nimport test from "node:test";\nimport { size } from "./size.js";\n` +
      `test("${name}", () => assert.equal(size, ${value}));\n`;
    const project = testProject({
      "package.json": { type: "module", scripts: { test: "node --test" } },
      "size.js": "export const size = 1;\n",
      "size.test.js": testOf("the size is one", 1),
      "../new.js": testOf("the size is two", 2),
    });
    const plan = {
      tasks: [{ id: "size", title: "Make the size two" }, ...fileTasks("a").tasks],
      assumptions: ["Two is enough"],
    };
    const agent = project.agent(`case $LONGRUN_ROLE-$LONGRUN_TASK_ID in
      planner-*) echo '${JSON.stringify(plan)}' ;;
      worker-size) echo "export const size = 2;" > size.js; cp ../new.js size.test.js ;;
      *) ${CREATE_FILE}; if grep -q "Say more" "$BRIEF"; then echo more >> b.txt; fi ;;
    esac`);
    await project.run("Grow it", "--approve-plan", "--agent", agent);
    const page = await visit((await startUi(project)).url);

    expect(await page.innerText("#planning")).toContain("Two is enough");
    await page.getByText("Edit the plan").click();
    const editor = page.getByLabel("The open tasks");
    const edited = (await editor.inputValue()).replaceAll("a.txt", "b.txt").replace("id: a", "id: b");
    await editor.fill(`${edited}\n  oops: [`);
    await button(page, "Save the plan").click();
    await page
      .getByRole("alert")
      .getByText(/^Line \d+/)
      .waitFor();
    await expectToFit(page, "plan");
    await editor.fill(edited);
    await button(page, "Save the plan").click();
    await page.locator(".plan", { hasText: "test -s b.txt" }).waitFor();
    await button(page, "Approve the plan").click();

    await heading(page, "Blocked");
    await page.getByRole("link", { name: "See the work" }).click();
    const size = taskRow(page, "size");
    await size.locator(".diff").first().getByText("the size is two").waitFor();
    expect(await size.locator(".facts > div").first().innerText()).toContain("the size is one");
    await expectToFit(page, "changed-test");
    await size.getByRole("button", { name: "Approve the work" }).click();
    await heading(page, "Complete");

    const created = taskRow(page, "b");
    await created.locator("> summary").click();
    await created.getByLabel("What is wrong").fill("Say more");
    await created.getByLabel("What is wrong").press("Control+Enter");
    await button(page, "Resume").click();
    await created.locator(".diff", { hasText: "+more" }).waitFor();
    await heading(page, "Complete");
    expect(project.state().tasks.map(({ id, evidence }) => `${id} ${evidence}`)).toEqual(["size judged", "b verified"]);
    await expectToFit(page, "review");
  });

  test("with two questions, the run waits for the second answer", async () => {
    const project = testProject({ "tasks.json": fileTasks("a", "b") });
    const ask = `report '{"status": "blocked", "question": "Which?"}'`;
    await project.run(
      "--tasks",
      "tasks.json",
      "--agent",
      project.agent(`if grep -q "This one" "$BRIEF"; then ${CREATE_FILE}; else ${ask}; fi`),
    );
    const page = await visit((await startUi(project)).url);
    const boxes = page.getByLabel("Your answer");
    for (const box of await boxes.all()) await box.fill("This one");
    await boxes.first().press("Control+Enter");
    await page.getByRole("status").getByText("its other blocked tasks").waitFor();
    await until(async () => (await boxes.count()) === 1);
    await boxes.press("Control+Enter");
    await heading(page, "Complete");
    expect(project.events("run.resumed")).toHaveLength(1);
    expect((await page.innerText("#questions")).match(/Which\?\s+You answered: This one/g)).toHaveLength(2);
  });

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
    expect(await page.getByLabel("Ask for more work").inputValue()).toBe("Half typed");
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
