import { expect, test } from "vitest";
import { testProject } from "../support/test-project.js";
import { idleProgram, isGroup } from "./program.js";

test("a command that takes [run] takes --run, and all take --json but those that speak a protocol", async () => {
  const commands = [...(await idleProgram()).commands].filter(([, command]) => !isGroup(command));
  const without = (flag) => commands.filter(([, { options }]) => !options.some(({ long }) => long === flag));
  expect(without("--run").filter(([, command]) => command.usage().includes("[run]"))).toEqual([]);
  expect(without("--json").map(([name]) => name)).toEqual(["hook", "complete"]);
});

test("what is given twice is refused, and neither is dropped unseen", async () => {
  const project = testProject();
  for (const name of ["one", "two"]) await project.longrun("init", "Anything", "--name", name);
  expect((await project.longrun("report", "--run", "one")).stdout).toMatch(/-one\/report.html/);
  for (const line of ["status one --run two", "verify one --receipt receipt.json", "task block t1 Why --reason How"]) {
    const { code, json } = await project.longrun(...line.split(" "), "--json");
    const error = { code: "bad-input", message: expect.stringContaining("Leave one out") };
    expect([code, json()], line).toEqual([2, { error }]);
  }
});
