import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

const TASKS = ["--tasks", "tasks.json"];
const attempts = (project) => project.state().tasks.map((task) => task.attempts);

/** A run that has done `a`, and is blocked on `b` until it is resumed. */
async function halfDone(...more) {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`if [ $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT = b-1 ]
    then report '{"status": "blocked", "question": "May I?"}'; else ${CREATE_FILE}; fi`);
  expect((await project.run(...TASKS, "--agent", agent, ...more)).code).toBe(3);
  return project;
}

test("a damaged, emptied or hand-edited status.json is put back", async () => {
  const project = await halfDone();
  const path = relative(project.root, join(project.runDir(), "status.json"));
  const good = project.read(path);
  for (const text of ["", "{}", "null", good.slice(0, 500), good.replaceAll('"blocked"', '"complete"')]) {
    project.write({ [path]: text });
    const { json, stderr } = await project.longrun("status", "--json");
    expect(json()).toMatchObject({ state: "blocked", completedWorkstreams: ["a"] });
    expect(stderr).toContain("last good copy");
    expect(project.read(path)).toBe(good);
  }
  project.write({ [path]: "{" });
  rmSync(join(project.root, ".git/longrun/runs"), { recursive: true });
  expect(await project.longrun("resume")).toMatchObject({ code: 2, stderr: expect.stringContaining("damaged") });
});

test("a run survives git clean, and the work that it took is done again", async () => {
  const project = await halfDone();
  const journal = project.journal();
  project.git("clean", "-fdx");
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.journal().slice(0, journal.length)).toEqual(journal);
  expect(project.events("task.reopened")).toMatchObject([{ task: "a", gone: true }]);
  expect(attempts(project)).toEqual([2, 2]);
  expect(project.git("status", "--porcelain")).not.toContain(".longrun");
});

test("so does one whose own agent cleans, and a checklist in the run folder still holds", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`list=.longrun/runs/$LONGRUN_RUN_ID/task-list.md
    case $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT in
      a-1) echo "- [ ] Tell the team" > $list;; b-1) git clean -fdxq;; repair-*) echo "- [x] Tell the team" > $list;;
    esac; ${CREATE_FILE}`);
  expect((await project.run(...TASKS, "--agent", agent)).code).toBe(0);
  expect(project.state().completedWorkstreams).toEqual(["a", "b", "repair-1"]);
  expect(project.read("a.txt")).toBe("a\n");
});

test("work that already passes is accepted without another session", async () => {
  const project = await halfDone();
  project.write({ "b.txt": "by hand\n" });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(attempts(project)).toEqual([1, 1]);
});

test("a task is not blamed for what the user broke while it was blocked", async () => {
  const project = await halfDone("--check", "test ! -e broken || test -e repair-1.txt");
  project.write({ broken: "" });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.events("task.refused")).toEqual([]);
  expect(project.state().tasks[1].work.files).toEqual(["b.txt"]);
});

test("uncommitted edits that an agent wiped out are named, with the way to get them back", async () => {
  const project = testProject({ "tasks.json": fileTasks("a"), "mine.txt": "old" });
  project.write({ "mine.txt": "new", "kept.txt": "untracked" });
  const { stdout } = await project.run(...TASKS, "--agent", project.agent(`git reset -q --hard; ${CREATE_FILE}`));
  const [, file] = /undid your uncommitted edits to mine.txt.*git show (\S+)/.exec(stdout);
  expect(project.git("show", file)).toBe("new");
});

test("a complete run stays so on resume, and is paused once reconcile finds its work gone", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  await project.run(...TASKS, "--agent", project.agent(CREATE_FILE));
  expect((await project.longrun("resume")).stdout).toMatch(/^Complete/);
  expect((await project.longrun("reconcile")).stdout).toBe("Code and state agree.\n");

  project.write({ "b.txt": "" });
  expect((await project.longrun("verify")).code).toBe(1);
  expect((await project.longrun("reconcile", "--json")).json()).toMatchObject({ reopened: [{ task: "b" }] });
  expect(project.state()).toMatchObject({ state: "paused", completedWorkstreams: ["a"] });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(attempts(project)).toEqual([1, 2]);

  expect((await project.longrun("resume", "--foreground", "--check", "test -s repair-1.txt")).code).toBe(0);
  expect(project.state().completedWorkstreams).toEqual(["a", "b", "repair-1"]);
});

test("a switch of branch pauses a live run", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const agent = project.agent(`[ $LONGRUN_ATTEMPT != 1 ] || { touch ../started; sleep 600; }; ${CREATE_FILE}`);
  const { done } = project.start(["--foreground", ...TASKS, "--agent", agent]);
  await until(() => project.has("../started"));
  project.git("switch", "--create", "other");
  expect(await done).toMatchObject({ code: 4, stdout: expect.stringContaining("from main to other") });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
});

test("the next task is not blamed for what a dropped one broke", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), fine: "" });
  const agent = project.agent(`case $LONGRUN_TASK_ID in
    a) rm fine; touch ../started; sleep 600;; b) ${CREATE_FILE};; *) touch fine;; esac`);
  const { done } = project.start(["--foreground", ...TASKS, "--agent", agent, "--check", "test -e fine"]);
  await until(() => project.has("../started"));
  expect((await project.longrun("task", "drop", "a")).code).toBe(0);
  expect((await done).code).toBe(0);
  expect(project.events("task.refused")).toEqual([]);
  expect(project.has("fine")).toBe(true);
});

test("drift of the board in plan.md is reported by verify and repaired by reconcile, and notes are kept", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  await project.run(...TASKS, "--agent", project.agent(CREATE_FILE));
  const path = relative(project.root, join(project.runDir(), "plan.md"));
  const board = project.read(path);
  const drifts = { "has no": "", "has a second": board + board, "still says": board.replace("complete", "running") };
  for (const [finding, text] of Object.entries(drifts)) {
    project.write({ [path]: `${text}\nMy own note.\n` });
    expect(await project.longrun("verify")).toMatchObject({ code: 1, stdout: expect.stringContaining(finding) });
    expect((await project.longrun("reconcile")).stdout).toContain(`Repaired: plan.md ${finding}`);
    expect(project.read(path).startsWith(board.trimEnd())).toBe(true);
    expect(project.read(path)).toContain("My own note.");
  }
  expect((await project.longrun("verify")).code).toBe(0);
});

/** Once ../full exists, the disk has no room but what the supervisor had reserved and gives back. */
const FULL_DISK = `const fs = require("node:fs");
for (const name of ["writeSync", "writeFileSync", "appendFileSync"]) {
  const write = fs[name];
  fs[name] = (...args) => {
    if (!fs.existsSync("../full") || !fs.existsSync(".git/longrun/reserve")) return write(...args);
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  };
}
require("node:module").syncBuiltinESMExports();`;

test("a full disk pauses the run with its last good state", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "../full-disk.cjs": FULL_DISK });
  const agent = project.agent(`${CREATE_FILE}; [ $LONGRUN_TASK_ID = a ] || touch ../full`);
  const env = { NODE_OPTIONS: "--require ../full-disk.cjs" };
  const paused = await project.start(["--foreground", ...TASKS, "--agent", agent], { env }).done;
  expect(paused).toMatchObject({ code: 4, stdout: expect.stringContaining("The disk is full") });
  expect(project.state()).toMatchObject({ state: "paused", completedWorkstreams: ["a"] });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(attempts(project)).toEqual([1, 1]);
});
