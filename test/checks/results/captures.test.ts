// The fixtures are what each runner wrote for a small project of ours, without stack frames and properties.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readTestOutput, readTests, whyNotStarted } from "../../../src/checks/results/index.js";

const captured = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");

function ended(more) {
  const root = mkdtempSync(join(tmpdir(), "longrun-results-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return { output: "", root, startedAt: 0, reports: () => [], ...more };
}

function withReport(command, buildFile, folder, xml) {
  mkdirSync(join(command.root, folder), { recursive: true });
  writeFileSync(join(command.root, buildFile), "");
  writeFileSync(join(command.root, folder, "TEST-demo.CalcTest.xml"), xml);
  return command;
}

test("cargo", () => {
  expect(readTestOutput(captured("cargo.txt"), "/project")).toMatchObject({
    passed: ["demo src/lib.rs > tests::ok", "api tests/api.rs > outer"],
    failed: ["demo src/lib.rs > tests::bad"],
    skippedNames: ["demo src/lib.rs > tests::later"],
    ran: 3,
  });
});

test("nextest", () => {
  expect(readTestOutput(captured("nextest.txt"), "/project")).toMatchObject({
    passed: ["demo > tests::ok", "demo::api > outer"],
    failed: ["demo > tests::bad"],
    ran: 3,
    skipped: 1,
  });
});

test("bun", async () => {
  const reports = (ending) => (ending === ".bun.xml" ? [captured("bun.xml")] : []);
  expect(await readTests(ended({ reports }))).toMatchObject({
    passed: ["test/a.test.ts > adds <&> 1"],
    failed: ["test/a.test.ts > suite > inner > bad", "test/b.test.ts"],
    skippedNames: ["test/a.test.ts > suite > later", "test/a.test.ts > suite > todo"],
    unloaded: ["test/b.test.ts"],
    ran: 2,
  });
});

test.each([
  ["maven.xml", "pom.xml", "core/target/surefire-reports"],
  ["gradle.xml", "build.gradle", "build/test-results/test"],
])("%s", async (name, buildFile, folder) => {
  expect(await readTests(withReport(ended({}), buildFile, folder, captured(name)))).toMatchObject({
    passed: ["demo.CalcTest > adds"],
    failed: ["demo.CalcTest > bad"],
    skippedNames: ["demo.CalcTest > later"],
    ran: 2,
  });
});

test.each([
  ["", null],
  ["> Task :test UP-TO-DATE", null],
  ["> Task :app:test UP-TO-DATE", 2],
])("a report from before the command, after the output %j, counts %s tests", async (output, ran) => {
  const command = ended({ output, startedAt: Date.now() + 60_000 });
  const tests = await readTests(
    withReport(command, "build.gradle", "app/build/test-results/test", captured("gradle.xml")),
  );
  expect(tests.ran).toBe(ran);
});

test("a report that was cut short names nothing", async () => {
  const command = withReport(ended({}), "pom.xml", "target/surefire-reports", captured("maven.xml").slice(0, -200));
  expect(await readTests(command)).toMatchObject({ passed: [], failed: [], ran: null, foundNoTests: false });
});

test("a class that does not compile is unloaded, and no fault of the runner's", () => {
  const output = captured("maven-uncompiled.txt");
  const tests = readTestOutput(output, "/project");
  expect(tests).toMatchObject({ failed: ["demo.NewTest"], unloaded: ["demo.NewTest"], ran: null });
  expect(whyNotStarted(output, tests)).toBeUndefined();
});
