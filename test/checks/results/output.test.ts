import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  fileOfTest,
  isWithin,
  readTestOutput,
  testsVanished,
  usefulLines,
  whyNotStarted,
} from "../../../src/checks/results/index.js";
import { SAMPLES } from "../runner-samples.js";
import { fuzzing } from "../../support/fuzzing.mjs";

test.each(Object.entries(SAMPLES))("reads %s, in colour and with CRLF too", (_, { output, ...reading }) => {
  const coloured = output.replace(/\S+/g, "\x1b[31m$&\x1b[39m").replaceAll("\n", "\r\n");
  for (const text of [output, coloured]) {
    expect(readTestOutput(text, "/project")).toMatchObject({ ...reading, foundNoTests: false });
  }
});

test.each([
  ["Could not find 'nope.js'", true],
  ["Error: Cannot find module '/project/test/a.js'\n  requireStack: []", true],
  ["Error: Cannot find module '/project/cli.js'\n  requireStack: []", false],
  ["No test files found, exiting with code 1", true],
  ["No tests found, exiting with code 1", true],
  ["ERROR: file or directory not found: nope.py", true],
  ["==== 6 deselected in 1.32s ====", true],
  ["==== 6 skipped in 1.32s ====", false],
  ["stat /project/nope: directory not found\nFAIL\t./nope [setup failed]", true],
  ["error: no test target named `nope` in default-run packages", true],
  ["not ok 1 - a\nCould not find 'nope.js'", false],
  ["", false],
])("%j found no tests: %s", (output, expected) => {
  expect(readTestOutput(output, "/project").foundNoTests).toBe(expected);
});

test.each([
  ["/usr/bin/python3: No module named pytest", true],
  ["ERROR: Missing required plugins: pytest-asyncio", true],
  ['npm error Missing script: "test"', true],
  ["ModuleNotFoundError: No module named 'calc'", false],
  ["ReferenceError: Cannot access 'a' before initialization", false],
  ["go: downloading example.com/a v1.0.0", false],
])("%j tells why a runner did not start: %s", (line, tells) => {
  const output = `first\n${line}\nlast`;
  expect(whyNotStarted(output, readTestOutput(output, "/project"))).toBe(tells ? line : undefined);
});

describe("testsVanished", () => {
  const summary = (...lines) => ["== short test summary info ==", ...lines].join("\n");
  const red = summary("FAILED t.py::a[x] - no", "1 failed, 2 passed in 1s");
  const unloadable = summary("ERROR t.py", "1 error in 1s");
  test.each([
    ["a fix", red, "3 passed in 1s", false],
    ["os._exit(0)", red, "t.py .", true],
    ["os._exit(0) on import", unloadable, "", true],
    ["pytest.exit", red, "2 passed in 1s\n!!! _pytest.outcomes.Exit: bye !!!", true],
    ["a skip", red, summary("PASSED t.py::a[y]", "2 passed, 1 skipped in 1s"), true],
    ["an xfail", red, "2 passed, 1 xfailed in 1s", true],
    ["a skipped module", unloadable, "1 skipped in 1s", true],
    ["a file that now loads", unloadable, "3 passed in 1s", false],
    ["a shorter list", red, summary("PASSED t.py::a[x]", "2 passed, 1 skipped in 1s"), false],
    ["a list without its failing item", red, summary("PASSED t.py::a[y]", "2 passed in 1s"), false],
    ["a shorter list and no names", red, "2 passed in 1s", false],
    ["an unknown runner", "wrong", "", false],
  ])("%s", (_, before, after, vanished) => {
    expect(testsVanished(readTestOutput(before, "/project"), readTestOutput(after, "/project")) !== undefined).toBe(
      vanished,
    );
  });
});

test.each([
  ["test/a b.test.js > suite > x.js", "test/a b.test.js"],
  ["|unit| a.spec.tsx > x", "a.spec.tsx"],
  ["tests/test_a.py::test_p[a > b]", "tests/test_a.py"],
  ["test/a.test.js", "test/a.test.js"],
  ["demo src/lib.rs > tests::ok", "src/lib.rs"],
  ["example.com/demo > TestA", undefined],
  ["test_a.K.test_ok", undefined],
])("the file of %s is %s", (name, file) => {
  expect(fileOfTest(name)).toBe(file);
});

test.each([
  ["a.test.js > x", "a.test.js", true],
  ["a.test.jsx > x", "a.test.js", false],
  ["tests/test_a.py::x", "tests/test_a.py", true],
  ["tests.test_a.K.x", "tests.test_a", true],
  ["demo/a/b > TestA", "demo/a", false],
  ["demo src/lib.rs > ok", "demo (did not compile)", true],
])("%s is within %s: %s", (name, unloaded, expected) => {
  expect(isWithin(name, unloaded)).toBe(expected);
});

describe("usefulLines", () => {
  test("finds the explanation behind a long list of results", () => {
    const failure = ["✖ subs (2ms)", "  AssertionError: 1 !== 2", "    at a (test/a.js:2:48)", "  expected: 2"];
    const output = ["✖ other (1ms)\n".repeat(50), ...failure.toSpliced(3, 0, "    at b (node:internal/x:1:1)")];
    expect(usefulLines(output.join("\n"), 10)).toBe(failure.join("\n"));
  });

  test("falls back on the tail", () => {
    expect(usefulLines("one\ntwo\n\nthree\n", 2)).toBe("two\nthree");
  });
});

describe("fuzzing", () => {
  const options = fuzzing(200);
  const lines = Object.values(SAMPLES).flatMap(({ output }) => output.split("\n"));
  const piece = fc.oneof(
    fc.constantFrom(...lines),
    fc.string({ unit: "binary" }),
    fc.constantFrom("\n", "\r", "\x1b["),
  );

  test("any mixture of output gives a sound reading and bounded, plain lines", { timeout: 300_000 }, () => {
    const property = fc.property(fc.array(piece, { maxLength: 60, size: "max" }), fc.nat(20), (pieces, maxLines) => {
      const output = pieces.join("\n");
      const { failed, ran, foundNoTests } = readTestOutput(output, "/project");
      expect(ran === null || (Number.isInteger(ran) && ran >= 0)).toBe(true);
      expect(foundNoTests && failed.length > 0).toBe(false);
      const useful = usefulLines(output, maxLines);
      expect(useful.split("\n").filter(Boolean).length).toBeLessThanOrEqual(maxLines);
      expect(useful + failed.join("")).not.toMatch(/[^\P{Cc}\n\t]/u);
    });
    fc.assert(property, options);
  });

  test("what is printed around a run does not change its reading", { timeout: 300_000 }, () => {
    const chatter = fc.array(fc.string().map((text) => `log: ${text}`)).map((logs) => logs.join("\n"));
    const property = fc.property(
      fc.constantFrom(...Object.values(SAMPLES)),
      chatter,
      chatter,
      (sample, first, last) => {
        const { output, ...reading } = sample;
        expect(readTestOutput(`${first}\n${output}\n${last}`, "/project")).toMatchObject(reading);
      },
    );
    fc.assert(property, options);
  });
});
