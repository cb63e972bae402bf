import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { fix, setUp } from "../pr/setup.js";
import { hasGh } from "../support/fake-github.mjs";
import { testProject } from "../support/test-project.js";
import { sampleRun } from "../views/report/sample-run.js";
import { anotherTab, expectToFit, hasNoBrowser, PHONE, sharedBrowser, startUi, taskRow } from "./setup.js";

const MARKUP = `</textarea></div>"'><script>document.title='ran'</script><img src=missing.png> ![x](missing.png) \u001b[31m`;

describe.skipIf(hasNoBrowser)("reading a run in Chromium", { timeout: 300_000 }, () => {
  const visit = sharedBrowser();

  test("the page and the mailed report keep everyone's text as text, in the dark and on a phone", async () => {
    const text = `${MARKUP} ${"导出".repeat(40)} ${"w".repeat(120)}`;
    const tasks = [
      { id: "a", title: text, criteria: [text], checks: ["test -s a.txt # <img src=x>"] },
      { id: "b", title: text, dependsOn: ["a"], checks: ["cat a.txt; false"] },
    ];
    const project = testProject({ "tasks.json": { tasks } });
    const said = { summary: text, decisions: [{ text, why: text }] };
    writeFileSync(join(project.outside, "markup"), MARKUP);
    writeFileSync(join(project.outside, "a1"), JSON.stringify(said));
    writeFileSync(join(project.outside, "b1"), "{}");
    writeFileSync(join(project.outside, "b2"), JSON.stringify({ status: "blocked", question: text }));
    const agent = project.agent(`cp "$OUTSIDE/markup" a.txt; echo $LONGRUN_TASK_ID >> '<img src=x>.txt'
      cp "$OUTSIDE/$LONGRUN_TASK_ID$((LONGRUN_ATTEMPT > 1 ? 2 : 1))" "$LONGRUN_REPORT" # <img src=x>`);
    await project.run(`导出订单 ${text}`, "--name", "<img src=x>", "--tasks", "tasks.json", "--agent", agent);
    await project.longrun("steer", text);
    const { path } = (await project.longrun("report", "--out", "../sent/报告.html", "--json")).json();
    const page = await visit((await startUi(project)).url, PHONE);
    const mailed = await anotherTab(page, pathToFileURL(path).href);

    for (const [tab, scripts] of [
      [page, 1],
      [mailed, 0],
    ]) {
      await taskRow(tab, "a").locator("> summary").click();
      await tab.locator(".diff", { hasText: "<script>document.title='ran'</script>" }).first().waitFor();
      await tab.locator("#refusals summary").first().click();
      expect(await tab.innerText("body")).not.toContain("\u001b");
      expect(await tab.locator("script, img").count()).toBe(scripts);
      expect(await tab.innerText("h1")).toContain("受阻");
      const [red] = (await tab.evaluate("getComputedStyle(document.body).backgroundColor")).match(/\d+/);
      expect(Number(red)).toBeLessThan(64);
      await expectToFit(tab, `hostile-${scripts}`);
    }
  });

  test("300 tasks each have a row in the timeline, and the graph leads to them", async () => {
    const after = (n) =>
      n < 4 ? [] : [`t${n - 4}`, ...(n % 5 ? [] : [`t${n - 3}`]), ...(n % 31 ? [] : [`t${n - 22}`])];
    const tasks = Array.from({ length: 300 }, (_, n) => ({
      id: `t${n}`,
      title: `Port module ${n}`,
      dependsOn: after(n),
    }));
    const made = await sampleRun({ tasks });
    onTestFinished(() => rmSync(made.root, { recursive: true, force: true }));
    for (const { id } of tasks) await made.attempt(id, 3 + (id.at(-1) % 7));
    await made.after(1, { type: "run.paused", reason: { code: "stopped", message: "Stopped" } });
    const project = testProject();
    const ui = await startUi({ start: (args) => project.start(args, { cwd: made.root }) });
    const page = await visit(ui.url, PHONE);
    expect(await page.locator(".lane").count()).toBe(301);
    await page.locator(".graph a", { hasText: "t200 " }).click();
    await taskRow(page, "t200").getByText("Depends on").waitFor();
    await expectToFit(page, "many");
  });

  test.skipIf(!hasGh("a pull request on the page"))("a pull request shows its address and its rounds", async () => {
    const reviews = [{ comments: [{ path: "a.txt", body: "letter" }] }, {}];
    const { project, pull, review } = await setUp({ files: { "a.txt": "a\n" }, reviews });
    await review({ findings: [fix("letter", "echo b >> a.txt")] });
    const page = await visit((await startUi(project)).url, { colorScheme: "dark" });
    expect(await page.locator("#rounds a").getAttribute("href")).toBe(pull.url);
    expect(await page.locator("#rounds li").count()).toBe(project.state().pullRequest.rounds.length);
    await page.locator(".task > summary").click();
    await page.locator(".diff", { hasText: "+b" }).waitFor();
    await expectToFit(page, "pull-request");
  });
});
