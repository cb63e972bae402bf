import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { testProject } from "../support/test-project.js";

const WORKER = "cmd:echo $LONGRUN_TASK_ID >> work.log";

test("a checklist saved on Windows is run, and only the accepted boxes change", async () => {
  const list = (mark) =>
    [
      "\ufeff# 计划",
      "",
      "- [X] 1. Old",
      "- [ ]* 2. Nice to have",
      `- [${mark}] 3. First`,
      "\t- check: `grep -q 3 work.log`",
      `- [${mark}] 4. Second`,
      "## Backlog",
      "- [ ] 5. One day",
    ].join("\r\n");
  const project = testProject({ "todo.md": list(" ") });
  const { code, stdout } = await project.run("--tasks", "todo.md", "--agent", WORKER);
  expect(code).toBe(0);
  expect(stdout).toContain("2 optional tasks");
  expect(project.read("work.log")).toBe("3\n4\n");
  expect(project.read("todo.md")).toBe(list("x"));
  const evidence = project.state().tasks.map((task) => task.evidence);
  expect(evidence).toEqual(["imported", undefined, "verified", "unverified", undefined]);
});

test.each(["prd.json", "ralphy.yaml", "kiro.md", "headings.md", "task-master.json"])(
  "after a run, %s has nothing left",
  async (name) => {
    const project = testProject({ [name]: readFileSync(`test/task-files/fixtures/${name}`) });
    const open = async () => {
      const { tasks } = (await project.longrun("--dry-run", "--json", "--tasks", name)).json();
      return tasks.filter((task) => task.state !== "done" && !task.optional).map((task) => task.id);
    };
    const before = await open();
    await project.run("--tasks", name, "--agent", WORKER);
    expect(project.read("work.log").trim().split("\n")).toEqual(before);
    expect(await open()).toEqual([]);
  },
);

test("the tasks are the run's own: an agent that rewrites or deletes the file changes nothing", async () => {
  const project = testProject({ "todo.md": "- [ ] One\n  - check: `test -e one`\n- [ ] Two\n" });
  const agent = project.agent(`case $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT in
    t1-1) echo "- [x] One" > todo.md;; t1-2) touch one;; t2-1) echo "" > todo.md;; t2-2) rm todo.md;; *) touch two;;
  esac`);
  expect((await project.run("--tasks", "todo.md", "--agent", agent)).code).toBe(0);
  expect(project.state().tasks.map((task) => task.attempts)).toEqual([2, 3]);
});

test("the manual's two examples hold the tasks that it describes", async () => {
  const blocks = readFileSync("docs/task-files.md", "utf8").matchAll(/```(yaml|markdown)\n(.*?)```/gs);
  const [yaml, markdown] = [...blocks].map((block) => block[2]);
  const project = testProject({ "tasks.yaml": yaml, "tasks.md": markdown }, { git: false });
  const tasksIn = async (file) => (await project.longrun("--tasks", file, "--dry-run", "--json")).json().tasks;
  const api = { criteria: ["404 for an unknown id"], checks: ["npm test -- articles"] };
  expect(await tasksIn("tasks.yaml")).toMatchObject([{ id: "model" }, { ...api, dependsOn: ["model"] }]);
  expect(await tasksIn("tasks.md")).toMatchObject([
    { state: "done" },
    { ...api, dependsOn: ["1"] },
    { optional: true },
  ]);
});

test("with several jobs, phases and [P] set the order", async () => {
  const project = testProject({ "tasks.md": readFileSync("test/task-files/fixtures/phases.md") });
  const worker = "cmd:seen=$(ls T0* 2>/dev/null); echo $seen > $LONGRUN_TASK_ID";
  expect((await project.run("--tasks", "tasks.md", "--jobs", "4", "--check", "true", "--agent", worker)).code).toBe(0);
  expect(project.read("T002")).toMatch(/^T001/);
  expect(project.read("T003")).toMatch(/^T001/);
  expect(project.read("T004")).toBe("T001 T002 T003\n");
});
