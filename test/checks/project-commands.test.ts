import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { describeProject, findProjectCommands, findTestCommand } from "../../src/checks/project-commands.js";

function project(files) {
  const root = mkdtempSync(join(tmpdir(), "longrun-project-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: 0o755 });
  }
  return root;
}

const node = { "package.json": '{"scripts":{"test":"jest"}}' };
const pytest = { "tests/test_a.py": "def test_a(): pass" };
const unittest = { "tests/test_a.py": "import unittest\nclass A(unittest.TestCase):\n  def test_a(self): pass" };
const PYTEST = "-m pytest -rpfE --continue-on-collection-errors";

test.each([
  [{}, undefined],
  [node, "npm test"],
  [{ "package.json": `\uFEFF${node["package.json"]}\r\n` }, "npm test"],
  [{ ...node, "pnpm-lock.yaml": "" }, "pnpm test"],
  [{ ...node, "bun.lock": "" }, "bun run test"],
  [{ "package.json": '{"packageManager":"yarn@4.1.0","scripts":{"test":"jest"}}' }, "yarn test"],
  [{ "package.json": JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) }, undefined],
  [{ "package.json": "null" }, undefined],
  [{ "package.json": "{", "go.mod": "" }, "go test -v ./..."],
  [pytest, `python3 ${PYTEST}`],
  [{ ...pytest, ".venv/bin/python": "" }, `.venv/bin/python ${PYTEST}`],
  [unittest, "python3 -m unittest discover -v -s tests"],
  [{ ...unittest, "tests/__init__.py": "" }, "python3 -m unittest discover -v"],
  [{ "pyproject.toml": "" }, undefined],
  [{ "Cargo.toml": "[workspace]" }, "cargo test --workspace --no-fail-fast"],
  [{ Makefile: "test := 1\n.PHONY: test\nall check: a\r\n\ttrue" }, "make check"],
  [{ Makefile: "test:\n\ttrue", ...pytest }, "make test"],
  [{ "pom.xml": "", mvnw: "" }, "./mvnw test -B --fail-at-end"],
  [{ "build.gradle.kts": "" }, "gradle test --continue"],
])("%j is tested by %s", (files, command) => {
  expect(findTestCommand(project(files))).toBe(command);
});

test("uses uv only where it is installed", () => {
  const root = project({ ...pytest, "uv.lock": "", "tools/uv": "" });
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("PATH", root);
  expect(findTestCommand(root)).toBe(`python3 ${PYTEST}`);
  vi.stubEnv("PATH", join(root, "tools"));
  expect(findTestCommand(root)).toBe(`uv run python ${PYTEST}`);
});

test("lists a project's own commands, and names its kind", () => {
  const root = project({ "package.json": '{"scripts":{"lint":"a","test":"b","build":"c","deploy":"d"}}' });
  expect(findProjectCommands(root)).toEqual(["npm run build", "npm test", "npm run lint"]);
  expect(describeProject(root)).toBe("Node (npm)");
});
