import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { CHROMIUM, openBrowser } from "../support/browser.mjs";
import { until } from "../support/test-project.js";

export const hasNoBrowser = !CHROMIUM && !process.env.CI;
if (hasNoBrowser) process.stderr.write("Left out: the browser tests, since there is no chromium on PATH.\n");

export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };

/** In a worker's script: waits until `open` has been called for its task. */
export const GATE = 'until [ -e "$OUTSIDE/$LONGRUN_TASK_ID" ]; do sleep 0.05; done';
export const open = (project, name) => writeFileSync(join(project.outside, name), "");

/** One browser for the tests of a file. The function that it gives opens a tab, and fails the test on a script error. */
export function sharedBrowser() {
  let browser;
  beforeAll(async () => void (browser = await openBrowser()));
  afterAll(() => browser.close());
  return async (url, options = {}) => {
    const context = await browser.newContext({ viewport: { width: 1100, height: 800 }, ...options });
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().message));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    context.setDefaultTimeout(60_000);
    return anotherTab({ context: () => context, url: () => url });
  };
}

export async function anotherTab(page, url = page.url()) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return tab;
}

export async function startUi(project, ...flags) {
  const ui = project.start(["ui", "--no-open", "--json", ...flags]);
  const { url } = await until(() => JSON.parse(ui.output.stdout));
  const end = async () => {
    ui.child.kill("SIGINT");
    expect((await ui.done).code).toBe(0);
  };
  return { url, end };
}

export const heading = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const taskRow = (page, id) => page.locator(".task", { has: page.locator(`> summary b:text-is("${id}")`) });

/** Nothing may be wider than the window. With SCREENSHOTS set to a folder, the page is saved there to be looked at. */
export async function expectToFit(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(page.viewportSize().width);
}
