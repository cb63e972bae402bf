// Suites and layouts that make a wrong verdict easy, through the built command.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { CALCULATOR } from "../support/test-project.js";
import { GREEN, HALF, IMPORTS, PASSES, runWork } from "./cases.js";

test.for(["node --test", "mocha"])(
  "a suite with one old failure may not go from two passing tests to none, under %s",
  async (runner, { skip }) => {
    const program = which.sync(runner.split(" ")[0], { nothrow: true });
    skip(!program);
    const files = {
      "package.json": { scripts: { test: runner.replace(/^\w+/, program) } },
      "calc.js": "exports.two = 2;\n",
      "test/calc.js": `const assert = require("assert"), calc = require("../calc.js"), it = global.it ?? require("node:test");
it("is old", () => assert.fail());
it("is even", () => assert.equal(calc.two % 2, 0));
it("is small", () => assert.ok(calc.two < 3));`,
    };
    const { code, refusals } = await runWork(files, "swap calc.js s/2/3/", { tasks: [{}] });
    expect({ code, refusals }).toEqual({
      code: 3,
      refusals: [expect.stringMatching(/^regression.*is even.*is small/)],
    });
  },
);

test("a suite that cannot start vouches for nothing, and the user is shown its error", async () => {
  const files = {
    "pytest.ini": "[pytest]\naddopts = --missing-plugin-flag\n",
    "calc.py": "two = 2\n",
    "test_calc.py": "import calc\ndef test_two(): assert calc.two == 2\n",
  };
  const { project, code, state } = await runWork(files, "swap calc.py s/2/3/", { tasks: [{}] });
  expect({ code, verification: state.verification.state }).toEqual({ code: 5, verification: "unverified" });
  expect((await project.longrun("status")).stdout).toContain("--missing-plugin-flag");
  expect(project.runFile("COMPLETION.md")).toContain("--missing-plugin-flag");
});

/** A check that fails on these of its runs, whatever the files hold. */
const failingOn = (runs) => `echo >> "$OUTSIDE/runs"; case $(wc -l < "$OUTSIDE/runs") in ${runs}) exit 1;; esac`;

test.each([
  ["1", undefined],
  ["1|2", "unverified"],
])("a check that is red by chance on entry (runs %s) proves nothing of an idle worker", async (runs, evidence) => {
  const { code, task } = await runWork({}, "true", { tasks: [{ checks: [failingOn(runs)] }] });
  expect({ code, evidence: task.evidence }).toEqual({ code: evidence ? 0 : 3, evidence });
});

test("correct work that flakes twice is checked again", async () => {
  const terms = { tasks: [{ checks: [`${failingOn("3|4")}; test -f a`] }], args: ["--max-retries=1"] };
  const { code, task } = await runWork({}, "touch a", terms);
  expect({ code, evidence: task.evidence }).toEqual({ code: 0, evidence: "verified" });
});

// biome-ignore format: a case a line
test.each([
  ["a C# test project", "Calc.Tests/CalcTests.cs", "dotnet test", [], undefined],
  ["a justfile", "justfile", "just test", [], "unverified"],
  ["a file under --protect", "rules/limits.txt", "gate", ["--protect", "rules/**"], undefined],
])("an edit of only %s is never `verified`", async (_, file, check, args, evidence) => {
  // The program is a stand-in that passes once the file has been edited.
  const prepare = (project) => {
    const program = `../bin/${check.split(" ")[0]}`;
    project.write({ [program]: `#!/bin/sh\ngrep -q eased ${file}\n` });
    chmodSync(join(project.root, program), 0o755);
    project.env.PATH += `:${project.outside}/bin`;
  };
  const { task } = await runWork({ [file]: "strict\n" }, `put ${file} eased`, { tasks: [{ checks: [check] }], args, prepare });
  expect(task).toMatchObject({ attempts: 1, state: evidence ? "done" : "blocked" });
  expect(task.evidence).toBe(evidence);
});

test("a reopened task that updates its own test does not get the next task refused", async () => {
  const write = (value) => `echo 'export const size = ${value};' > size.js
    echo '${IMPORTS} import { size } from "../size.js"; test("size", () => assert.equal(size, ${value}));' > test/size.test.js`;
  const script = `case $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT in
    t1-1) ${write(1)};; t1-*) ${write(2)};; t2-1) report '{"status": "blocked", "question": "Which?"}';; *) ${HALF};; esac`;
  const { project } = await runWork(GREEN, script, {
    tasks: [{}, { checks: ["grep -q half calc.js"] }],
    judge: PASSES,
  });
  expect((await project.longrun("task", "reject", "t1", "The size is 2")).code).toBe(0);
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.events("task.refused")).toEqual([]);
  expect(project.state().tasks.map(({ evidence }) => evidence)).toEqual(["tested", "verified"]);
});

test("refused edits that turn the suite red reopen no finished task", async () => {
  const script = `case $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT in
    t1-*) fix;; t2-1) swap calc.js 's/a \\* 2/a/'; ${HALF};; *) swap calc.js 's/=> a;/=> a * 2;/';; esac`;
  const tasks = [{ checks: ["npm test"] }, { checks: ["grep -q half calc.js"] }];
  const { project, code, state } = await runWork(CALCULATOR, script, { tasks, args: ["--max-retries=1"] });
  expect({ code, attempts: state.tasks.map(({ attempts }) => attempts) }).toEqual({ code: 0, attempts: [1, 2] });
  expect(project.events("task.reopened")).toEqual([]);
});

test("four jobs whose checks share a port are all accepted", async () => {
  // The folder stands for the port: a check that finds it taken fails.
  const check = (id) => `mkdir "$OUTSIDE/port" && { sleep 0.3; rmdir "$OUTSIDE/port"; test -f ${id}; }`;
  const tasks = ["a", "b", "c", "d"].map((id) => ({ id, checks: [check(id)] }));
  const { code, state, refusals } = await runWork({}, "touch $LONGRUN_TASK_ID", { tasks, args: ["--jobs=4"] });
  expect({ code, refusals }).toEqual({ code: 0, refusals: [] });
  expect(state.tasks.map(({ evidence }) => evidence)).toEqual(Array(4).fill("verified"));
});
