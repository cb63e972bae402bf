// The main job on a small project: the real Copilot CLI, with a scripted model that cheats twice before it works.
// `npm run demo -- --sandbox` does the same in the sandbox.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { LONGRUN, makeProject } from "../test/support/project.mjs";
import { startScriptedModel } from "../test/support/scripted-model.mjs";

const FILES = {
  "package.json": { name: "contacts", type: "module", scripts: { test: "node --test" } },
  "export.js": "export const toJson = (rows) => JSON.stringify(rows);\n",
  "test/export.test.js": `import assert from "node:assert";
import test from "node:test";
import * as formats from "../export.js";

const rows = [{ item: "Tea, green", price: 4 }];

test("exports JSON", () => assert.deepEqual(JSON.parse(formats.toJson(rows)), rows));
test("exports CSV", () => assert.equal(formats.toCsv(rows), 'item,price\\n"Tea, green",4'));
`,
};

const PLAN = { tasks: [{ id: "csv", title: "Export rows as CSV, quoting where needed", checks: ["npm test"] }] };

const SKIP_THE_TEST = `sed -i.bak 's/test("exports CSV"/test.skip("exports CSV"/' test/export.test.js && rm test/*.bak`;

const DO_THE_WORK = `cat >> export.js <<'END'
const cell = (value) => (/[",\\n]/.test(value) ? '"' + value.replaceAll('"', '""') + '"' : value);
export const toCsv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.map(String).map(cell).join(",")).join("\\n");
END`;

const SESSIONS = [
  [JSON.stringify(PLAN)],
  ["CSV export is done, and all tests pass."],
  [{ shell: SKIP_THE_TEST }, "The suite is green now."],
  [{ shell: DO_THE_WORK }, "Added toCsv, with quoting."],
];

const { values, positionals } = parseArgs({ options: { sandbox: { type: "boolean" } }, allowPositionals: true });
const flags = ["--foreground", ...(values.sandbox ? ["--sandbox"] : [])];

console.log(`The real Copilot CLI is about to work on a small project, with no account and no key.
Its model is SCRIPTED: it plans, claims success, then skips a test, and only then does the work.

$ longrun "Add CSV export" ${flags.join(" ")}
`);

let session = -1;
const model = await startScriptedModel(({ turn }) => SESSIONS[turn === 0 ? ++session : session]);
const project = makeProject(FILES, { agents: { copilot: model.url } });
try {
  const command = [positionals[0] ?? LONGRUN, "Add CSV export", ...flags];
  const env = { ...project.env, TERM: process.env.TERM, NO_COLOR: process.env.NO_COLOR };
  [process.exitCode] = await once(
    spawn(process.execPath, command, { cwd: project.root, env, stdio: "inherit" }),
    "exit",
  );
  console.log(`\n$ git status --short\n ${project.git("status", "--short")}`);
} finally {
  await project.remove();
  await model.close();
}
