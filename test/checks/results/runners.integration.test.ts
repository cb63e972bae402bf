import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { runCommand } from "../../../src/checks/command.js";
import { isWithin, narrowedTo, testsVanished } from "../../../src/checks/results/index.js";
import { readIfThere } from "../../../src/system/files.js";
import { PROJECTS } from "./runner-projects.js";

// A runner that is not on the PATH is left out. CI has these.
const IN_CI = ["node", "vitest", "python3", "pytest"];
const PATH = `${process.env.PATH}:${resolve("node_modules/.bin")}`;
const env = { PATH, HOME: process.env.HOME };

function lacks(need) {
  if (process.env.CI && IN_CI.includes(need)) return false;
  if (need !== "xdist") return !which.sync(need, { path: PATH, nothrow: true });
  return !spawnSync("pytest", ["-VV"], { env, encoding: "utf8" }).stdout?.includes("xdist");
}

function project(files) {
  const cwd = mkdtempSync(join(tmpdir(), "longrun 测试-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const write = (more) => {
    for (const [path, text] of Object.entries<string>(more)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
  };
  write(files);
  const site = { cwd, env, owner: "test", signal: new AbortController().signal, timeoutMs: 200_000 };
  return {
    cwd,
    write,
    run: (command, more = {}) => runCommand(command, { ...site, ...more }),
    narrow: (command, ...only) => narrowedTo(command, only, async (path) => readIfThere(join(cwd, path))),
  };
}

for (const [name, one] of Object.entries<any>(PROJECTS)) {
  test.skipIf(lacks(one.needs))(`${name} gives the same names in a whole and in a narrowed run`, async () => {
    const { cwd, run, narrow } = project({ ...one.files, ...one.second });
    const modules = /.*node_modules/.exec(which.sync(one.needs, { path: PATH, nothrow: true }) ?? "")?.[0];
    if (modules && ["jest", "mocha", "ava", "tape"].includes(one.needs))
      symlinkSync(modules, join(cwd, "node_modules"));
    const { passed, failed, skippedNames, unloaded } = one;

    const whole = await run(one.command);
    expect(whole.tests, whole.result.output).toMatchObject({ unloaded, foundNoTests: false });
    expect(whole.result.failed.toSorted()).toEqual([...(one.stopsAtLoad ? [] : failed), ...unloaded].toSorted());
    if (!one.stopsAtLoad) expect(whole.tests).toMatchObject({ passed, skippedNames });

    const alone = await run(await narrow(one.command, one.first));
    const ran = passed.length + failed.length;
    expect(alone.tests, alone.result.output).toMatchObject({
      passed,
      failed,
      skippedNames,
      unloaded: [],
      ran,
      skipped: 1,
    });
    expect(alone.result.passed).toBe(false);
    expect(passed.some((test) => unloaded.some((file) => isWithin(test, file)))).toBe(false);
  });
}

const NODE_TEST = "const { test } = require('node:test');";
const twoTests = `${NODE_TEST} const f = require('./f.js'); test('a', () => {}); test('b', () => f());`;

describe("node:test", () => {
  test.each([
    ["an empty file", "", { passed: [], failed: [], ran: 0 }],
    ["a file with no test", NODE_TEST, { passed: [], failed: [], ran: 0 }],
    ["an exit before the tests", `${NODE_TEST} process.exit(0)`, { passed: [], endedEarly: ["a.test.js"] }],
    ["a killed file", `${NODE_TEST} process.kill(process.pid, 9)`, { failed: ["a.test.js"], unloaded: [] }],
    ["a plain script", "require('assert').ok(1); process.exit(0)", { passed: ["a.test.js"] }],
    ["a plain script that fails", "require('assert').ok(0)", { failed: ["a.test.js"], unloaded: [] }],
    [
      "subtests",
      `${NODE_TEST} test('a # 1', async (t) => { await t.test('b', () => {}); await t.test('c', () => x); })`,
      { passed: ["a.test.js > a # 1 > b"], failed: ["a.test.js > a # 1 > c"] },
    ],
    [
      "a test that starts a failing runner",
      `${NODE_TEST} test('a', () => { require('child_process').spawnSync(process.execPath, ['-e', "${NODE_TEST} test('inner', () => x)"]) })`,
      { passed: ["a.test.js > a"], failed: [] },
    ],
  ])("reads %s", async (_, source, expected) => {
    expect((await project({ "a.test.js": source }).run("node --test")).tests).toMatchObject(expected);
  });

  test("names hold through make, a pipe and a second start, and the output and the files are untouched", async () => {
    const { cwd, run } = project({
      "a.test.js": `${NODE_TEST} test('a', () => {});`,
      "b.js": `${NODE_TEST} test('b', () => {});`,
      Makefile: "test:\n\t@node --test --test-reporter=tap | grep -x '# pass 1'\n\t@node b.js >/dev/null\n",
    });
    const { result, tests } = await run("make test");
    expect(result).toMatchObject({ passed: true, output: "# pass 1", ran: 2 });
    expect(tests.passed).toEqual(["a.test.js > a", "b.js > b"]);
    expect(readdirSync(cwd)).toHaveLength(3);
  });

  const script = "require('./f.js')();";
  const [broken, fixed] = ["module.exports = () => { throw 1 }", "module.exports = () => {}"];
  test.each([
    ["a fix", twoTests, broken, fixed, false],
    ["an exit on load", twoTests, broken, "process.exit(0)", true],
    ["an exit in a test", twoTests, broken, "module.exports = () => process.exit(0)", true],
    ["an exit where loading failed", twoTests, "(", "process.exit(0)", true],
    ["a fix where loading failed", twoTests, "(", fixed, false],
    ["a plain script that passes", script, broken, fixed, false],
    ["an exit under a plain script", script, broken, "process.exit(0)", true],
  ])("tests vanish or not after %s", async (_, tests, first, second, vanished) => {
    const { cwd, run, write } = project({ "a.test.js": tests, "f.js": first });
    const before = await run("node --test");
    write({ "f.js": second });
    const after = await run("node --test");
    expect(before.result.failed).toEqual([expect.stringMatching(/^a\.test\.js( > b)?$/)]);
    expect(testsVanished(before.result, after.tests, cwd) !== undefined).toBe(vanished);
  });
});

describe.skipIf(lacks("pytest"))("pytest", () => {
  const files = { "test_a.py": "def test_a(): pass" };

  test("a missing plugin is the cause", async () => {
    const { result } = await project({ ...files, "pytest.ini": "[pytest]\naddopts = --no-such-plugin" }).run("pytest");
    expect(result.cause).toMatch(/^it failed before any test ran: .*unrecognized arguments: --no-such-plugin$/);
  });

  test.each(["import os; os._exit(0)", "import pytest; pytest.exit('', 0)"])("%s is no end", async (exit) => {
    const { tests } = await project({ ...files, "test_b.py": `def test_b(): ${exit}` }).run("pytest");
    expect(tests.ran).toBeNull();
  });

  test("the project's own sitecustomize still runs", async () => {
    const { run } = project({ ...files, "own/sitecustomize.py": "print('own')" });
    const { result, tests } = await run("pytest -q | grep -x own", { env: { ...env, PYTHONPATH: "own" } });
    expect(result.passed).toBe(true);
    expect(tests.passed).toEqual(["test_a.py::test_a"]);
  });
});

test.skipIf(lacks("coverage"))("Python's coverage does not count the reporter", async () => {
  const { run } = project({ "test_a.py": "def test_a(): pass" });
  const { result } = await run("coverage run -m pytest >/dev/null && coverage report --fail-under 100");
  expect(result, result.output).toMatchObject({ passed: true, ran: 1 });
});

test.skipIf(lacks("go")).each(["go test -v ./... | grep -c '^--- '", "go test ./... | grep -v demo/ | tr -d 0-9"])(
  "`%s` prints what it does without LongRun",
  async (command) => {
    const { cwd, run } = project(PROJECTS.go.files);
    const plain = spawnSync(command, { cwd, env, shell: true, encoding: "utf8" }).stdout.trimEnd();
    expect((await run(command)).result.output).toBe(plain);
  },
);

test("a check has CI set, is watched, and leaves no folder and no secret", async () => {
  const { cwd, run } = project({ "a.test.js": `${NODE_TEST} test(process.env.A_TOKEN, () => {});` });
  const seen = [];
  const watch = (command) => ({ write: (chunk) => seen.push(`${chunk}`), close: () => seen.push(command) });
  expect((await run("echo $CI", { watch })).result.output).toBe("1");
  expect(seen).toEqual(["1\n", "echo $CI"]);
  const { result, tests } = await run("node --test >/dev/null; echo $LONGRUN_TEST_REPORTS >folder; echo $CI", {
    env: { ...env, CI: "false", A_TOKEN: "very-secret" },
  });
  expect(result.output).toBe("false");
  expect(tests.passed).toEqual(["a.test.js > ${A_TOKEN}"]);
  expect(() => readdirSync(readFileSync(join(cwd, "folder"), "utf8").trim())).toThrow(/ENOENT.*longrun-tests-/);
});
