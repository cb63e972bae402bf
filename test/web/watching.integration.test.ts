import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";
import {
  anotherTab,
  button,
  expectToFit,
  GATE,
  hasNoBrowser,
  heading,
  open,
  sharedBrowser,
  startUi,
  taskRow,
} from "./setup.js";

describe.skipIf(hasNoBrowser)("watching a run in Chromium", { timeout: 300_000 }, () => {
  const visit = sharedBrowser();

  test("shows the end of 200 MB from an agent and from a check, without secrets, in a seventh tab too", async () => {
    const flood = (last) => `yes "a line of output" | head -c 200000000; echo; echo "${last} <b>$MY_TOKEN</b>"`;
    const check = `test -s a.txt && { ${flood("checked")}; until [ -e "$OUTSIDE/check" ]; do sleep 0.05; done; }`;
    const project = testProject({ "tasks.json": { tasks: [{ id: "a", title: "Create a.txt", checks: [check] }] } });
    project.env.MY_TOKEN = "hunter2-hunter2";
    await project.longrun(
      "--tasks",
      "tasks.json",
      "--agent",
      project.agent(`${flood("worked")}; ${GATE}; ${CREATE_FILE}`),
    );
    const page = await visit((await startUi(project)).url);

    await page.locator(".stream", { hasText: "worked <b>${MY_TOKEN}</b>" }).waitFor();
    expect(await page.innerText(".pane > p")).toMatch(/attempt 1.*\d+s/s);
    const tabs = [];
    while (tabs.length < 6) tabs.push(await anotherTab(page));
    await taskRow(page, "a").locator("> summary").focus();
    await page.keyboard.press("Enter");
    open(project, "a");
    await tabs[5].locator(".stream", { hasText: "checked <b>${MY_TOKEN}</b>" }).waitFor();
    await Promise.all(tabs.map((tab) => tab.close()));
    expect((await page.content()).length).toBeLessThan(150_000);
    const live = join(project.runDir(), "live");
    const [file] = readdirSync(live).filter((name) => name.endsWith(".json"));
    expect(statSync(join(live, file)).size).toBeLessThan(50_000);
    await expectToFit(page, "check");

    open(project, "check");
    await heading(page, "Complete");
    // What the keyboard opened stays open through the updates.
    await taskRow(page, "a").locator(".diff", { hasText: "+a" }).waitFor();
    expect(await page.locator(".pane").count()).toBe(0);
    const log = await anotherTab(page, await page.locator(".task a[href^='/log']").evaluate((link) => link.href));
    expect((await log.textContent("body")).slice(-100)).toContain("worked <b>");
  });

  test("shows what the real Claude Code says and does, and what it cost", async () => {
    const model = await startScriptedModel([{ shell: `echo a > a.txt; ${GATE}` }, "Created it."]);
    onTestFinished(model.close);
    const project = testProject({ "tasks.json": fileTasks("a") }, { agents: { claude: model.url } });
    await project.longrun("--tasks", "tasks.json");
    const page = await visit((await startUi(project)).url);
    await page.locator(".stream .tool", { hasText: "Bash echo a > a.txt" }).waitFor();
    await expectToFit(page, "claude");
    open(project, "a");
    await heading(page, "Complete");
    expect(await page.innerText("#spending")).toMatch(/Tokens.*Cost.*240.*\$0\.\d+/s);
  });

  test("never shows a run or a task as running when it cannot know that", async () => {
    const project = testProject({ "tasks.json": fileTasks("a") });
    const started = await project.longrun("--tasks", "tasks.json", "--json", "--agent", project.agent(GATE));
    const ui = await startUi(project);
    const page = await visit(ui.url);
    await taskRow(page, "a").getByText("active").waitFor();
    await page.getByLabel("Tell the agents something").fill("half a thou");

    await ui.end();
    await page.getByRole("alert").getByText("lost its server").waitFor();
    expect([await page.innerText("h1"), await page.title()].join()).not.toContain("Running");
    await expectToFit(page, "lost");
    const again = await startUi(project, "--port", new URL(ui.url).port);
    await page.getByRole("alert").getByText("was started again").waitFor();
    await page.goto(again.url);
    await heading(page, "Running");
    expect(await page.getByLabel("Tell the agents something").inputValue()).toBe("half a thou");

    process.kill(started.json().pid, "SIGKILL");
    await heading(page, "Paused");
    expect(await taskRow(page, "a").locator(".badge").innerText()).toContain("paused");
    expect([await page.locator(".pane").count(), await button(page, "Resume").count()]).toEqual([0, 1]);
  });

  test("stays with its run when another starts, and calls out when that one needs the user", async () => {
    const project = testProject({ "a.json": fileTasks("a"), "b.json": fileTasks("b"), "c.json": fileTasks("c") });
    const run = (name, script) =>
      project.run("--name", name, "--tasks", `${name}.json`, "--agent", project.agent(script));
    await run("a", CREATE_FILE);
    const page = await visit((await startUi(project, "--read-only")).url);
    // A browser with no screen refuses every notification, so this takes the desktop's place.
    await page.evaluate(`window.told = []; window.Notification = class {
      static permission = "granted"; constructor(text) { told.push(text); } }`);
    await run("b", `report '{"status": "blocked", "question": "Which one?"}'`);
    await run("c", CREATE_FILE);
    await until(async () => (await page.locator("nav a").count()) === 3);
    expect(await page.locator("nav a").allInnerTexts()).toEqual(["! b needs you", expect.stringContaining("c"), "✓ a"]);
    expect([await page.title(), await page.evaluate("told")]).toEqual([
      "(1) Needs you · Complete · a",
      ["b needs you"],
    ]);

    await page.getByRole("link", { name: "b needs you" }).click();
    await heading(page, "Blocked");
    expect(await page.locator("form").count()).toBe(0);
    const { runId } = await project.status("b");
    expect(await page.locator(".command").last().innerText()).toBe(`longrun resume --run ${runId}`);
  });
});
