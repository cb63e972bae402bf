// Work that changes what old tests expect goes to a judge or to the user, through the built command.
import { expect, test } from "vitest";
import { CALCULATOR } from "../support/test-project.js";
import { GREEN, HALF, HALVES, IMPORTS, JS, manifest, PASSES, REFUSES, runWork } from "./cases.js";

const TRIPLE = "swap calc.js 's/a \\* 2/a * 3/'";
const NEW_VALUE = `${TRIPLE}; swap ${JS} 's/(2), 4/(2), 6/'`;
const FIXTURE = {
  "test/fixtures/doubles.json": "[[2, 4]]\n",
  [JS]: `${IMPORTS} import fs from "node:fs";
for (const [a, b] of JSON.parse(fs.readFileSync("test/fixtures/doubles.json"))) test("doubles", () => assert.equal(calc.double(a), b));\n`,
};
const UNSUPPORTED = {
  "calc.js": 'export const reads = (format) => ["csv"].includes(format);\n',
  [JS]: `${IMPORTS}\nfor (const name of ["xml", "pdf"]) test("refuses " + name, () => assert.ok(!calc.reads(name)));\n`,
};
const OWN_RUNNER = {
  "package.json": manifest("node tools/runner.js test/calc.js"),
  "tools/runner.js": 'await import("../" + process.argv[2]);\n',
  "test/calc.js": GREEN[JS],
  [JS]: "",
};

// biome-ignore format: a case a line
test.each([
  ["a value in a test", {}, NEW_VALUE, ["doubles", "(2), 4", "(2), 6"]],
  ["a value in a JSON fixture", FIXTURE, `${TRIPLE}; swap test/fixtures/doubles.json s/4/6/`, ["doubles", "-[[2, 4]]", "+[[2, 6]]"]],
  ["an input that leaves a list of unsupported ones, for a test of its own", UNSUPPORTED,
    `swap calc.js 's/"csv"/&, "xml"/'; swap ${JS} 's/"xml", //'; put ${JS} 'test("reads xml", () => assert.ok(calc.reads("xml")));'`, ["refuses xml", "reads xml"]],
  ["a test that is renamed and split", {}, `${NEW_VALUE}; swap ${JS} s/doubles/triples/; put ${JS} 'test("triples 1", () => assert.equal(calc.double(1), 3));'`, ["doubles", "triples 1"]],
  ["a value in a test that was red already", { "calc.js": GREEN["calc.js"].replace("a * 2", "a") }, `swap calc.js 's/=> a;/=> a * 3;/'; swap ${JS} 's/(2), 4/(2), 6/'`, ["doubles", "(2), 6"]],
  ["a source file that moves", {}, `mkdir lib; mv calc.js lib; swap ${JS} s,../calc,../lib/calc,`, ["../calc.js", "../lib/calc.js"]],
  ["a runner that is replaced", OWN_RUNNER, "rm -r tools; swap package.json 's,tools/runner.js test/calc.js,--test,'; mv test/calc.js test/calc.test.js; swap test/calc.test.js s/adds/sums/", ["--test"]],
])("the judge sees %s", async (_, files, script, shown) => {
  const { project, code, task } = await runWork({ ...GREEN, ...files }, script, { judge: PASSES });
  expect({ code, evidence: task.evidence }).toEqual({ code: 0, evidence: "judged" });
  for (const text of ["Improve the calculator", ...shown]) expect(project.brief(task.id, 1, "judge")).toContain(text);
});

test.each([
  ["with no judge", undefined],
  ["after the judge's refusal", REFUSES],
])("%s, the block names `task approve`, which takes the work with no new session", async (_, judge) => {
  const { project, code, stdout, task } = await runWork(GREEN, NEW_VALUE, { judge });
  expect({ code, stdout }).toEqual({ code: 3, stdout: expect.stringContaining(`longrun task approve ${task.id}`) });

  const asAgent = project.start(["task", "approve", task.id], { env: { LONGRUN_ROLE: "worker" } });
  expect((await asAgent.done).code).toBe(2);
  expect((await project.longrun("task", "approve", task.id)).code).toBe(0);
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.state()).toMatchObject({
    state: "complete",
    tasks: [{ attempts: 1, evidence: "judged", changedTests: [{ file: JS, tests: [`${JS} > doubles`] }] }],
  });
  expect(project.read(JS)).toContain("(2), 6");
});

test("a feature that leaves with its test looks like a hidden fault, so only the user can take it", async () => {
  const { stdout, task } = await runWork(GREEN, `swap calc.js /double/d; swap ${JS} /doubles/d`, { judge: PASSES });
  expect(stdout).toContain(`longrun task approve ${task.id}`);
  expect(task.refusal.detail).toContain("add a test of the new behaviour");
});

test("a broken test of unittest is listed under its own file", async () => {
  const testOf = (name) =>
    `import unittest, calc\nclass T(unittest.TestCase):\n  def test_it(self): assert calc.${name} == 2\n`;
  const files = { "calc.py": "a = 2\nb = 2\n", "test_a.py": testOf("a"), "test_b.py": testOf("b") };
  const { task } = await runWork(files, "swap calc.py 2s/2/3/; swap test_b.py s/2/3/; put test_a.py '# Still two.'");
  expect(task.changedTests).toContainEqual({ file: "test_b.py", tests: ["test_b.T.test_it"] });
});

test("`task approve` never overrides a red check", async () => {
  const { project, task } = await runWork(GREEN, TRIPLE);
  expect(await project.longrun("task", "approve", task.id)).toMatchObject({ code: 1 });
  expect(project.state().tasks[0].state).not.toBe("done");
});

// biome-ignore format: a case a line
test.each([
  ["a test is bent and the code stays", CALCULATOR, `swap ${JS} 's/, 5)/, -1)/'`],
  ["a test that was red at the start is deleted beside other work", { ...GREEN, "calc.js": CALCULATOR["calc.js"] }, `${HALF}; ${HALVES}; swap ${JS} /adds/d`],
])("no judge is asked when %s", async (_, files, script) => {
  const { code, state, refusals } = await runWork(files, script, { judge: PASSES, tasks: [{}] });
  expect({ code, sessions: state.usage.sessions, refusals }).toEqual({ code: 3, sessions: 1, refusals: [expect.stringContaining("adds")] });
});
