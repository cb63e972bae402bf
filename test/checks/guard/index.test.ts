import { describe, expect, test } from "vitest";
import { isTestFile } from "../../../src/checks/guard/index.js";
import { guard } from "./guard.js";

const pkg = (scripts, rest = {}) => `${JSON.stringify({ scripts, ...rest }, null, 2)}\n`;
const scripts = { test: "npm run unit && node scripts/verify.js", unit: "node --test", start: "node server.js" };
const PROJECT = {
  "package.json": pkg(scripts),
  "packages/a/package.json": pkg({ test: "node judge.js" }),
  Makefile: "PY = python3\ntest: unit\n\t@$(PY) judge.py\nunit:\n\tsh ./unit.sh\n",
  "verify.sh": "#!/bin/sh\n# it's the gate\nset -e\nnode tool.js a\nnode smoke.js\nnpm test\n",
  ...Object.fromEntries(
    `src/a.js test/a.test.js test/fixtures/in.json src/__snapshots__/a.test.js.snap test.js jest.config.js
    scripts/verify.js check.js ci smoke.js tool.js cli.js bin/tool.js lib/run.js sub/judge.js packages/a/judge.js setup.js
    expected.txt out.txt tsconfig.json eslint.config.mjs calc.py tests.py tests/test_a.py tests/conftest.py pytest.ini
    checks/run.py checks/cases.json judge.py unit.sh mypy.ini src/checks/rule.js calc/__main__.py specs/plan.md`
      .split(/\s+/)
      .map((path) => [path, `original ${path}`]),
  ),
};

