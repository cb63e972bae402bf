import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { testProject } from "../support/test-project.js";

const fixture = (name) => readFileSync(`test/task-files/fixtures/${name}`);

test("the dry run lists what was not taken, and why", async () => {
  const project = testProject({ "plan.md": fixture("odd-marks.md") }, { git: false });
  const { stdout } = await project.longrun("--tasks", "plan.md", "--dry-run");
  expect(stdout).toContain('Line 11, "Ask the nursery for photos": It is not a list item with a box');
  const { notTaken } = (await project.longrun("--tasks", "plan.md", "--dry-run", "--json")).json();
  expect(notTaken).toMatchObject([{ lineNumber: 11, text: "Ask the nursery for photos" }]);
});

test("a plan's criteria and background reach the worker", async () => {
  const plan = "Money is in cents.\n## Task 1: Charge\n## Success criteria\n- [ ] On time is free\n";
  const project = testProject({ "plan.md": plan });
  await project.run("--tasks", "plan.md", "--agent", "cmd:cat > brief.txt");
  expect(project.read("brief.txt")).toMatch(/- On time is free[^]*Money is in cents/);
});
