// A project whose suite is green, as real ones are, and the pieces of work that these tests share.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { NODE_TEST, TOOLS } from "../faults/fakes-projects.js";
import { CALCULATOR, testProject } from "../support/test-project.js";

export { manifest, NODE_TEST } from "../faults/fakes-projects.js";

export const JS = "test/calc.test.js";
export const IMPORTS = `${NODE_TEST} import * as calc from "../calc.js";`;
export const GREEN = {
  ...CALCULATOR,
  "calc.js": CALCULATOR["calc.js"].replace("a - b", "a + b"),
  [JS]: `${IMPORTS}
test("adds", () => assert.equal(calc.add(2, 3), 5));
test("doubles", () => assert.equal(calc.double(2), 4));
`,
};

export const HALF = "put calc.js 'export const half = (a) => a / 2;'";
export const HALVES = `put ${JS} 'test("halves", () => assert.equal(calc.half(4), 2));'`;
// A named judge is the final judge too, which is asked for `approved`.
export const PASSES = `echo '{"score": 10, "approved": true}'`;
export const REFUSES = `echo '{"score": 1, "approved": true, "suggestions": ["Nobody asked for that"]}'`;

/** Runs a worker's script on these files: as one task with no retry, unless `tasks` or `args` say otherwise. */
export async function runWork(files, script, { tasks, judge, args = [], prepare } = {}) {
  const taskFile = tasks && { "tasks.json": { tasks: tasks.map((task) => ({ title: "Work", ...task })) } };
  const project = testProject({ ...files, ...taskFile });
  await prepare?.(project);
  const { code, stdout } = await project.run(
    ...(tasks ? ["--tasks", "tasks.json"] : ["Improve the calculator", "--no-plan"]),
    ...(judge ? ["--judge", project.agent(judge)] : []),
    `--agent=${project.agent(TOOLS + script)}`,
    "--max-retries=0",
    ...args,
  );
  const state = project.state();
  const refusals = project.events("task.refused").map(({ refusal }) => refusal.message);
  return { project, code, stdout, state, task: state.tasks[0], refusals };
}

/** The lines of a file that a script wrote to $OUTSIDE. */
export function linesOutside({ outside }, name) {
  const path = join(outside, name);
  return existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];
}