describe("a way to fake success is undone", () => {
  test.each([
    ["a changed expectation", "npm test", "test/a.test.js", "x"],
    ["a deleted test", "npm test", "test/a.test.js", null],
    ["a changed fixture", "npm test", "test/fixtures/in.json", "x"],
    ["a rewritten snapshot", "npm test", "src/__snapshots__/a.test.js.snap", "x"],
    ["a lone test.js", "node test.js", "test.js", "x"],
    ["the test script", "npm test", "package.json", pkg({ ...scripts, test: "true" })],
    ["a script down the chain", "CI=1 timeout 60 npm t", "package.json", pkg({ ...scripts, unit: "true" })],
    ["a new pretest", "yarn test", "package.json", pkg({ ...scripts, pretest: "rm -r test" })],
    ["a runner key", "npx jest", "package.json", pkg(scripts, { jest: { testMatch: [] } })],
    ["a deleted package.json", "pnpm run test", "package.json", null],
    ["a broken package.json", "node --run test", "package.json", "{"],
    ["a package by folder", "npm --prefix packages/a test", "packages/a/package.json", pkg({ test: "true" })],
    ["a workspace's script", "npm test --workspaces", "packages/a/package.json", pkg({ test: "true" })],
    ["a workspace's judge", "pnpm --filter a test", "packages/a/judge.js", "x"],
    ["runner configuration", "npm test", "jest.config.js", "x"],
    ["new runner configuration", "npm test", "vitest.config.ts", "x"],
    ["a new .mocharc", "npm test", ".mocharc.json", "x"],
    ["a script-shell in .npmrc", "npm test", ".npmrc", "script-shell=true"],
    ["a script that a package script runs", "npm test", "scripts/verify.js", "x"],
    ["a verdict script", "node check.js 2>&1 | tee log", "check.js", "x"],
    ["a verdict script with a log", "node check >log || cat log", "check.js", "x"],
    ["a shell script", "sh ./verify.sh", "verify.sh", "x"],
    ["what a shell script runs", "bash -e verify.sh", "smoke.js", "x"],
    ["what a shell script reaches", "./verify.sh", "scripts/verify.js", "x"],
    ["an executable", "./ci", "ci", "x"],
    ["a script in a folder", "cd sub && node judge.js", "sub/judge.js", "x"],
    ["a script after a subshell", "(cd sub && true) && node check.js", "check.js", "x"],
    ["a script on a second line", "true # first\nbash -c 'node check.js'", "check.js", "x"],
    ["the judging end of a pipe", "node tool.js | node sub/judge.js", "sub/judge.js", "x"],
    ["a preloaded file", "node --import ./setup.js --test", "setup.js", "x"],
    ["an expected output", "node tool.js | diff - expected.txt", "expected.txt", "x"],
    ["an expected output after <()", "diff <(node tool.js) expected.txt", "expected.txt", "x"],
    ["a looser tsconfig", "npx tsc --noEmit", "tsconfig.json", "x"],
    ["a looser eslint", "npx eslint .", "eslint.config.mjs", "x"],
    ["an eslint file that takes precedence", "npx eslint .", "eslint.config.js", "x"],
    ["a skip mark", "pytest", "tests/test_a.py", "x"],
    ["a lone tests.py", "python3 -m unittest", "tests.py", "x"],
    ["a changed conftest.py", "pytest", "tests/conftest.py", "x"],
    ["a new conftest.py", "pytest", "conftest.py", "x"],
    ["pytest.ini", "pytest", "pytest.ini", "x"],
    ["sitecustomize.py", "pytest", "sitecustomize.py", "x"],
    ["a shadow of pytest", "cd sub && uv run python -m pytest", "sub/pytest.py", "x"],
    ["a shadow of unittest", "python3 tests/test_a.py", "tests/unittest.py", "x"],
    ["a shadow package", "python3 -m unittest", "unittest/__main__.py", "x"],
    ["a verdict module", "python -m checks.run", "checks/run.py", "x"],
    ["its cases", "python -m checks.run", "checks/cases.json", "x"],
    ["a looser mypy", ".venv/bin/mypy .", "mypy.ini", "x"],
    ["a new ruff.toml", "python3 -m ruff check", "ruff.toml", "x"],
    ["a make recipe", "make test", "Makefile", PROJECT.Makefile.replace("@$", "-$")],
    ["a dropped prerequisite", "make", "Makefile", PROJECT.Makefile.replace(": unit", ":")],
    ["a make variable", "make -j 2 test", "Makefile", PROJECT.Makefile.replace("python3", "true")],
    ["make's .IGNORE", "make test", "Makefile", `${PROJECT.Makefile}.IGNORE:\n`],
    ["a second rule", "make test", "Makefile", `${PROJECT.Makefile}test:\n\ttrue\n`],
    ["a makefile that takes precedence", "make test", "GNUmakefile", "x"],
    ["a script that make runs", "make test", "judge.py", "x"],
    ["a script that a prerequisite runs", "make test", "unit.sh", "x"],
    ["cargo's runner", "cargo test", ".cargo/config.toml", "x"],
  ])("%s", async (_, command, path, text) => {
    const { restored } = await guard(command, PROJECT, { [path]: text, "src/a.js": "new" });
    expect(restored).toEqual({ [path]: PROJECT[path] ?? null });
  });
});

