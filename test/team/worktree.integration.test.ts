import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CALCULATOR, CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

const worktrees = (project) => project.git("worktree", "list").split("\n").length - 1;

test("the user works on beside the run, and apply brings it in whole or not at all", async () => {
  const project = testProject({ ...CALCULATOR, ".gitignore": "out/\n", "old.txt": "old\n" });
  const agent = project.agent(`touch "$OUTSIDE/begun"; until [ -e "$OUTSIDE/go" ]; do sleep 0.02; done
    sed 's/a - b/a + b/' calc.js > new; mv new calc.js; rm old.txt; echo notes > 说明.md; mkdir out; echo pdf > out/a.pdf`);
  const running = project.run("Fix add", "--no-plan", "--worktree", "--deliverable=out/a.pdf", "--agent", agent);
  await until(() => readFileSync(join(project.outside, "begun")));
  project.git("switch", "--quiet", "--create", "mine");
  project.write({ "mine.txt": "mine\n", "calc.js": "export const add = 0;\n" });
  expect(await project.longrun("apply")).toMatchObject({ code: 2, stderr: expect.stringContaining("busy") });
  writeFileSync(join(project.outside, "go"), "");
  expect(await running).toMatchObject({ code: 0, stdout: expect.stringContaining("longrun apply") });
  const mine = "M calc.js\n?? mine.txt";
  expect(project.git("status", "--porcelain")).toBe(mine);

  const refused = await project.longrun("apply", "--json");
  expect([refused.code, refused.json()]).toMatchObject([1, { conflicts: ["calc.js"], files: [] }]);
  expect([project.git("status", "--porcelain"), project.read("calc.js")]).toEqual([mine, "export const add = 0;\n"]);

  project.write({ "calc.js": `${CALCULATOR["calc.js"]}// mine\n` });
  const applied = await project.longrun("apply", "--json");
  expect([applied.code, applied.json().files]).toEqual([0, ["calc.js", "old.txt", "说明.md", "out/a.pdf"]]);
  expect(project.read("calc.js")).toMatch(/a \+ b.*\/\/ mine/s);
  expect(["mine.txt", "old.txt", "out/a.pdf"].map(project.has)).toEqual([true, false, true]);
  expect([project.git("diff", "--cached"), worktrees(project)]).toEqual(["", 0]);
  expect(await project.longrun("apply")).toMatchObject({ code: 0, stdout: expect.stringContaining("Nothing to") });
  expect((await project.longrun("status")).stdout).not.toContain("longrun apply");
});

test("an unfinished run gives its accepted work, and the rest later, even if its worktree was lost", async () => {
  const { tasks } = fileTasks("a", "b");
  tasks[1].dependsOn = ["a"];
  const project = testProject({ "tasks.json": { tasks } }, { git: false });
  const agent = project.agent(`${CREATE_FILE}; echo "after $LONGRUN_TASK_ID" > log.txt
    [ $LONGRUN_TASK_ID = a ] && echo > scratch.txt || rm -f scratch.txt
    if [ "$LONGRUN_TASK_ID$LONGRUN_ATTEMPT" = b1 ]; then rm b.txt; report '{"status": "blocked"}'; fi`);
  expect((await project.run("--tasks=tasks.json", "--worktree", "--jobs=2", "--agent", agent)).code).toBe(3);
  expect(project.has("a.txt")).toBe(false);
  expect((await project.longrun("apply")).stdout).toMatch(/Applied: a.txt, log.txt.*not complete/s);
  expect(project.read("log.txt")).toBe("after a\n");

  rmSync(join(project.env.HOME, ".longrun/worktrees"), { recursive: true });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect((await project.longrun("apply")).code).toBe(0);
  expect([project.read("log.txt"), project.read("b.txt")]).toEqual(["after b\n", "b\n"]);
  expect(project.has("scratch.txt")).toBe(false);
  rmSync(join(project.root, "a.txt"));
  expect((await project.longrun("apply")).stdout).toContain("Applied: a.txt.");
  expect((await project.longrun("verify")).code).toBe(0);
});

test("apply spares a file that git ignores, and has no use without --worktree", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const agent = project.agent(CREATE_FILE);
  await project.run("--tasks=tasks.json", "--worktree", "--agent", agent);
  project.write({ ".gitignore": "a.txt\n", "a.txt": "mine\n" });
  expect(await project.longrun("apply")).toMatchObject({ code: 1, stdout: expect.stringContaining("in a.txt") });
  expect(project.read("a.txt")).toBe("mine\n");
  rmSync(join(project.root, "a.txt"));
  for (const rule of ["a.txt\n", ""]) {
    project.write({ ".gitignore": rule, "a.txt/inside": "mine\n" });
    expect((await project.longrun("apply", "--json")).json().conflicts).toEqual(["a.txt"]);
  }

  await project.run("Write it", "--no-plan", "--agent", agent);
  expect(await project.longrun("apply")).toMatchObject({ code: 2, stderr: expect.stringContaining("no --worktree") });
});

