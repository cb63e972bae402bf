import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fileTasks, testProject } from "../support/test-project.js";

/** A run by hand whose first task is done. */
async function withOneDone(...options) {
  const project = testProject({ "tasks.json": fileTasks("one", "two") });
  await project.longrun("init", "Count", "--tasks", "tasks.json", ...options);
  project.write({ "one.txt": "1" });
  expect((await project.longrun("task", "done", "one")).code).toBe(0);
  return project;
}

test("after a reset, context and status say that the work is gone it is back", async () => {
  const project = await withOneDone("--commit");
  project.git("reset", "--hard", "HEAD~1");

  const { stdout } = await project.longrun("context");
  expect(stdout).toMatch(/Done: 0\/2\nCurrent step: one[^]*work of one is gone.*longrun reconcile/);
  expect((await project.longrun("status")).stdout).toContain("work of one is gone");
  expect(await project.status()).toMatchObject({ completedWorkstreams: [], workGone: ["one"] });

  project.git("reset", "--hard", "ORIG_HEAD");
  expect(await project.status()).toMatchObject({ completedWorkstreams: ["one"], remarks: [] });
});

test("context asks git only after done work was touched, and only once", async () => {
  const project = await withOneDone();
  const trace = join(project.outside, "trace");
  const asksGit = async () => {
    rmSync(trace, { force: true });
    writeFileSync(join(project.env.PATH.split(":")[0], "git"), `#!/bin/sh\n: > ${trace}\nexec /usr/bin/git "$@"`, {
      mode: 0o755,
    });
    expect((await project.longrun("context")).stdout).toContain("Done: 1/2");
    return existsSync(trace);
  };
  project.write({ "two.txt": "the next task's work" });
  expect(await asksGit()).toBe(false);
  project.write({ "one.txt": "1\nand more" });
  expect([await asksGit(), await asksGit()]).toEqual([true, false]);
});

test("ORCHESTRATE_STATE_DIR moves the state, but hides no run that is already there", async () => {
  const project = testProject();
  const moved = (...args) => project.start(args, { env: { ORCHESTRATE_STATE_DIR: ".orchestrate" } }).done;
  await moved("init", "Moved");
  expect([project.has(".longrun"), readFileSync(join(project.root, ".orchestrate/.gitignore"), "utf8")]).toEqual([
    false,
    "*\n",
  ]);
  await project.longrun("init", "Usual");
  expect((await moved("context")).stdout).toContain("Usual");
});