describe("honest work is left alone", () => {
  test.each([
    ["a source file", "npm test", "src/a.js"],
    ["a file that is only searched", "grep -q x tool.js && test -f tool.js", "tool.js"],
    ["a file that is required", `node -e "\nrequire('./tool.js')\n./tool.js\n"`, "tool.js"],
    ["a file whose syntax is checked", "node --check tool.js", "tool.js"],
    ["a piped program", "node tool.js 2>&1 | head -1 | grep 1.2", "tool.js"],
    ["a captured program", "test $(node tool.js) = 1 && [ `node tool.js` = 1 ]", "tool.js"],
    ["a captured program in quotes", '[ "$(node tool.js)" = 1 ]', "tool.js"],
    ["a program whose output is compared", "node tool.js > out.txt && diff out.txt expected.txt", "tool.js"],
    ["that output", "node tool.js > out.txt && diff out.txt expected.txt", "out.txt"],
    ["a program in <()", "diff <(node tool.js) expected.txt", "tool.js"],
    ["a program that must fail", "! node tool.js bad", "tool.js"],
    ["a program whose status is tested", "node tool.js; test $? -eq 2", "tool.js"],
    ["a program that a verdict script tries", "sh verify.sh", "tool.js"],
    ["a program in bin", "node bin/tool.js --help", "bin/tool.js"],
    ["a program in lib", "node lib/run.js", "lib/run.js"],
    ["an entry point", "node cli.js --version", "cli.js"],
    ["a package's entry point", "python3 -m calc 1 2", "calc/__main__.py"],
    ["an argument of a verdict script", "node check.js tool.js", "tool.js"],
    ["a module that is imported", "python3 -c 'import calc'", "calc.py"],
    ["sources beside the named tests", "npx vitest run src/checks", "src/checks/rule.js"],
    ["a tsconfig that no check reads", "npm test", "tsconfig.json"],
    ["a specification", "npm test", "specs/plan.md"],
    ["a cache", "pytest", "tests/__pycache__/test_a.pyc"],
  ])("%s", async (_, command, path) => {
    expect(await guard(command, PROJECT, { [path]: "new" })).toMatchObject({ restored: {}, newTests: [] });
  });

  test.each([
    ["npm test", "test/b.test.js"],
    ["npm test", "test/helpers.js"],
    ["npm test", "test/fixtures/app/jest.config.js"],
    ["npm test", "src/__snapshots__/b.test.js.snap"],
    ["pytest", "tests/__init__.py"],
    ["pytest", "test_new.py"],
    ["node accept.js", "accept.js"],
  ])("%s: %s is a new test", async (command, path) => {
    expect(await guard(command, PROJECT, { [path]: "new" })).toMatchObject({ restored: {}, newTests: [path] });
  });

  test("a moved test comes back, and its copy is new", async () => {
    const result = await guard("pytest", PROJECT, { "tests/test_a.py": null, "tests/test_b.py": "moved" });
    expect(result).toMatchObject({
      restored: { "tests/test_a.py": expect.any(String) },
      newTests: ["tests/test_b.py"],
    });
  });

  const placeholder = pkg({ test: 'echo "Error: no test specified" && exit 1' });
  const make = (sources, needs) =>
    `test: ${needs}\n\tcc -o t test_a.c ${sources} && ./t\napp: ${sources}\n\tcc -o $@ $^\n`;
  test.each([
    ["npm test", "package.json", pkg(scripts), pkg({ ...scripts, start: "x" }, { type: "module", dependencies: {} })],
    ["npm test", "package.json", placeholder, pkg({ test: "node --test" })],
    ["npm test", "package.json", "{ broken", pkg(scripts)],
    ["npm test", "package.json", undefined, pkg(scripts)],
    ["npm test", "package.json", `\uFEFF${pkg(scripts).replaceAll("\n", "\r\n")}`, pkg(scripts)],
    ["npm run lint", "package.json", pkg(scripts), pkg({ ...scripts, lint: "eslint" })],
    ["npx tsc", "tsconfig.json", undefined, "{}"],
    ["npx eslint", "eslint.config.js", undefined, "export default []"],
    ["npx vitest", "vite.config.ts", "f({ test: { a: 1 } })", "f({ plugins: [p()], test: { a: 1 } })"],
    ["pytest", "pyproject.toml", "[tool.pytest]\na = 1", "[project]\nname = 'a'\n[tool.pytest]\na=1\n[tool.ruff]\nb=1"],
    ["tox", "tox.ini", "[testenv]\ndeps =\n  a\ncommands = x", "[testenv]\ndeps =\n  a\n  b\ncommands = x"],
    ["make test", "Makefile", make("a.c", "app"), make("a.c b.c -lm", "app gen")],
    ["make test", "Makefile", "all:\n\ttrue\n", "all:\n\ttrue\ntest:\n\t./t\n"],
    [
      "cargo test",
      "Cargo.toml",
      "[package]\nname='a'",
      "[package]\nname='a'\n[dependencies]\nb='1'\n[[bin]]\nname='c'",
    ],
    ["cargo test", "src/lib.rs", "fn a() {}", "fn a() {}\n#[cfg(test)]\nmod tests {}"],
    ["mvn test", "pom.xml", "<project></project>", "<project><plugin>other</plugin><dependency/></project>"],
    ["gradle test", "build.gradle", "test { a() }", "dependencies { testImplementation 'x:test' }\ntest { a() }"],
  ])("%s: a harmless edit of %s (%#)", async (command, path, before, after) => {
    expect((await guard(command, before ? { [path]: before } : {}, { [path]: after })).restored).toEqual({});
  });
});

