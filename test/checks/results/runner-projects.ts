// Small projects of one shape: in the first file a test passes, one fails and one is skipped; the second does not load.
const script = (test, more = {}) => JSON.stringify({ scripts: { test }, ...more });

const describeAndIt = `it("adds", () => {});
describe("suite", () => { it("bad", () => { throw new Error("no"); }); it.skip("later", () => {}); });`;
const JS = {
  passed: ["test/a.test.js > adds"],
  failed: ["test/a.test.js > suite > bad"],
  skippedNames: ["test/a.test.js > suite > later"],
  first: "test/a.test.js",
  second: { "test/b.test.js": "require('../missing.js');" },
  unloaded: ["test/b.test.js"],
  command: "npm test",
};
const flat = { failed: ["test/a.test.js > bad"], skippedNames: ["test/a.test.js > later"] };

const PYTEST = {
  needs: "pytest",
  files: {
    "tests/test_a.py": `import pytest
def test_ok(): pass
@pytest.mark.parametrize("x", ["a - b"])
def test_p(x): assert not x
class TestK:
    @pytest.mark.skip
    def test_later(self): pass`,
  },
  passed: ["tests/test_a.py::test_ok"],
  failed: ["tests/test_a.py::test_p[a - b]"],
  skippedNames: ["tests/test_a.py::TestK::test_later"],
  first: "tests/test_a.py",
  second: { "tests/test_b.py": "import missing" },
  unloaded: ["tests/test_b.py"],
};

export const PROJECTS = {
  "node:test": {
    ...JS,
    needs: "node",
    files: {
      "package.json": script("node --test --test-reporter=dot"),
      "test/a.test.js": `const { describe, it } = require("node:test"); ${describeAndIt}`,
    },
  },
  vitest: {
    ...JS,
    needs: "vitest",
    files: { "package.json": script("vitest --globals --maxWorkers 1"), "test/a.test.js": describeAndIt },
  },
  jest: {
    ...JS,
    needs: "jest",
    files: {
      "package.json": script("NODE_OPTIONS=--no-warnings jest -i --coverage", {
        jest: { coverageThreshold: { global: { lines: 100 } } },
      }),
      "test/a.test.js": describeAndIt,
    },
  },
  mocha: {
    ...JS,
    needs: "mocha",
    stopsAtLoad: true,
    files: { "package.json": script("c8 --100 mocha --require assert test/"), "test/a.test.js": describeAndIt },
  },
  "mocha in parallel": {
    ...JS,
    needs: "mocha",
    second: {},
    unloaded: [],
    files: { "package.json": script("mocha --parallel --jobs 2"), "test/a.test.js": describeAndIt },
  },
  ava: {
    ...JS,
    ...flat,
    needs: "ava",
    files: {
      "package.json": script("true && ava"),
      "test/a.test.js": `const test = require("ava");
test("adds", (t) => t.pass()); test("bad", (t) => t.fail()); test.skip("later", (t) => t.pass());`,
    },
  },
  tape: {
    ...JS,
    ...flat,
    needs: "tape",
    stopsAtLoad: true,
    files: {
      "package.json": script("tape 'test/**/*.js'"),
      "test/a.test.js": `const test = require("tape");
test("adds", async (t) => t.ok(1)); test("bad", async (t) => t.ok(0)); test.skip("later", async () => {});`,
    },
  },
  bun: {
    ...JS,
    needs: "bun",
    command: "bun run test",
    files: { "package.json": script("bun test"), "test/a.test.js": describeAndIt },
  },
  pytest: { ...PYTEST, command: "PYTHONPATH=src pytest -q --continue-on-collection-errors" },
  "pytest with xdist": { ...PYTEST, needs: "xdist", command: "pytest -n 2" },
  unittest: {
    needs: "python3",
    command: "python3 -m unittest discover -s tests",
    files: {
      "tests/test_a.py": `import unittest
class K(unittest.TestCase):
    def test_ok(self): pass
    def test_bad(self): self.fail()
    @unittest.skip("")
    def test_later(self): pass`,
    },
    passed: ["test_a.K.test_ok"],
    failed: ["test_a.K.test_bad"],
    skippedNames: ["test_a.K.test_later"],
    first: "tests/test_a.py",
    second: { "tests/test_b.py": "import missing" },
    unloaded: ["test_b"],
  },
  go: {
    needs: "go",
    command: "go test ./...",
    files: {
      "go.mod": "module demo\n\ngo 1.20\n",
      "a/a_test.go": `package a
import "testing"
func TestOk(t *testing.T) {}
func TestBad(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Error("no") }) }
func TestLater(t *testing.T) { t.Skip() }`,
    },
    passed: ["demo/a > TestOk"],
    failed: ["demo/a > TestBad", "demo/a > TestBad/x_y"],
    skippedNames: ["demo/a > TestLater"],
    first: "a/a_test.go",
    second: { "b/b_test.go": 'package b\nimport "testing"\nfunc TestB(t *testing.T) { missing() }' },
    unloaded: ["demo/b"],
  },
};
