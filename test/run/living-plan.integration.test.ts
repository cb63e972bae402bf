// A plan that the user sees, changes and reviews, through the built command.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

const json = JSON.stringify;
const outcomes = (project) => project.state().tasks.map(({ id, state, retries }) => `${id} ${state} ${retries}`);
const resume = (project, ...flags) => project.longrun("resume", "--foreground", ...flags);

/** A planner that gives these answers in turn. Its prompts are $OUTSIDE/plan-1 and so on. */
function planner(project, ...answers) {
  const turns = answers.map((answer, index) => `${index + 1}) echo '${json(answer)}';;`).join("\n");
  return project.agent(`echo >> "$OUTSIDE/plans"; turn=$(wc -l < "$OUTSIDE/plans" | tr -d ' ')
    cp "$BRIEF" "$OUTSIDE/plan-$turn"; case $turn in\n${turns}\nesac`);
}
const outside = (project, name) => readFileSync(join(project.outside, name), "utf8");

/** Shell that says it has arrived at NAME, and waits there until the test lets it go on. */
const holdAt = (name) => `touch "$OUTSIDE/at-${name}"; until [ -e "$OUTSIDE/past-${name}" ]; do sleep 0.02; done`;
async function whileAt(project, name, act) {
  await until(() => existsSync(join(project.outside, `at-${name}`)));
  await act();
  writeFileSync(join(project.outside, `past-${name}`), "");
}

test("a plan is shown before any of it runs, can be edited, and a broken edit is kept", async () => {
  const project = testProject();
  const tasks = [{ id: "a", title: "Create a.txt", checks: ['touch "$OUTSIDE/ran"'] }, ...fileTasks("b").tasks];
  const plan = planner(project, { tasks, questions: ["Which folder?"], assumptions: ["Plain text"] });
  const first = await project.run("Files", "--approve-plan", "--planner", plan, "--agent", project.agent(CREATE_FILE));
  expect([first.code, project.state().reason.code]).toEqual([4, "plan-approval"]);
  for (const shown of ["Which folder?", "Plain text", "test -s b.txt"]) expect(first.stdout).toContain(shown);

  const edit = (script) => {
    writeFileSync(join(project.outside, "editor"), script);
    return project.start(["task", "edit", "--all"], { env: { EDITOR: `sh "$OUTSIDE/editor"` } }).done;
  };
  const broken = await edit(`sed 's/touch .*/test -s a.txt/' "$1" > "$1.new"; mv "$1.new" "$1"; echo '[oops' >> "$1"`);
  expect([broken.code, broken.stderr]).toEqual([2, expect.stringContaining("plan-edit.yaml")]);
  const mended = await edit(`grep -v oops "$1" > "$1.new"; mv "$1.new" "$1"`);
  expect(mended.stdout).toMatch(/touch[^]*test -s a.txt/);
  expect((await project.longrun("task", "show", "a")).stdout).toContain("test -s a.txt");

  expect((await resume(project)).code).toBe(0);
  expect(project.state().tasks.map(({ evidence }) => evidence)).toEqual(["verified", "verified"]);
  expect(existsSync(join(project.outside, "ran"))).toBe(false);
});

test("steering revises the plan before the next worker, who is not refused for obeying", async () => {
  const project = testProject();
  const named = (id, word) => ({ id, title: `Use ${word} in ${id}`, checks: [`grep -qx ${word} ${id}.txt`] });
  const plan = planner(
    project,
    { tasks: [named("a", "mode"), named("b", "mode")] },
    { tasks: [named("a", "standard"), named("b", "standard")] },
  );
  const agent = project.agent(`if grep -q standard "$BRIEF"; then echo standard | tee a.txt > $LONGRUN_TASK_ID.txt
    else echo mode > a.txt; ${holdAt("a")}; fi`);
  const { done } = project.start(["run", "--foreground", "Name it", "--planner", plan, "--agent", agent]);
  await whileAt(project, "a", () => project.longrun("steer", "Call it standard, not mode"));

  expect((await done).code).toBe(0);
  expect(outside(project, "plan-2")).toContain("Call it standard, not mode");
  expect(project.events("task.refused")).toEqual([]);
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual(["standard\n", "standard\n"]);
  expect(project.state().tasks.map(({ evidence }) => evidence)).toEqual(["verified", "verified"]);
  expect(project.runFile("COMPLETION.md")).toContain("Call it standard, not mode");
});

test.each([
  ["splits it", [...fileTasks("half").tasks, { ...fileTasks("a").tasks[0], dependsOn: ["half"] }], 0],
  ["may not drop its check", [{ id: "a", title: "Create a.txt", checks: ["true"] }], 3],
])("a stuck task goes back to the planner, who %s", async (_, tasks, code) => {
  const project = testProject();
  const agent = project.agent(`if [ $LONGRUN_TASK_ID = half ] || [ -e half.txt ]; then ${CREATE_FILE}
    else echo $LONGRUN_ATTEMPT > wrong.txt; fi`);
  const plan = planner(project, fileTasks("a"), { tasks });

  expect((await project.run("Create a", "--planner", plan, "--agent", agent, "--max-retries", "1")).code).toBe(code);

  expect(outside(project, "plan-2")).toContain("test -s a.txt");
  const { checks, question } = project.state().tasks.find(({ id }) => id === "a");
  expect(checks).toEqual(["test -s a.txt"]);
  if (code !== 0) expect(question).toMatch(/planner[^]*test -s a.txt/);
});

