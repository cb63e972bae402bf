import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";
import { writeHook } from "./places-setup.js";

const SHARED = "one\ntwo\nthree\nfour\nfive\n";
const edit = (from, to, file = "shared.txt") =>
  `sed 's/${from}/${to}/' ${file} > "$OUTSIDE/new"; cat "$OUTSIDE/new" > ${file}`;
const [WORK, MINE] = [edit("one", "work"), edit("five", "mine")];
const BLOCK = `report '{"status": "blocked"}'`;
const byLongRun = (project) => project.git("log", "--grep=LongRun-Run", "--patch", "--unified=0", "--format=");
const start = (project, script, ...flags) =>
  project.start(["run", "--foreground", "--tasks=tasks.json", "--agent", project.agent(script), ...flags]);

test.each([
  ["after a stop", 'touch "$OUTSIDE/begun"; sleep 600', (project) => project.has("../begun")],
  [
    "during a wait",
    "echo Rate limit. Try again in 9 hours. >&2; exit 1",
    (project) => project.state().recoveryState.waitUntil,
  ],
  ["while the run is blocked", BLOCK, (project) => project.state().state === "blocked"],
])("an edit %s is not set aside with the task, nor committed with it", async (moment, ending, isTime) => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "shared.txt": SHARED });
  const first = start(project, `test $LONGRUN_TASK_ID = b || { ${WORK}; ${ending}; }; ${BLOCK}`, "--commit");
  await until(() => isTime(project));
  if (moment === "after a stop") await project.longrun("stop");
  project.write({ "shared.txt": project.read("shared.txt").replace("five", "mine"), "note.txt": "mine" });
  await project.longrun("stop");
  await first.done;
  const resume = (script) => project.longrun("resume", "--foreground", "--agent", project.agent(script));

  expect((await resume(`test $LONGRUN_TASK_ID = a && ${BLOCK} || ${CREATE_FILE}`)).code).toBe(3);
  expect(project.read("shared.txt")).toBe(SHARED.replace("five", "mine"));
  expect((await resume(CREATE_FILE)).code).toBe(0);
  expect(project.git("show", "HEAD:shared.txt")).toBe(SHARED.replace("one", "work").trim());
  expect(project.git("status", "--porcelain")).toBe("M shared.txt\n?? note.txt");
  expect(project.read("shared.txt")).toBe(SHARED.replace("one", "work").replace("five", "mine"));
});

test("a pulled commit that changes code and its test is the new baseline", async () => {
  const version = (number) => ({ "lib.txt": `${number}\n`, "test/lib.test.sh": `grep -q ${number} lib.txt\n` });
  const project = testProject({ "tasks.json": fileTasks("a", "b"), ...version(1) });
  project.git("switch", "--create", "colleague");
  project.write(version(2));
  project.git("commit", "--all", "--message=Theirs");
  project.git("switch", "main");
  await start(project, CREATE_FILE, "--commit", "--check=sh test/lib.test.sh", "--mode=checkpoint-and-stop").done;
  project.git("pull", "--no-rebase", "--no-edit", ".", "colleague");
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect([project.events("task.refused"), project.read("lib.txt")]).toEqual([[], "2\n"]);
});

test.each([
  ["resume", "--foreground"],
  ["task", "done", "a"],
])("a blocked task that the user finishes is accepted (%s)", async (...args) => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  expect((await start(project, BLOCK).done).code).toBe(3);
  project.write({ "a.txt": "by hand" });
  expect((await project.longrun(...args)).code).toBe(0);
  expect(project.state().tasks).toMatchObject([{ state: "done", attempts: 1 }]);
  expect(project.read("a.txt")).toBe("by hand");
});

/** One task with `--commit`. The user does `deed` once, while the check of the finished work runs. */
async function duringTheCheck(deed, prepare?) {
  const check = `test -s a.txt && { test -e "$OUTSIDE/did" || { touch "$OUTSIDE/did"; sh "$OUTSIDE/deed"; }; }`;
  const project = testProject({ "tasks.md": `Plan\n\n- [ ] Write\n  - check: \`${check}\`\n`, "shared.txt": SHARED });
  project.write({ "../deed": `${deed}; true` });
  prepare?.(project);
  const agent = project.agent(`${WORK}; echo work > a.txt`);
  const { code, stdout } = await project.run("--tasks=tasks.md", "--commit", "--agent", agent);
  expect(code, stdout).toBe(0);
  expect(byLongRun(project)).not.toMatch(/^[+-].*mine/m);
  return project;
}

test("a line that the user writes in the task file during a check is not committed with the tick", async () => {
  const project = await duringTheCheck(edit("Plan", "mine", "tasks.md"));
  expect([project.read("tasks.md"), project.git("show", "HEAD:tasks.md")]).toEqual([
    expect.stringMatching(/^mine\n\n- \[x]/),
    expect.stringMatching(/^Plan\n\n- \[x]/),
  ]);
});

test("a commit that the user makes during a check is not undone by the task's", async () => {
  const project = await duringTheCheck(`${MINE}; echo mine >> a.txt; git add --all; git commit -qm Mine`);
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("show", "HEAD:shared.txt", "HEAD:a.txt")).toBe("work\ntwo\nthree\nfour\nmine\nwork\nmine");
});

