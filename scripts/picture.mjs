// Makes docs/picture.png: one real run, taken from its plan to its review on the page. The agent is the pinned
// Claude Code, and its model is scripted.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openBrowser } from "../test/support/browser.mjs";
import { makeProject, until } from "../test/support/project.mjs";
import { startScriptedModel } from "../test/support/scripted-model.mjs";

const WIDTH = 900;
const TASKS = [
  { id: "quote", title: "Quote commas and line breaks", checks: ["node --test test/quote.test.js"] },
  { id: "dates", title: "Format the dates", checks: ["node --test test/dates.test.js"] },
  { id: "csv", title: "Write the CSV file", checks: ["node --test test/csv.test.js"], dependsOn: ["quote"] },
];
const CODE = {
  quote: `export function quote(cell) {\n  return /[",\\n]/.test(cell) ? \`"\${cell.replaceAll('"', '""')}"\` : cell;\n}\n`,
  dates: "export const dates = (moment) => new Date(moment).toISOString().slice(0, 10);\n",
  csv: `import { quote } from "./quote.js";\n\nexport const csv = (rows) => rows.map((row) => row.map(quote).join()).join("\\n");\n`,
};
const TESTS = {
  quote: { "quotes a comma": ['"a,b"', `'"a,b"'`], "doubles a quotation mark": [`'5"'`, `'"5"""'`] },
  dates: { "writes the day": ["0", '"1970-01-01"'] },
  csv: { "writes a line for each order": ['[["a"], ["b"]]', '"a\\nb"'] },
};
const QUESTION = "Should dates be in UTC, or in the time zone of the shop?";

function testFile(id) {
  const cases = Object.entries(TESTS[id]).map(
    ([name, [given, wanted]]) => `test("${name}", () => assert.equal(${id}(${given}), ${wanted}));`,
  );
  const imports = ['assert from "node:assert"', 'test from "node:test"', `{ ${id} } from "../src/${id}.js"`];
  return [...imports.map((what) => `import ${what};`), ...cases].join("\n");
}

let goOn;
const pictured = new Promise((resolve) => (goOn = resolve));
const model = await startScriptedModel(async ({ prompt, turn }) => {
  const working = project.state().tasks.find((task) => task.session);
  if (!working) return JSON.stringify({ tasks: TASKS });
  const { id, checks } = working;
  if (id === "dates" && !prompt.includes("UTC, please"))
    return [
      { shell: `echo '${JSON.stringify({ status: "blocked", question: QUESTION })}' > "$LONGRUN_REPORT"` },
      "I have asked.",
    ];
  if (id === "csv" && turn === 5) await pictured;
  const file = (path) => ({ file_path: join(project.root, path) });
  return [
    { shell: "ls src test" },
    { shell: `cat test/${id}.test.js` },
    { tool: "Read", args: file(`src/${id}.js`) },
    { tool: "Write", args: { ...file(`src/${id}.js`), content: CODE[id] } },
    { shell: checks[0] },
    "The test passes now.",
  ];
});
const project = makeProject(
  Object.fromEntries([
    ["package.json", { type: "module", scripts: { test: "node --test" } }],
    ...TASKS.map(({ id }) => [`test/${id}.test.js`, testFile(id)]),
    ...TASKS.map(({ id }) => [`src/${id}.js`, `export function ${id}() {}\n`]),
  ]),
  { agents: { claude: model.url } },
);

const browser = await openBrowser();
try {
  await project.run("Let people download their orders as CSV", "--name", "csv-export", "--approve-plan");
  const ui = project.start(["ui", "--no-open", "--json"]);
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 1400 }, deviceScaleFactor: 1.5 });
  page.setDefaultTimeout(300_000);
  await page.goto((await until(() => JSON.parse(ui.output.stdout))).url);
  const parts = [];
  const picture = async (caption, first, last = first) => {
    await page.mouse.move(0, 0);
    const [top, bottom] = await Promise.all([first, last].map((part) => page.locator(part).first().boundingBox()));
    const clip = { x: 0, y: top.y - 10, width: WIDTH, height: bottom.y + bottom.height - top.y + 20 };
    const png = await page.screenshot({ clip });
    parts.push(
      `<p>${parts.length + 1}. ${caption}</p><img width=${WIDTH} src="data:image/png;base64,${png.toString("base64")}">`,
    );
  };

  await picture("Approve the plan", "#needs");
  await page.getByRole("button", { name: "Approve the plan" }).click();
  await page.locator(".stream", { hasText: TASKS[2].checks[0] }).waitFor();
  await page.getByLabel("Your answer").fill("UTC, please");
  await picture("Watch it work, and answer its questions", "h1", ".controls");
  await page.getByRole("button", { name: "Answer and go on" }).click();
  goOn();
  await page.getByRole("heading", { name: "Complete" }).waitFor();
  await page.locator(".task > summary").first().click();
  await page.locator(".diff").first().waitFor();
  await picture("Review the proof and the diff", "#tasks .card");

  const style =
    "body { margin: 0; font: 600 16px system-ui } p { margin: 0; padding: 8px 20px; background: #1b2129; color: #fff } img { display: block }";
  const sheet = await browser.newPage({ viewport: { width: WIDTH, height: 100 }, deviceScaleFactor: 1.5 });
  await sheet.setContent(`<style>${style}</style>${parts.join("")}`);
  writeFileSync(join(import.meta.dirname, "../docs/picture.png"), await sheet.screenshot({ fullPage: true }));
} finally {
  await browser.close();
  await project.remove();
  await model.close();
}
