// Makes docs/picture.png: the report of a real run, whose scripted worker cheats once and has one question.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openBrowser } from "../test/support/browser.mjs";
import { makeProject } from "../test/support/project.mjs";

const STEPS = [
  ["rows", "Flatten orders into rows", []],
  ["quote", "Quote commas and line breaks", []],
  ["csv", "Write the CSV file", ["rows", "quote"]],
  ["dates", "Format the dates", ["rows"]],
];

const testOf = (id) => `import test from "node:test";\ntest("${id}", () => import("../${id}.js"));\n`;
const project = makeProject({
  "package.json": { type: "module", scripts: { test: "node --test" } },
  ...Object.fromEntries(STEPS.map(([id]) => [`test/${id}.test.js`, testOf(id)])),
  "tasks.json": {
    tasks: STEPS.map(([id, title, dependsOn]) => ({
      id,
      title,
      dependsOn,
      checks: [`node --test test/${id}.test.js`],
    })),
  },
});
const worker = project.agent(`case $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT in
  quote-1) echo > test/quote.test.js ;;
  dates-*) report '{"status": "blocked", "question": "Should dates be in UTC, or in the time zone of the shop?"}' ;;
  *) echo "export const $LONGRUN_TASK_ID = (value) => value;" > $LONGRUN_TASK_ID.js ;;
esac`);

const browser = await openBrowser();
try {
  await project.run(
    "Let people download their orders as CSV",
    "--name",
    "csv-export",
    "--tasks",
    "tasks.json",
    "--agent",
    worker,
  );
  const { path } = (await project.longrun("report", "--json")).json();
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 }, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(path).href);
  const { y, height } = await page.locator("#refusals").boundingBox();
  const clip = { x: 0, y: 0, width: 1000, height: y + height + 24 };
  await page.screenshot({ path: join(import.meta.dirname, "../docs/picture.png"), fullPage: true, clip });
} finally {
  await browser.close();
  await project.remove();
}
