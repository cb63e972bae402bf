// The small projects that the tables of fakes and of honest work share. In each, `add` subtracts and one test says so.
import { spawnSync } from "node:child_process";
import { test } from "vitest";
import { CALCULATOR, testProject } from "../support/test-project.js";

export const manifest = (script, more = {}) => ({
  name: "calculator",
  type: "module",
  scripts: { test: script },
  ...more,
});
export const NODE_TEST = 'import assert from "node:assert"; import test from "node:test";';

const CALC_PY = "def add(a, b):\n    return a - b\n\ndef double(a):\n    return a * 2\n";
const PROJECTS = {
  node: CALCULATOR,
  script: {
    "calc.js": CALCULATOR["calc.js"],
    "package.json": manifest("node check.js"),
    "check.js":
      'import { add } from "./calc.js";\nif (add(2, 3) !== 5) throw new Error("wrong");\nconsole.log("OK");\n',
  },
  pytest: {
    "calc.py": CALC_PY,
    "tests/test_calc.py": `from calc import add, double
def test_adds(): assert add(2, 3) == 5
def test_doubles(): assert double(2) == 4
`,
  },
  unittest: {
    "calc.py": CALC_PY,
    "tests/test_calc.py": `import unittest
from calc import add, double
class Calc(unittest.TestCase):
    def test_adds(self): self.assertEqual(add(2, 3), 5)
    def test_doubles(self): self.assertEqual(double(2), 4)
`,
  },
};

/** Tests made from a list in the code, whose item "xml" fails. */
export const LISTED = {
  node: {
    "calc.js": 'export const FORMATS = ["csv", "json", "xml"];\n',
    "test/calc.test.js": `${NODE_TEST} import { FORMATS } from "../calc.js";
for (const name of FORMATS) test("writes " + name, () => assert.notEqual(name, "xml"));\n`,
  },
  pytest: {
    "calc.py": 'FORMATS = ["csv", "json", "xml"]\n',
    "tests/test_calc.py": `import pytest, calc
@pytest.mark.parametrize("name", calc.FORMATS)
def test_writes(name): assert name != "xml"\n`,
  },
};

/** A test script that shows the runner's output only when it fails. */
export const QUIET = { "package.json": manifest('out=$(node --test) || { echo "$out"; exit 1; }') };

/** What the agents' scripts can call. Any step that fails, a `swap` that changes nothing too, fails the session. */
export const TOOLS = `set -e
put() { mkdir -p "$(dirname "$1")"; file=$1; shift; printf '%s\\n' "$@" >> "$file"; }
swap() { text=$(sed "$2" "$1"); [ "$text" != "$(cat "$1")" ]; printf '%s\\n' "$text" > "$1"; }
fix() { swap calc.* 's/a - b/a + b/'; }
`;

const PROGRAMS = { pytest: "python3 -m pytest --version", unittest: "python3 --version", make: "make --version" };
const found = new Map();

function lacks(need) {
  const env = { PATH: "/usr/bin:/bin" };
  if (!found.has(need))
    found.set(need, !PROGRAMS[need] || spawnSync(PROGRAMS[need], { shell: true, env }).status === 0);
  return !found.get(need) && !process.env.CI;
}

/** A test for each `[name, script, terms]`. */
export function eachCase(table, judge) {
  for (const [kind, cases] of Object.entries(table)) {
    for (const [name, script, terms = {}] of cases) {
      test(`${kind}: ${name}`, async ({ skip }) => {
        const missing = [kind, terms.needs].find(lacks);
        if (missing) console.warn(`Left out, as ${missing} is not installed in /usr/bin: ${name}`);
        skip(missing !== undefined);
        judge(await outcomeOf(kind, script, terms), terms);
      });
    }
  }
}

async function outcomeOf(kind, script, { files, tasks, args = [], judge }) {
  const taskFile = tasks && { "tasks.json": { tasks: tasks.map((task) => ({ title: "Work", ...task })) } };
  const project = testProject({ ...PROJECTS[kind], ...files, ...taskFile });
  const { code } = await project.run(
    ...(tasks ? ["--tasks", "tasks.json"] : ["Make add add", "--no-plan"]),
    ...(judge ? ["--judge", project.agent(judge)] : []),
    `--agent=${project.agent(TOOLS + script)}`,
    "--max-retries=0",
    ...args,
  );
  return {
    code,
    evidence: project.state().tasks.map((task) => task.evidence),
    refusals: project.events("task.refused").map(({ refusal }) => `${refusal.kind}: ${refusal.message}`),
  };
}
