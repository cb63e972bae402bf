import { expect, test } from "vitest";
import { narrowedTo } from "../../../src/checks/results/index.js";

const A = "test/a.test.js";
const PY = "tests/test_a.py";
const json = (test, scripts = {}, more = {}) => ({
  "package.json": JSON.stringify({ scripts: { test, ...scripts }, ...more }),
});

/** The programs of the narrowed command, without the shell around them. */
async function narrowed(command, files, project) {
  const whole = await narrowedTo(command, [files].flat(), async (path) => project[path]);
  return whole?.replace(/^failed=0; | && exit \$failed$|export PATH="[^"]*" && | \|\| failed=1; }|{ |[()]/g, "");
}

test.each([
  ["node --test", A, `node --test ${A}`],
  ["node --import tsx --test 'test/**/*.ts'", "test/x/a.ts", "node --import tsx --test test/x/a.ts"],
  ["node --experimental-test-coverage --test-coverage-lines=90 --test test/", A, `node --test ${A}`],
  ["node --test", "test/my file.js", "node --test 'test/my file.js'"],
  ["node --test", "src/a.js", undefined],
  ["node --test other/", A, undefined],
  ["node --test", [A, "test/data.json"], undefined],
  ["mocha --require x test/", A, `mocha --require x ${A}`],
  [
    "mocha --reporter spec --bail --check-leaks test/ test/more/",
    "test/more/b.js",
    "mocha --reporter spec --bail --check-leaks test/more/b.js",
  ],
  ["c8 --100 -r text mocha", A, `mocha ${A}`],
  ["nyc --check-coverage mocha", A, `nyc --check-coverage=false mocha ${A}`],
  ["mocha", "test/support/b.js", undefined],
  ["mocha --recursive", "test/deep/b.js", "mocha --recursive test/deep/b.js"],
  ["mocha test/**/*.js", "test/x/y/b.js", undefined],
  ["mocha --unknown value", A, undefined],
  ["vitest run --coverage", A, `vitest run --coverage.enabled=false ${A}`],
  ["vitest run", "test/helper.js", undefined],
  ["cross-env TZ=UTC jest --coverage", A, `cross-env TZ=UTC jest --coverage=false --runTestsByPath ${A}`],
  [
    'NODE_OPTIONS="$NODE_OPTIONS --x" node --y node_modules/jest/bin/jest.js',
    A,
    `NODE_OPTIONS="$NODE_OPTIONS --x" node --y node_modules/jest/bin/jest.js --coverage=false --runTestsByPath ${A}`,
  ],
  ["xo && ava && tsd", "test.js", "ava test.js"],
  ["ava", "test/_helper.js", undefined],
  ["tape 'test/**/*.js' | tap-spec", A, `tape ${A}`],
  ["tsc && tsc --noEmit && mocha && ./upload", A, `tsc && mocha ${A}`],
  ["mocha unit && mocha test", [A, "unit/b.js"], `mocha unit/b.js && mocha ${A}`],
  ["cd web && jest", `web/${A}`, `cd web && jest --coverage=false --runTestsByPath ${A}`],
  ["mocha || true", A, undefined],
  ["mocha | grep passing", A, undefined],
  ["mocha $(find test)", A, undefined],
  ["./run-tests.sh", A, undefined],
])("the script `%s`, for %s, is %s", async (script, files, expected) => {
  expect(await narrowed("npm test", files, json(script))).toBe(expected);
});

test.each([
  [
    "npm test",
    A,
    json("npm run unit", { pretest: "npm run lint", lint: "eslint .", unit: "tape test/*.js" }),
    `tape ${A}`,
  ],
  ["yarn test", A, json("run-s lint unit", { lint: "standard", unit: "mocha" }), `mocha ${A}`],
  ["npm test -- -g adds", A, json("mocha"), `mocha -g adds ${A}`],
  ["npm test --workspaces", A, json("mocha"), undefined],
  ["npm test", A, json("npm test"), undefined],
  ["npm test", A, { ...json("mocha"), ".mocharc.yml": "spec: test/*.js" }, undefined],
  ["npm test", "test/a.ts", json("mocha", {}, { mocha: { extension: ["ts"] } }), "mocha test/a.ts"],
  ["npm test", A, json("ava", {}, { ava: { files: ["spec/*"] } }), undefined],
  ["python3 -m pytest -rpfE -k fast", PY, {}, `python3 -m pytest -rpfE -k fast ${PY}`],
  ["uv run pytest tests", PY, { "pyproject.toml": 'addopts = "--cov=a"' }, `uv run pytest --cov-fail-under=0 ${PY}`],
  ["pytest", "tests/conftest.py", {}, undefined],
  ["pytest", PY, { "setup.cfg": "[tool:pytest]\r\ntestpaths =\r\n  unit\r\n" }, undefined],
  ["pytest --ignore tests", PY, {}, undefined],
  [`pytest ${PY}::test_one`, PY, {}, undefined],
  ["python3 -m unittest discover -v -s tests", PY, {}, "python3 -m unittest discover -v -s tests -p test_a.py"],
  ["go vet ./... && go test -race -cover ./...", ["a/a_test.go", "a/b_test.go"], {}, "go test -race ./a"],
  ["go test", "a/a_test.go", {}, undefined],
  ["go test ./...", "a/a_test.go", { "a/go.mod": "module a" }, undefined],
  ["node --test", [], {}, undefined],
])("`%s`, for %s in %j, is %s", async (command, files, project, expected) => {
  expect(await narrowed(command, files, project)).toBe(expected);
});