test("with --commit, apply makes the tasks' commits, and the run can then be archived", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "log.txt": "start\n", "mine.txt": "" });
  const agent = project.agent(`${CREATE_FILE}; echo $LONGRUN_TASK_ID >> log.txt; test -s tool`);
  const terms = ["--worktree", "--commit", "--setup", "echo 1 > tool"];
  expect((await project.run("--tasks=tasks.json", ...terms, "--agent", agent)).code).toBe(0);
  expect(project.git("log", "--format=%s")).toBe("Start");
  project.write({ "mine.txt": "mine\n" });
  expect((await project.longrun("apply")).code).toBe(0);
  expect(project.git("log", "--format=%s")).toBe("Create b.txt\nCreate a.txt\nStart");
  expect(project.git("show", "HEAD~:log.txt")).toBe("start\na");
  expect(project.git("status", "--porcelain")).toBe("M mine.txt");
  expect((await project.longrun("archive")).code).toBe(0);
});

const APPEND = `${CREATE_FILE}; echo $LONGRUN_TASK_ID >> log.txt`;

test("after a rewind, apply commits the way back, and no task twice", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "log.txt": "" });
  await project.run("--tasks=tasks.json", "--worktree", "--commit", "--agent", project.agent(APPEND));
  const applied = async () => {
    expect((await project.longrun("apply")).code).toBe(0);
    expect(project.git("status", "--porcelain")).toBe("");
    return project.git("log", "--format=%s").split("\n").toReversed().slice(3);
  };
  await applied();
  await project.longrun("rewind", (await project.longrun("rewind", "c1", "--json")).json().saved.id);
  expect(await applied()).toEqual([]);
  await project.longrun("rewind", "a");
  await project.longrun("resume", "--foreground");
  expect(await applied()).toEqual(["Rewind to c2: Create a.txt", "Create b.txt"]);
  expect(project.git("show", "HEAD~:log.txt")).toBe("a");
});

test("a hook's refusal fails apply, and archive waits for work that is only in the worktree", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  await project.run("--tasks=tasks.json", "--worktree", "--commit", "--agent", project.agent(CREATE_FILE));
  expect(await project.longrun("archive")).toMatchObject({ code: 2, stderr: expect.stringContaining("longrun apply") });
  const hook = join(project.root, ".git/hooks/pre-commit");
  writeFileSync(hook, "#!/bin/sh\necho no; exit 1", { mode: 0o755 });
  expect(await project.longrun("apply")).toMatchObject({ code: 1, stdout: expect.stringContaining("refused it: no") });
  rmSync(hook);
  expect((await project.longrun("apply", "--json")).json().commits).toEqual([project.git("rev-parse", "HEAD")]);
  // This lays the worktree out again.
  await project.longrun("verify");
  expect([(await project.longrun("archive")).code, worktrees(project)]).toEqual([0, 0]);
});

test("by hand it says where to edit, and a blocked run's accepted work is not archived unseen", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const { stdout } = await project.longrun("init", "--tasks=tasks.json", "--worktree");
  const dir = /files in (.*), and/.exec(stdout)[1];
  expect((await project.longrun("task", "done", "a")).stdout).toContain(dir);
  writeFileSync(join(dir, "a.txt"), "a");
  expect((await project.longrun("task", "done", "a")).code).toBe(0);
  expect((await project.longrun("note", "source", join(dir, "a.txt"), "--json")).json().url).toBe("a.txt");
  await project.longrun("finalize", "--status=blocked", "--reason=No time");
  expect((await project.longrun("archive")).code).toBe(2);
  rmSync(dir, { recursive: true });
  expect((await project.longrun("archive")).code).toBe(0);
});

test("apply's commits keep what the user has committed meanwhile, a renaming too", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "log.txt": "one\ntwo\nthree\n" });
  await project.run("--tasks=tasks.json", "--worktree", "--commit", "--agent", project.agent(APPEND));
  project.write({ "log.txt": "mine\none\ntwo\nthree\n" });
  project.git("mv", "log.txt", "moved.txt");
  project.git("commit", "--all", "--message=Mine");
  expect((await project.longrun("apply")).code).toBe(0);
  expect(project.git("show", "HEAD~:moved.txt")).toBe("mine\none\ntwo\nthree\na");
  expect(project.git("status", "--porcelain")).toBe("");
});
