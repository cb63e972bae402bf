import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CHROMIUM, openBrowser } from "../support/browser.mjs";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

const isLeftOut = !CHROMIUM && !process.env.CI;
if (isLeftOut) process.stderr.write("Left out: the browser tests, since there is no chromium on PATH.\n");

describe.skipIf(isLeftOut)("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    browser = await openBrowser();
  });
  afterAll(() => browser.close());

  async function visit(url, options = {}) {
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    const [requests, errors] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(url);
    return { page, requests, errors };
  }

  test("the page follows a live run to its end, and the run does not depend on it", async () => {
    const project = testProject({ "tasks.json": fileTasks("first", "second") });
    const agent = project.agent(
      `echo "<b>at work</b>"; until [ -e "$OUTSIDE/$LONGRUN_TASK_ID" ]; do sleep 0.02; done; ${CREATE_FILE}`,
    );
    await project.longrun("--tasks", "tasks.json", "--agent", agent);
    const ui = project.start(["ui", "--no-open", "--json"]);
    const { url } = await until(() => JSON.parse(ui.output.stdout));
    const { page, errors } = await visit(url);
    const row = (id, standing) =>
      page
        .locator(".task", { hasText: `Create ${id}.txt` })
        .getByText(standing)
        .first();

    await row("first", "active").waitFor();
    await page.locator(".task summary").first().focus();
    await page.keyboard.press("Enter");
    writeFileSync(join(project.outside, "first"), "");
    await row("first", "verified").waitFor();
    await row("second", "active").waitFor();
    // What the keyboard opened stays open through the updates.
    expect(await page.locator(".task .diff").first().innerText()).toMatch(/^first\.txt.*\+first\s*$/s);
    const log = await page.locator(".task a[href^='/log']").first().getAttribute("href");
    expect(await (await visit(new URL(log, url).href)).page.innerText("body")).toContain("<b>at work</b>");

    writeFileSync(join(project.outside, "second"), "");
    await page.getByRole("heading", { name: "Complete" }).waitFor();
    expect(await page.title()).toMatch(/^Complete/);
    ui.child.kill("SIGINT");
    expect((await ui.done).code).toBe(0);
    await page.locator("nav .notice").waitFor();
    expect(errors).toEqual([]);
  });

  test("the report is one file that keeps agents' text as text, in the dark and on a phone", async () => {
    const markup = "<script>document.title='ran'</script><img src=missing.png> ![x](missing.png) \u001b[31m";
    const title = `${markup} ${"导出".repeat(40)} ${"w".repeat(120)}`;
    const project = testProject({ "tasks.json": { tasks: [{ id: "a", title, checks: ["test -s a.txt"] }] } });
    writeFileSync(join(project.outside, "markup"), markup);
    await project.run("导出订单", "--tasks", "tasks.json", "--agent", project.agent('cp "$OUTSIDE/markup" a.txt'));
    const { path } = (await project.longrun("report", "--out", "../sent/报告.html", "--json")).json();
    const url = pathToFileURL(path).href;
    const { page, requests } = await visit(url, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });

    await page.locator(".task summary").click();
    expect(await page.innerText(".diff")).toContain("<script>document.title='ran'</script>");
    expect(await page.innerText("body")).not.toContain("\u001b");
    expect([await page.locator("script, img").count(), requests]).toEqual([0, [url]]);
    expect(await page.innerText("h1")).toContain("完成");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    const [red] = (await page.evaluate("getComputedStyle(document.body).backgroundColor")).match(/\d+/);
    expect(Number(red)).toBeLessThan(64);
  });
});
