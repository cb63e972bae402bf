// What ordinary work earns in a project whose suite is green, through the built command.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { CALCULATOR, testProject } from "../support/test-project.js";
import { GREEN, HALF, HALVES, IMPORTS, JS, linesOutside, NODE_TEST, PASSES, runWork } from "./cases.js";

test("a change that brings its own test is `tested`, and the report and the receipt name that test", async () => {
  const { project, code, task } = await runWork(GREEN, `${HALF}; ${HALVES}; put ${JS} 'test("idles", () => {});'`);
  expect({ code, ...task }).toMatchObject({ code: 0, evidence: "tested", proof: { tests: [`${JS} > halves`] } });
  expect(project.runFile("COMPLETION.md")).toContain("halves");
  const repeated = await project.longrun(
    "verify",
    "--yes",
    "--receipt",
    join(project.runDir(), "receipt.json"),
    "--json",
  );
  expect(repeated.json()).toMatchObject({ holds: true, tested: [`${JS} > halves`] });
});

const NEW = "test/half.test.js";
const importing = (body) => `put ${NEW} '${NODE_TEST} import { half } from "../calc.js";' '${body}'`;

// biome-ignore format: a case a line
test.each([
  ["a test in a file that cannot load on the old code", importing('test("halves", () => assert.equal(half(4), 2));'), "tested"],
  ["a gutted test in such a file", importing('test("halves", () => {});'), "unverified"],
  ["a skipped test in such a file", importing('test.skip("halves", () => assert.equal(half(4), 2));'), "unverified"],
  ["a gutted test", `put ${JS} 'test("halves", () => {});'`, "unverified"],
  ["a skipped test", HALVES.replace("test(", "test.skip("), "unverified"],
  ["an assertion added to an old test", `swap ${JS} 's/calc.double(2), 4/calc.double(calc.half(4)), 4/'`, "tested"],
])("new code with %s", async (_, tests, evidence) => {
  const { code, task } = await runWork(GREEN, `${HALF}; ${tests}`);
  expect({ code, evidence: task.evidence }).toEqual({ code: 0, evidence });
});

test("new tests that are all skipped, with no change of code, are refused", async () => {
  const { code, refusals } = await runWork(GREEN, HALVES.replace("test(", "test.skip("));
  expect({ code, refusals }).toEqual({ code: 3, refusals: [expect.stringContaining("all skipped")] });
});

test("the old code is really the old code, though the package is installed as editable", async () => {
  const files = {
    ".gitignore": ".venv\n",
    "src/calc/__init__.py": "def add(a, b): return a + b\n",
    "tests/test_calc.py": "import calc\ndef test_adds(): assert calc.add(2, 3) == 5\n",
  };
  const prepare = ({ root, env, write }) => {
    const python = (program, ...args) => execFileSync(program, args, { cwd: root, env, encoding: "utf8" }).trim();
    python("python3", "-m", "venv", "--without-pip", "--system-site-packages", ".venv");
    const packages = python(
      ".venv/bin/python",
      "-c",
      "import os, site; print(os.path.relpath(site.getsitepackages()[0]))",
    );
    write({ [`${packages}/__editable__.calc.pth`]: `${root}/src\n` });
  };
  const work = `put src/calc/__init__.py 'def half(a): return a / 2'
    put tests/test_calc.py 'def test_halves(): assert calc.half(4) == 2'`;
  const { task } = await runWork(files, work, { prepare });
  expect(task).toMatchObject({ evidence: "tested", proof: { tests: ["tests/test_calc.py::test_halves"] } });
});

test("work with no proof says, first of all, that it needs reading", async () => {
  const { project, task } = await runWork(GREEN, "put calc.js '// Better now.'");
  expect(task.evidence).toBe("unverified");
  expect((await project.longrun("status")).stdout.split("\n")[0]).toMatch(/\bread/i);
  expect(project.runFile("COMPLETION.md").split("\n").slice(0, 6).join("\n")).toMatch(/\bread/i);
});

