import { join } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

test("a run by hand needs no agent, accepts only what passes, and can be handed over by its name", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const made = await project.longrun("init", "搭建博客", "--name", "博客系统", "--tasks", "tasks.json", "--json");
  expect(made.json()).toMatchObject({ state: "paused", reason: { code: "hosted" }, name: "博客系统" });
  expect(await project.longrun("task", "done", "a")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("test -s a.txt"),
  });
  project.write({ "a.txt": "a" });
  for (const _ of ["once", "twice"]) expect((await project.longrun("task", "done", "a")).stdout).toContain("Next: b");
  expect(project.state().checkpoints.map(({ kind }) => kind)).toEqual(["start", "task"]);
  expect((await project.longrun("list")).stdout).toMatch(/博客系统 +paused.* 1\/2, 50% +b: Create b.txt/);

  const resumed = await project.longrun("resume", "博客系统", "--foreground", "--agent", project.agent(CREATE_FILE));
  expect(resumed.code).toBe(0);
  expect(project.state().tasks.map(({ attempts }) => attempts)).toEqual([0, 1]);
});

test("--dir makes a workspace that list --all finds, and a refused init leaves no folder", async () => {
  const project = testProject({ "issues.json": { issues: [{ id: "BUG-1", file: "a.go", note: "nil map" }] } });
  expect((await project.longrun("init", "--dir", "x/y")).code).toBe(2);
  expect(project.has("x")).toBe(false);
  expect((await project.longrun("init", "Goal", "--dir", "issues.json")).stderr).toContain("a file is in the way");

  await project.longrun(
    "init",
    "Fix",
    "--dir",
    "x/y",
    "--name",
    "../..",
    "--template",
    "bugs",
    "--tasks",
    "issues.json",
  );
  const inside = (...args) => project.start(args, { cwd: join(project.root, "x/y") }).done;
  await inside("task", "add", "--id", "BUG-2", "--file", "b.go", "--note", "race");
  const { tasks, notes, runId } = (await inside("status", "../..", "--json")).json();
  expect(tasks.map(({ title }) => title)).toEqual(["Fix BUG-1 in a.go: nil map", "Fix BUG-2 in b.go: race"]);
  expect(notes[0].text).toContain("one issue at a time");
  expect(project.has(`x/y/.longrun/runs/${runId}/PROJECT.md`)).toBe(true);
  expect((await project.start(["list", "--json"], { cwd: project.env.HOME }).done).json()).toEqual([]);
  expect((await project.start(["list", "--all", "--json"], { cwd: project.env.HOME }).done).json()).toMatchObject([
    { runId },
  ]);
});

test("--from imports another tool's state as imported, and leaves it alone", async () => {
  const project = testProject({
    ".copilot-task/state.json": { taskId: "users", completed: ["Extract"], pending: ["Move"], blockers: ["validator"] },
    ".copilot-task/decisions.md": "- Use zap: it is fast\n",
  });
  const { name, tasks, notes } = (await project.longrun("init", "--from", ".", "--json")).json();
  expect(name).toBe("users");
  expect(tasks).toMatchObject([{ state: "done", evidence: "imported" }, { state: "pending" }]);
  expect(notes).toMatchObject([{ kind: "decision", text: "Use zap", why: "it is fast" }, { kind: "blocker" }]);
  expect(project.git("status", "--porcelain")).toBe("");
});
