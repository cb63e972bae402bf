import fc from "fast-check";
import { expect, test } from "vitest";
import { readMissionFile, renderMissionFile } from "../../src/task-files/mission-file.js";
import { fuzzing } from "../support/fuzzing.mjs";
import { task } from "./files.js";

const plan = {
  deliverables: ["docs/export.md"],
  checks: ["npm test"],
  tasks: [
    task("model", "Add the rows"),
    task("csv", "Write CSV", { criteria: ["Quotes commas"], checks: ["npm test -- csv"], dependsOn: ["model"] }),
  ],
};
const rendered = renderMissionFile({ goal: "Export orders.", limits: ["No new packages"], ...plan }, "en");

test("renders a file that a person can read", () => {
  expect(rendered.slice(rendered.indexOf("## Goal"))).toBe(`## Goal

Export orders.

## Deliverables

- \`docs/export.md\`

## Checks

- \`npm test\`

## Limits

- No new packages

## Tasks

- [ ] Add the rows {#model}
- [ ] Write CSV {#csv}
  - Quotes commas
  - check: \`npm test -- csv\`
  - depends on: \`model\`
`);
});

test("reads a person's edits", () => {
  const edited = `\uFEFF${rendered}- [ ] Tell the team\n\n## Later\n- [ ] Excel`
    .replace("- `npm test`\n", "- `npm test`\n\n```sh\nnpm run lint\n```\n")
    .replace("- `docs/export.md`", "* docs/CSV export.md")
    .replaceAll("\n", "\r\n");
  expect(readMissionFile(edited)).toMatchObject({
    deliverables: ["docs/CSV export.md"],
    checks: ["npm test", "npm run lint"],
    tasks: [
      ...plan.tasks,
      task("t3", "Tell the team"),
      task("t4", "Excel", { optional: true, optionalBecause: 'it is under the heading "Later"' }),
    ],
  });
});

test("text without the marker is an ordinary mission", () => {
  expect(readMissionFile("Say what `<!-- LONGRUN:MISSION -->` is for.\n## Tasks\n- [ ] a")).toBeUndefined();
});

test("a broken edit is refused by line", () => {
  expect(() => readMissionFile(rendered.replace("`npm test`", "it works"))).toThrow(/Line 16: .*backticks/);
  expect(() => readMissionFile(rendered.replace("{#model}", ""))).toThrow(/Line 25: .*"model", which is unknown/);
});

test("awkward text survives the round trip", () => {
  const pieces = [
    "`",
    "```",
    "~~~",
    "[ ]",
    "[x]",
    "- ",
    "* ",
    "\n",
    " ",
    "  ",
    "\t",
    "## Tasks",
    "check: ",
    "检查：",
    "中文",
    "a",
  ];
  const more = ["<!--", "-->", "{#x}", "1. ", "T002 ", "\\", "> ", "---", "none", ",", "(b)", "$HOME", "\u2028"];
  const text = fc
    .array(fc.constantFrom(...pieces, ...more), { minLength: 1, maxLength: 6 })
    .map((parts) => parts.join("").trim() || "a");
  const line = text.map((value) => value.replace(/\s+/g, " "));
  const [texts, lines] = [text, line].map((each) => fc.array(each, { maxLength: 2 }));
  const fields = fc.record({
    title: line,
    criteria: texts,
    checks: texts,
    mayEdit: lines,
    images: lines,
    done: fc.boolean(),
  });
  const tasks = fc
    .array(fields, { maxLength: 3 })
    .map((all) => all.map((each, index) => task(`任务-${index}`, "", { ...each, dependsOn: index ? ["任务-0"] : [] })));
  const mission = fc.record({ goal: text, limits: texts, deliverables: lines, checks: texts, tasks });
  fc.assert(
    fc.property(mission, fc.constantFrom("en", "zh"), (value, language) => {
      const { deliverables, checks, tasks } = value;
      expect(readMissionFile(renderMissionFile(value, language))).toEqual({ deliverables, checks, tasks });
    }),
    fuzzing(60),
  );
});