test("a rejected task is taken out and done again, a follow-up is planned, and each task gets its commit", async () => {
  const project = testProject();
  const plan = planner(project, fileTasks("a", "b"), fileTasks("c"));
  const agent = project.agent(`grep -q "In capitals" "$BRIEF" && echo A > a.txt || ${CREATE_FILE}`);
  expect((await project.run("Files", "--planner", plan, "--agent", agent)).code).toBe(0);

  expect((await project.longrun("task", "reject", "a", "In capitals")).code).toBe(0);
  expect([project.has("a.txt"), project.has("b.txt")]).toEqual([false, true]);
  expect((await resume(project)).code).toBe(0);
  expect((await project.longrun("diff", "a")).stdout).toContain("+A");

  await project.longrun("steer", "Add c too");
  expect((await resume(project)).code).toBe(0);
  expect(outside(project, "plan-2")).toContain("Add c too");

  expect((await resume(project, "--commit")).code).toBe(0);
  expect(project.git("log", "--format=%s", "--name-only", "-3").split(/\n+/)).toEqual(
    ["c", "a", "b"].flatMap((id) => [`Create ${id}.txt`, `${id}.txt`]),
  );
  expect([project.git("status", "--short"), project.state().state]).toEqual(["", "complete"]);
});

test("a task that later work rests on is rejected in place, and the user is told", async () => {
  const tasks = [...fileTasks("a").tasks, { id: "b", title: "Change a.txt", checks: ["grep -q b a.txt"] }];
  const project = testProject({ "tasks.json": { tasks } });
  await project.run("--tasks", "tasks.json", "--agent", project.agent("echo $LONGRUN_TASK_ID > a.txt"));

  const { takenOut, notices } = (await project.longrun("task", "reject", "a", "Too short", "--json")).json();

  expect([takenOut, notices.length, project.read("a.txt")]).toEqual([false, 1, "b\n"]);
  expect(outcomes(project)).toEqual(["a pending 0", "b done 0"]);
});

test("resume --replan revises the tasks of a task file, and a box added during the run joins it", async () => {
  const project = testProject({ "TODO.md": "- [ ] First\n" });
  const agent = project.agent(`echo x > "$LONGRUN_TASK_ID.txt"; ${holdAt("work")}`);
  const plan = planner(project, fileTasks("c"));
  const { done } = project.start(["run", "--foreground", "--tasks", "TODO.md", "--planner", plan, "--agent", agent]);
  await whileAt(project, "work", () => project.write({ "TODO.md": "- [ ] First\n- [ ] Second\n" }));
  expect((await done).code).toBe(5);
  expect(project.read("TODO.md")).toBe("- [x] First\n- [x] Second\n");

  await resume(project, "--replan");
  expect(project.state().tasks.map(({ title, state }) => `${title} ${state}`)).toEqual(
    ["First", "Second", "Create c.txt"].map((title) => `${title} done`),
  );
});

test("an answer that comes while the run winds down is heard", async () => {
  const last = `[ ! -e "$OUTSIDE/asked" ] || { ${holdAt("check")}; }; test -s b.txt`;
  const tasks = [...fileTasks("a").tasks, { id: "b", title: "Create b.txt", checks: [last] }];
  const project = testProject({ "tasks.json": { tasks } });
  const agent = project.agent(`if [ $LONGRUN_TASK_ID = b ] || grep -q "The short one" "$BRIEF"; then ${CREATE_FILE}
    else touch "$OUTSIDE/asked"; report '{"status": "blocked", "question": "Which name?"}'; fi`);
  const { done } = project.start(["run", "--foreground", "--tasks", "tasks.json", "--agent", agent]);
  await whileAt(project, "check", () => project.longrun("steer", "--task", "a", "The short one"));

  expect((await done).code).toBe(0);
  expect(project.runFile("COMPLETION.md")).toMatch(/Which name\?[^]*The short one/);
});

test("a task that is edited while its check runs is checked as edited", async () => {
  const check = `test -s a.txt && { ${holdAt("check")}; }`;
  const project = testProject({ "tasks.json": { tasks: [{ id: "a", title: "Create a.txt", checks: [check] }] } });
  const flags = ["--tasks", "tasks.json", "--max-retries", "0", "--agent", project.agent(CREATE_FILE)];
  const { done } = project.start(["run", "--foreground", ...flags]);
  await whileAt(project, "check", () => project.longrun("task", "edit", "a", "--check", "test -s never.txt"));

  expect((await done).code).toBe(3);
  expect(project.state().tasks[0].refusal.message).toContain("never.txt");
});

test.each(["session", "check"])("the edits of a task that is dropped during its %s are set aside", async (moment) => {
  const check = `test -s a.txt && { ${holdAt("check")}; }`;
  const tasks = [{ id: "a", title: "Create a.txt", checks: [check] }, ...fileTasks("b").tasks];
  const project = testProject({ "tasks.json": { tasks } });
  const holds = moment === "session" ? holdAt("session") : "";
  const flags = ["--tasks", "tasks.json", "--agent", project.agent(`${CREATE_FILE}; ${holds}`)];
  const { done } = project.start(["run", "--foreground", ...flags]);
  await whileAt(project, moment, () => project.longrun("task", "drop", "a"));

  expect((await done).code).toBe(0);
  const { tasks: left, remarks } = project.state();
  expect([project.has("a.txt"), left.map(({ work }) => work.files)]).toEqual([false, [["b.txt"]]]);
  expect(remarks).toContainEqual(expect.objectContaining({ kind: "set-aside", task: "a" }));
});