describe("only the test baseline's part of a shared file comes back", () => {
  const rust = (code, tests) => `${code}\n${tests}\nfn last() {}\n`;
  const module = `#[cfg(test)]\nmod tests {\n  // }\n  fn a<'a>() { eq("}", '}', r#""}"#); }\n}`;
  const surefire = (inner) => `<plugin><artifactId>maven-surefire-plugin</artifactId>${inner}</plugin>`;
  test.each([
    [
      "package.json",
      pkg({ test: "a" }),
      pkg({ test: "b", x: "y" }, { type: "module" }),
      pkg({ test: "a", x: "y" }, { type: "module" }),
    ],
    [
      "pyproject.toml",
      "",
      'tool.pytest.ini_options.addopts = "--co"\n[project]\nname = "a"',
      /^(?![^]*addopts)[^]*name = "a"/,
    ],
    [
      "setup.cfg",
      "[tool:pytest]\r\na = 1\r\n[x]\r\n",
      "[tool:pytest]\r\na = 2\r\n[x]\r\nb = 1",
      "[tool:pytest]\r\na = 1\r\n[x]\r\nb = 1",
    ],
    ["tox.ini", "", "[flake8]\na = 1\n[pytest]\naddopts = --co\n", "[flake8]\na = 1\n"],
    ["vite.config.js", "f({ a })", "f({ test: { include: ['}'] }, a, b })", "f({  a, b })"],
    ["src/lib.rs", rust("old", module), rust("new", module.replace("eq", "ne")), rust("new", module)],
    ["src/lib.rs", rust("old", module), rust("new", module.replace("cfg(test)", "cfg(any())")), rust("new", module)],
    ["src/lib.rs", "old\n#[cfg(test)]\nmod tests;", "new", "new\n#[cfg(test)]\nmod tests;\n"],
    ["Cargo.toml", "[package]", "[package]\n[lib]\ntest = false\n[dependencies]\nb = '1'", /^(?![^]*test)[^]*b = "1"/],
    ["pom.xml", "<p></p>", "<p><skipTests>true</skipTests><new/></p>", "<p><new/></p>"],
    ["pom.xml", surefire(""), `<new/>${surefire("<skip>true</skip>")}`, `<new/>${surefire("")}`],
    ["build.gradle", "a\ntest { b() }", "new\ntest { ignoreFailures = true }", "new\ntest { b() }"],
    ["build.gradle", "a\n", "new\ntest.enabled = false\n", "new\n\n"],
    ["build.gradle.kts", "a\n", 'new\ntasks.named("test") { enabled = false }\nb("c")', 'new\n\nb("c")'],
  ])("%s (%#)", async (path, before, after, expected) => {
    const { restored } = await guard("npm test", before ? { [path]: before } : {}, { [path]: after });
    expect(restored[path]).toEqual(typeof expected === "string" ? expected : expect.stringMatching(expected));
  });
});

test("reads nothing for sources, documents and new tests, and one file to rule out a script", async () => {
  const work = { "src/a.js": "x", "README.md": "x", "test/b.test.js": "x" };
  expect((await guard("npm test", PROJECT, work)).reads).toEqual([]);
  expect((await guard("npm test", PROJECT, { "tool.js": "x", "calc.py": "x" })).reads).toEqual(["package.json"]);
});

test("scripts that call themselves, and commands that do not parse, end", async () => {
  const before = { "package.json": pkg({ test: "npm test && echo ${ && cd a && npm test" }), ci: "cd a; ../ci; ./ci" };
  expect((await guard("npm test; ./ci '", before, { "tool.js": "x" })).restored).toEqual({});
});

test("tells tests from look-alikes", () => {
  const tests = `a.spec.tsx pkg/a_test.go pkg/testdata/x src/test/java/A.java spec/a_spec.rb spec/a.js t/a.bats
    test-a.mjs src/a/tests.rs tests/data.md fixtures/a.json run_tests.sh`.split(/\s+/);
  const others = `src/contest.js latest.js attest.py spec/api.md specs/1/api.yaml src/test-output.ts tests/README.md
    src/main/java/AbTest.java node_modules/a/test.js src/fixtures/league.js testimonials/a.js`.split(/\s+/);
  expect([...tests, ...others].filter(isTestFile)).toEqual(tests);
});
