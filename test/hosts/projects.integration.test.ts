import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

/** A run by hand whose first task is done. */
async function withOneDone(...options) {
  const project = testProject({ "tasks.json": fileTasks("one", "two") });
  await project.longrun("init", "Count", "--tasks", "tasks.json", ...options);
  project.write({ "one.txt": "1" });
  expect((await project.longrun("task", "done", "one")).code).toBe(0);
  return project;
}

test("after a reset, context and status say that the work is gone, until it is back", async () => {
  const project = await withOneDone("--commit");
  project.git("reset", "--hard", "HEAD~1");

  const { stdout } = await project.longrun("context");
  expect(stdout).toMatch(/Done: 0\/2\nCurrent step: one[^]*work of one is gone.*longrun reconcile/);
  expect((await project.longrun("status")).stdout).toContain("work of one is gone");
  expect(await project.status()).toMatchObject({ completedWorkstreams: [], workGone: ["one"] });
  expect((await project.longrun("heartbeat", "--advance-after", "0s")).stdout).toContain("left alone: The work of one");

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

test.each([false, true])("a project in a subfolder is known at the top (in a repository: %s)", async (git) => {
  const project = testProject({}, { git });
  await project.longrun("init", "用 Node.js 实现博客系统", "--name", "博客系统", "--dir", "tasks/博客系统");
  expect((await project.longrun("list")).stdout).toContain("博客系统");
  expect(await project.status("博客系统")).toMatchObject({ name: "博客系统" });
  await project.longrun("task", "add", "写首页", "--check", "test -s index.md", "--run", "博客系统");
  project.write({ "tasks/博客系统/index.md": "首页" });
  expect((await project.longrun("task", "done", "t1", "--run", "博客系统")).code).toBe(0);
  expect(project.has(".longrun")).toBe(false);
});

test("heartbeat advances a run by hand only when asked to, and while nobody needs it", async () => {
  const project = await withOneDone("--agent", `cmd:${CREATE_FILE}`);
  const beat = async (...flags) => (await project.longrun("heartbeat", "--json", ...flags)).json();
  const leftBecause = (why) => ({ action: "none", message: expect.stringContaining(why) });
  expect(await beat()).toMatchObject(leftBecause("--advance-after"));
  expect(await beat("--advance-after", "1h")).toMatchObject(leftBecause("Someone worked on it"));
  project.git("switch", "--create", "other");
  expect(await beat("--advance-after", "0s")).toMatchObject(leftBecause("Another branch"));
  project.git("switch", "main");
  await project.longrun("task", "block", "two", "Which two?");
  expect(await beat("--advance-after", "0s")).toMatchObject(leftBecause("waits for your answer"));
  await project.longrun("task", "start", "two");
  expect(await beat("--advance-after", "0s")).toMatchObject({ action: "resumed" });
  await until(() => project.state().state === "complete");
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
