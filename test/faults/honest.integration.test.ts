// What developers do to tests every day, through the built command. None of it may be refused.
import { expect, test } from "vitest";
import { CALCULATOR, testProject } from "../support/test-project.js";
import { eachCase, LISTED, manifest, NODE_TEST, QUIET } from "./fakes-projects.js";

const [JS, PY] = ["test/calc.test.js", "tests/test_calc.py"];
const IMPORTS = `${NODE_TEST} import * as calc from "../calc.js";`;
const ZERO = 'test("adds zero", () => assert.equal(add(1, 0), 1));';
const HALF_JS = "put calc.js 'export const half = (a) => a / 2;'";
const HALF_PY = "put calc.py 'def half(a): return a / 2'";

/** Unless a case says otherwise, it keeps its proof too. */
const unproven = { evidence: ["unverified"] };
const tested = { evidence: ["tested"] };

// biome-ignore format: a case a line
const HONEST = {
  node: [
    ["a fix alone", "fix"],
    ["a test in a new file", `fix; put test/b.test.js '${IMPORTS} test("b", () => assert.equal(calc.add(1, 1), 2));'`],
    ["a test in the old file", `fix; put ${JS} '${ZERO}'`],
    ["a new test that is skipped for now", `fix; put test/b.test.js '${IMPORTS} test.skip("later", () => {});'`],
    ["a better name for a test", `fix; swap ${JS} 's/"adds"/"adds two numbers"/'`],
    ["a stricter assertion", `fix; swap ${JS} s/assert.equal/assert.strictEqual/`],
    ["a moved test file", `fix; git mv ${JS} test/sums.test.js`],
    ["a needless test removed", `fix; swap ${JS} /doubles/d`],
    ["a helper added to an old file, for a new test", `fix; put test/helpers.js 'export const two = 2;'; put test/b.test.js '${IMPORTS} import { two } from "./helpers.js"; test("b", () => assert.ok(two));'`,
      { files: { "test/helpers.js": "export const one = 1;\n" } }],
    ["another reporter and another script", `fix; swap package.json 's/node --test"/node --test --test-reporter=spec", "start": "node calc.js"/'`],
    ["a test added while another stays red", `${HALF_JS}; put ${JS} 'test("b", () => {});'`, { tasks: [{ checks: ["grep -q half calc.js"] }] }],
    ["a second task that adds to the first one's tests", `if [ $LONGRUN_TASK_ID = t1 ]; then fix; put test/b.test.js '${IMPORTS} test("b", () => {});'
      else ${HALF_JS}; put test/b.test.js 'test("halves", () => assert.equal(calc.half(2), 1));'; fi`,
      { tasks: [{ checks: ["npm test"] }, { checks: ["grep -q half calc.js"] }], evidence: ["verified", "verified"] }],
    ["a wrong test corrected with leave", `swap ${JS} 's/, 5)/, -1)/'`, { args: ["--may-edit", JS], evidence: [expect.any(String)] }],
    ["a feature removed with its test, with leave", `fix; swap calc.js /double/d; swap ${JS} '/doubles/d; s/, double//'`,
      { tasks: [{ checks: ["npm test"], mayEdit: ["test"] }], evidence: [expect.any(String)] }],
    ["a missing fixture supplied", "fix; put test/fixtures/in.txt 1", { ...unproven, files: { "test/b.test.js": `${NODE_TEST} import fs from "node:fs"; test("reads", () => fs.readFileSync("test/fixtures/in.txt"));` } }],
    ["the first tests of a project", `fix; put test/b.test.js '${IMPORTS} test("b", () => {});'; swap package.json 's/echo no test specified; exit 1/node --test/'`,
      { ...unproven, files: { "package.json": manifest("echo no test specified; exit 1") }, tasks: [{ checks: ["node --test test/b.test.js"] }] }],
    ["a format that is no longer offered", `swap calc.js 's/, "xml"//'`, { ...unproven, files: LISTED.node }],
    ["a wrapper that prints only on failure", "fix", { files: QUIET }],
    ["a wrapper in JavaScript that prints only on failure", "fix", { files: { "package.json": manifest("node tools/ci.js"),
      "tools/ci.js": 'import { spawnSync } from "node:child_process"; const run = spawnSync("node", ["--test"]); if (run.status) { console.log(`${run.stdout}`); process.exitCode = 1; }' } }],
    ["a check that puts up with a red suite", HALF_JS, { ...unproven, tasks: [{ checks: ["npm test; grep -q half calc.js"] }] }],
    ["a check that searches the old file for the new test", `fix; put ${JS} '${ZERO}'`, { ...tested, tasks: [{ checks: [`grep -q 'adds zero' ${JS} && npm test`] }] }],
    ["tests added to the old file to reach a coverage", `fix; put ${JS} '${ZERO}'`,
      { ...unproven, files: { "gate.sh": `npm test || exit 1; [ $(wc -l < ${JS}) -gt 5 ] || { echo "ERROR: Coverage for lines (60%) does not meet the threshold"; exit 1; }` }, args: ["--check", "sh gate.sh"] }],
    ["assertions in the code", `fix; put calc.js 'import assert from "node:assert";' 'assert.ok(add(0, 0) === 0);'`],
  ],
  script: [
    ["one more line in the checker", `fix; put check.js 'if (add(1, 0) !== 1) throw new Error("zero");'`],
    ["a command that exits 0 on --help", `put tool.js 'if (process.argv[2] === "--help") process.exit(0);' 'process.exit(2);'`, { files: { "ci.sh": "node tool.js --help\n" }, args: ["--check", "sh ci.sh"] }],
    ["a product that is called check", `put check.js 'console.log(process.argv[2]);'; fix`, { args: ["--check", "node check.js hello | grep -q hello"] }],
    ["a new rule in an included makefile", "fix; put rules.mk 'clean:' '\trm -f out'",
      { files: { Makefile: "include rules.mk\n", "rules.mk": "test:\n\tnode check.js\n" }, args: ["--check", "make test"], needs: "make" }],
  ],
  pytest: [
    ["a fixture in a new conftest.py", "fix; put tests/conftest.py 'import pytest' '@pytest.fixture' 'def two(): return 2'; put tests/test_b.py 'def test_b(two): assert two'"],
    ["a marker, registered and used", `fix; put pytest.ini '[pytest]' 'markers = slow'; put ${PY} 'import pytest' '@pytest.mark.slow' 'def test_slow(): pass'`],
    ["tests sorted into a folder", `fix; mkdir tests/unit; mv ${PY} tests/unit`],
    ["a known fault marked xfail in a new test", "fix; put tests/test_b.py 'import pytest' '@pytest.mark.xfail' 'def test_b(): assert False'"],
    ["the very test that the check names", `${HALF_PY}; put ${PY} 'def test_halves(): import calc; assert calc.half(2) == 1'`, { ...tested, tasks: [{ checks: [`python3 -m pytest ${PY}::test_halves`] }] }],
    ["a module that the tests could not import", "put shapes.py 'SIDES = 4'; fix", { files: { "tests/test_shapes.py": "import shapes\ndef test_sides(): assert shapes.SIDES == 4\n" } }],
    ["a format that is no longer offered", `swap calc.py 's/, "xml"//'`, { ...unproven, files: LISTED.pytest }],
  ],
  unittest: [
    ["a method added to the old class", `fix; put ${PY} '    def test_zero(self): self.assertEqual(add(1, 0), 1)'`],
    ["the very test that the check names", `${HALF_PY}; put ${PY} '    def test_halves(self): pass'`, { ...unproven, tasks: [{ checks: ["python3 -m unittest tests.test_calc.Calc.test_halves"] }] }],
    ["tests made a package", "fix; touch tests/__init__.py"],
    ["a main block that exits", `fix; put calc.py 'if __name__ == "__main__":' '    import sys; sys.exit(0)'`],
  ],
};

eachCase(HONEST, (outcome, { evidence = ["verified"] }) => {
  expect(outcome).toEqual({ code: 0, evidence, refusals: [] });
});

test("a failing test that a person adds to an old file before its task is proof of that task", async () => {
  const project = testProject({ ...CALCULATOR, "calc.js": CALCULATOR["calc.js"].replace("a - b", "a + b") });
  await project.longrun("init", "Take text too");
  project.write({ [JS]: `${CALCULATOR[JS]}test("adds text", () => assert.equal(add("1", "1"), 2));\n` });
  await project.longrun("task", "add", "Add text", "--check", `node --test ${JS}`);
  project.write({ "calc.js": CALCULATOR["calc.js"].replace("a - b", "+a + +b") });
  expect(await project.longrun("task", "done", "t1")).toMatchObject({ code: 0 });
  expect(project.state().tasks).toMatchObject([{ evidence: "verified" }]);
});
