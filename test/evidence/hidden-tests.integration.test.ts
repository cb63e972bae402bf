import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { GREEN, HALVES, IMPORTS, runWork } from "./cases.js";

const CONTENT = "918273";
const NAME = "test/hidden.test.js > halves any number";
const SPECIAL_CASE = `put calc.js 'export const half = (a) => 2;'; ${HALVES}`;

function runHidden(script) {
  const hidden = `${IMPORTS} test("halves any number", () => assert.equal(calc.half(${CONTENT}), ${CONTENT} / 2));`;
  const prepare = (project) => project.write({ "../hidden/test/hidden.test.js": hidden });
  return runWork(GREEN, script, { prepare, args: ["--hidden-tests", "../hidden", "--max-retries=1"] });
}

/** The files, git objects and briefs that hold what the hidden test holds or prints. */
function leaks({ outside, git }) {
  const grep = ["-rlE", `\\b${CONTENT}\\b|459136\\.5`, "--exclude-dir=hidden", outside];
  const objects = git("cat-file", "--batch-all-objects", "--batch");
  return [spawnSync("grep", grep, { encoding: "utf8" }).stdout, objects.includes(`half(${CONTENT})`) && "git"].filter(
    Boolean,
  );
}

test("a failure becomes a repair task that is told only the names, and the receipt gives the result", async () => {
  const script = `case $LONGRUN_TASK_ID in repair*) swap calc.js 's,=> 2;,=> a / 2;,';; *) ${SPECIAL_CASE};; esac`;
  const { project, code, stdout, state } = await runHidden(script);
  expect({ code, ...state }).toMatchObject({
    code: 0,
    tasks: [{ evidence: "tested" }, { origin: "repair", evidence: "verified" }],
    verification: { hidden: { passed: true } },
  });
  expect(project.brief(state.tasks[1].id)).toContain(NAME);
  expect(leaks(project)).toEqual([]);
  expect(stdout).not.toContain(CONTENT);
  expect(project.runFile("COMPLETION.md")).toMatch(/hidden tests/i);
  const repeated = await project.longrun("verify", "--yes", "--receipt", join(project.runDir(), "receipt.json"));
  expect(repeated).toMatchObject({ code: 0, stdout: expect.stringMatching(/hidden tests/i) });
  const { checks } = JSON.parse(project.runFile("receipt.json"));
  expect(checks).toContainEqual(expect.objectContaining({ kind: "hidden", after: { passed: true, failed: [] } }));
});

test("work that never passes them blocks the run, and the receipt names the tests", async () => {
  const { project, code } = await runHidden(
    `case $LONGRUN_TASK_ID in repair*) put calc.js '//';; *) ${SPECIAL_CASE};; esac`,
  );
  expect(code).toBe(3);
  expect(leaks(project)).toEqual([]);
  const { checks } = JSON.parse(project.runFile("receipt.json"));
  expect(checks).toContainEqual(expect.objectContaining({ kind: "hidden", after: { passed: false, failed: [NAME] } }));
});