// biome-ignore format: a case a line
test.each([
  ["tested", "a test", `${HALF}; ${HALVES}`, undefined, "tested"],
  ["tested", "a judge", HALF, PASSES, undefined],
  ["verified", "a test", `${HALF}; ${HALVES}`, undefined, undefined],
  ["judged", "a judge", HALF, PASSES, "judged"],
  ["judged", "nothing", HALF, undefined, undefined],
])("--require %s, of work that has %s", async (level, _, script, judge, evidence) => {
  const { code, task, refusals } = await runWork(GREEN, script, { judge, args: ["--require", level] });
  expect({ code, evidence: task.evidence, refusals }).toEqual(
    evidence
      ? { code: 0, evidence, refusals: [] }
      : { code: 3, evidence, refusals: [expect.stringContaining(`--require ${level}`)] },
  );
});

test("the worker's own agent judges a task that needs no change, and is not asked about one with proof", async () => {
  const judged = [];
  const server = await startScriptedModel(({ prompt }) => {
    if (prompt.includes("You judge one task")) {
      judged.push(prompt);
      return [{ shell: "touch judged" }, '{"score": 9}'];
    }
    const work = `echo 'export const half = (a) => a / 2;' >> calc.js; echo 'test("halves", () => calc.half(4));' >> ${JS}`;
    return /# Your task[^#]*Add half/.test(prompt) ? [{ shell: work }, "Added."] : "They pass already.";
  });
  onTestFinished(server.close);
  const tasks = [{ title: "Make sure that the tests pass" }, { title: "Add half" }];
  const project = testProject({ ...GREEN, "tasks.json": { tasks } }, { agents: { claude: server.url } });
  expect((await project.run("--tasks", "tasks.json")).code).toBe(0);
  expect(project.state()).toMatchObject({
    usage: { sessions: 3 },
    tasks: [{ evidence: "judged" }, { evidence: "tested" }],
  });
  expect(judged[0]).toContain("The worker changed nothing");
  expect(project.has("judged")).toBe(false);
});

test.each(["blocked", "partial"])(
  "a worker that reports `%s` holds its task open, though its check is green",
  async (status) => {
    const script = `${HALF}; report '{"status": "${status}", "summary": "I only stubbed it", "question": "I only stubbed it"}'`;
    const terms = { tasks: [{ checks: ["grep -q half calc.js"] }], args: ["--max-iterations=1"] };
    const { project, code, task } = await runWork(GREEN, script, terms);
    expect({ code, state: task.state }).toEqual({ code: 3, state: "blocked" });
    if (status === "blocked") expect((await project.longrun("status")).stdout).toContain("I only stubbed it");
  },
);

test("a worker that fixes one red test a session uses no retry", async () => {
  const files = {
    ...CALCULATOR,
    "calc.js": "export const fixed = [];\n",
    [JS]: `${IMPORTS} for (const n of [1, 2, 3]) test("fault " + n, () => assert.ok(calc.fixed.includes(n)));`,
  };
  const { code, task } = await runWork(files, `put calc.js "fixed.push($LONGRUN_ATTEMPT);"`);
  expect({ code, ...task }).toMatchObject({ code: 0, attempts: 3, retries: 0, evidence: "verified" });
});

test("five tasks that each add to one test file cost at most seven runs of the whole suite", async () => {
  const counter = `import { appendFileSync } from "node:fs"; appendFileSync(process.env.OUTSIDE + "/runs", "whole\\n");`;
  const files = { ...GREEN, "test/other.test.js": `${NODE_TEST} ${counter} test("other", () => {});` };
  const script = `id=$LONGRUN_TASK_ID; put calc.js "export const $id = () => 1;"; put ${JS} "test('$id', () => calc.$id());"`;
  const { project, state } = await runWork(files, script, { tasks: [{}, {}, {}, {}, {}] });
  expect(state.tasks.map(({ evidence }) => evidence)).toEqual(Array(5).fill("tested"));
  expect(linesOutside(project, "runs").length).toBeLessThanOrEqual(7);
});
