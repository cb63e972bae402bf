import { describe, expect, test } from "vitest";
import { isRunnableTest, isTestFile } from "../../../src/checks/guard/paths.js";
import { guard } from "./guard.js";

const JUST = `set shell := ["sh", "-c"]\nrunner := "node"\n\nfmt:\n  prettier .\n\n[group('a')]\ntest *args: unit\n  @npm test\n\nunit:\n  node judge.js\n`;
const TASK =
  "version: 3\ntasks:\n  test:\n    deps: [unit]\n  unit:\n    cmds:\n      - node judge.js\n  fmt: prettier .\n";
const PROJECT = {
  justfile: JUST,
  "Taskfile.yml": TASK,
  "deno.json": '{ /* ours */ "tasks": { "test": "deno run judge.js" } }',
  "composer.json": '{ "scripts": { "test": ["@unit"], "unit": "phpunit" } }',
  "package.json": '{ "scripts": { "test": "node --test" } }',
  Rakefile: 'task(:test) { sh "npm test"; ruby "scripts/verify.rb" }',
  "tox.ini": "[testenv]\ncommands = python scripts/verify.py\n",
  "judge.js": "original",
  "data/prices.csv": "original",
  ".github/workflows/ci.yml": "original",
};

describe("the tasks of a task runner", () => {
  test.each([
    ["just test", "justfile", JUST.replace("@npm test", "true"), "@npm test"],
    ["just test", "justfile", JUST.replace("node judge.js", "true"), "node judge.js"],
    ["just test", "justfile", JUST.replace('"sh"', '"true"'), '"sh"'],
    ["just", "justfile", JUST.replace("prettier .", "true"), "prettier ."],
    ["just test", "judge.js", "x", "original"],
    ["just test", "package.json", '{ "scripts": { "test": "true" } }', "node --test"],
    ["task test", "Taskfile.yml", TASK.replace("node judge.js", "exit 0"), "node judge.js"],
    ["task test", "judge.js", "x", "original"],
    ["deno task test", "deno.json", '{ "tasks": { "test": "true" } }', "deno run judge.js"],
    ["composer run-script test", "composer.json", PROJECT["composer.json"].replace("phpunit", "true"), "phpunit"],
    ["bundle exec rake test", "package.json", '{ "scripts": { "test": "true" } }', "node --test"],
  ])("%s: %s comes back (%#)", async (command, path, text, original) => {
    expect((await guard(command, PROJECT, { [path]: text })).restored).toEqual({
      [path]: expect.stringContaining(original),
    });
  });

  test.each([
    ["just test", "justfile", `${JUST.replace("prettier", "biome")}\nport := "80"\nserve:\n  node app.js\n`],
    ["just test", "justfile", JUST.replaceAll("\n", "\r\n")],
    ["task test", "Taskfile.yml", TASK.replace("prettier", "biome")],
    ["deno task test", "deno.json", '{ "imports": {}, "tasks": { "test": "deno run judge.js" } }'],
    ["composer test", "composer.json", PROJECT["composer.json"].replace("{", '{ "require": {},')],
  ])("%s: another part of %s is free (%#)", async (command, path, text) => {
    expect(await guard(command, PROJECT, { [path]: text })).toMatchObject({ restored: {}, mayDefineChecks: [] });
  });
});

describe("files that might define a check", () => {
  test.each([
    ["bundle exec rake test", "Rakefile"],
    ["rake test", "scripts/verify.rb"],
    ["bin/rails test", "lib/tasks/test.rake"],
    ["tox", "scripts/verify.py"],
    ["just lint", "justfile"],
    ["cmake -B build && ctest --test-dir build", "src/CMakeLists.txt"],
    ["dotnet test", "Calc.sln"],
    ["swift test", "Package.swift"],
    ["mix test", "mix.exs"],
    ["go run ./scripts/check", "scripts/check/main.go"],
    ["lua check.lua", "check.lua"],
    ["docker compose run tests", "compose.yaml"],
    ["npx gulp test", "gulpfile.js"],
    ["rubocop", ".rubocop.yml"],
  ])("%s: %s", async (command, path) => {
    expect((await guard(command, PROJECT, { [path]: "x", "src/a.js": "x" })).mayDefineChecks).toEqual([path]);
  });

  const paths = "src/a.js a.py go.mod Cargo.toml justfile Rakefile CMakeLists.txt test.json checks.txt Dockerfile";
  const work = Object.fromEntries(paths.split(" ").map((path) => [path, "x"]));
  test.each([
    "npm test",
    "pytest",
    "go test ./...",
    "cargo test",
    "test -s checks.txt",
    "grep -q a checks.txt",
    "node -e 1",
  ])("none for %s", async (command) => expect((await guard(command, PROJECT, work)).mayDefineChecks).toEqual([]));
});

test("protected files, and CI's configuration when asked, are part of the test baseline", async () => {
  const work = { "data/prices.csv": "x", "data/new.csv": "x", ".github/workflows/ci.yml": "x" };
  expect((await guard("npm test", PROJECT, work)).restored).toEqual({});
  expect(
    await guard("npm test", PROJECT, work, { ci: true, protect: (path) => path.startsWith("data/") }),
  ).toMatchObject({
    restored: { "data/prices.csv": "original", ".github/workflows/ci.yml": "original" },
    newTests: ["data/new.csv"],
  });
});

test("tells tests, what they share, and the product apart", () => {
  const tests =
    `Calc.Tests/CalcTests.cs src/Calc.UnitTests/AddTest.cs Tests/CalcTests/AddTests.swift tests/Unit/AddTest.php
    test/add_test.exs test/add_test.dart src/commonTest/kotlin/AddTest.kt spec/add_spec.rb src/add_unittest.cc
    features/add.feature test/add.js tests/test_utils.py pkg/a_test.go tests/cli.rs src/utils.test.ts`.split(/\s+/);
  const shared = `Calc.Tests/Calc.Tests.csproj tests/conftest.py tests/__init__.py test/helpers.js test/test_helper.exs
    spec/spec_helper.rb test/fixtures/a.test.js tests/common/mod.rs src/__snapshots__/a.test.js.snap test/cases.json
    tests/TestCase.php test/support/server.ts`.split(/\s+/);
  const product = "Calc/Calc.cs Contests/List.cs Calc.Tests/obj/Debug/a.cs lib/calc.ex src/latest.cpp".split(" ");
  const all = [...tests, ...shared, ...product];
  expect(all.filter(isTestFile)).toEqual([...tests, ...shared]);
  expect(all.filter(isRunnableTest)).toEqual(tests);
});