test("what the user has staged in a file of the task's commit stays staged", async () => {
  const project = await duringTheCheck(`${MINE}; git add shared.txt; ${edit("mine", "later")}`);
  expect(project.git("show", ":shared.txt")).toBe("work\ntwo\nthree\nfour\nmine");
});

test("a hook that formats does not make the user's other edits the task's", async () => {
  const formats = (project) => writeHook(project, "pre-commit", "echo formatted >> a.txt; git add a.txt");
  const project = await duringTheCheck("echo mine > note.txt", formats);
  const [{ work }] = project.events("task.accepted");
  expect(project.git("diff", "--name-only", work.base, work.tree)).toBe("a.txt\nshared.txt\ntasks.md");
});

test("a rewind and its undoing commit none of the user's lines in a file that a task changed", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "shared.txt": SHARED });
  await start(project, `${WORK}; ${CREATE_FILE}`, "--commit", "--mode=checkpoint-and-stop").done;
  project.write({ "shared.txt": project.read("shared.txt").replace("five", "mine") });
  await project.longrun("resume", "--foreground");
  const { saved } = (await project.longrun("rewind", "c1", "--json")).json();
  expect(project.git("show", "HEAD:shared.txt")).toBe(SHARED.trim());
  await project.longrun("rewind", saved.id);
  expect(project.git("diff", "HEAD", "--unified=0")).toMatch(/\n@@.*\n-five\n\+mine$/);
  expect(byLongRun(project)).not.toMatch(/^[+-].*mine/m);
});

test("an edit that is made while a rejected task is being taken out stays", async () => {
  const { tasks } = fileTasks("a", "b");
  tasks[1].checks = ['test -s b.txt && { test -e a.txt || sh "$OUTSIDE/deed"; }'];
  const project = testProject({ "tasks.json": { tasks }, "shared.txt": SHARED });
  project.write({ "../deed": `cd '${project.root}'; ${MINE}` });
  await start(project, `${WORK}; ${CREATE_FILE}`).done;
  const { code, stderr } = await project.longrun("task", "reject", "a", "Not this way");
  expect(code, stderr).toBe(0);
  expect([project.has("a.txt"), project.read("shared.txt")]).toEqual([false, SHARED.replace("five", "mine")]);
});

test.each([
  ["--create=other", "The branch changed from main to other"],
  ["--detach", "Git left the branch main"],
])("git switch %s during a session pauses the run and says why", async (flag, words) => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const run = start(project, 'touch "$OUTSIDE/begun"; sleep 600');
  await until(() => project.has("../begun"));
  project.git("switch", "--quiet", flag);
  expect((await run.done).code).toBe(4);
  expect(project.state().reason).toMatchObject({ code: "branch-switched", message: expect.stringContaining(words) });
});

test("a line that the user commits and then takes back, uncommitted, stays in HEAD", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "shared.txt": SHARED });
  const script = `${CREATE_FILE}; [ $LONGRUN_TASK_ID = a ] || { ${WORK}; }`;
  await start(project, script, "--commit", "--mode=checkpoint-and-stop").done;
  project.write({ "shared.txt": `${SHARED}mine\n` });
  project.git("commit", "--all", "--message=Mine");
  project.write({ "shared.txt": SHARED });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.git("show", "HEAD:shared.txt")).toBe(`${SHARED.replace("one", "work")}mine`);
  expect(project.read("shared.txt")).toBe(SHARED.replace("one", "work"));
});

test.each([
  ["that an earlier attempt left", `${edit("five", "half")}; report '{"status": "partial"}'`, ":"],
  ["on the lines that the task ends up changing", ":", edit("one", "half")],
])("committed half-done work %s does not stay in HEAD", async (_, first, second) => {
  const project = testProject({ "tasks.json": fileTasks("a"), "shared.txt": SHARED });
  const redo = `git commit -qam Half; git checkout -q HEAD~ shared.txt; ${WORK}; ${CREATE_FILE}`;
  const script = `if [ $LONGRUN_ATTEMPT = 1 ]; then ${first}; else ${second}; ${redo}; fi`;
  expect((await start(project, script, "--commit").done).code).toBe(0);
  expect(project.git("show", "HEAD:shared.txt")).toBe(SHARED.replace("one", "work").trim());
  expect(project.git("status", "--porcelain")).toBe("");
});

test("half-done work that the user staged gives way to the accepted work, and their own line stays staged", async () => {
  const { tasks } = fileTasks("a");
  tasks[0].checks = ['sh "$OUTSIDE/deed"; test -s a.txt'];
  const project = testProject({ "tasks.json": { tasks }, "shared.txt": SHARED });
  const stages = `${MINE}; git add shared.txt; ${edit("three", "later")}`;
  project.write({ "../deed": `grep -q half shared.txt && grep -q five shared.txt || exit 0; ${stages}` });
  const script = `if [ $LONGRUN_ATTEMPT = 1 ]; then ${edit("one", "half")}; else ${edit("half", "work")}; ${CREATE_FILE}; fi`;
  expect((await start(project, script, "--commit").done).code).toBe(0);
  expect(project.git("show", "HEAD:shared.txt")).toBe("work\ntwo\nthree\nfour\nfive");
  expect(project.git("show", ":shared.txt")).toBe("work\ntwo\nthree\nfour\nmine");
  expect(project.read("shared.txt")).toBe("work\ntwo\nlater\nfour\nmine\n");
});
