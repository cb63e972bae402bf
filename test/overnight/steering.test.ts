import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, isAlive, testProject, until } from "../support/test-project.js";
import { linesOf, NOTIFY, noticesOf, touch } from "./helpers.js";

const TASKS = ["--tasks", "tasks.json"];

test("a word reaches every later brief of a live run, and --now restarts the attempt for free", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(
    `grep -q semicolons "$BRIEF" || { echo $$ > "$OUTSIDE/pid"; sleep 300; }; ${CREATE_FILE}`,
  );
  const judge = project.agent(`echo '{"score": 9, "approved": true}'`);
  const run = project.run(...TASKS, "--agent", agent, "--judge", judge, "--max-retries", "0");
  const pid = await until(() => linesOf(project, "pid")[0]);
  await project.longrun("steer", "Use <tabs> & $(no) 空格");
  await project.longrun("steer", "--task", "b", "Only for b");
  expect(isAlive(pid)).toBe(true);
  expect((await project.longrun("steer", "--now", "No semicolons")).stdout).toContain("at a starts afresh");
  expect((await run).code).toBe(0);
  expect(project.state().tasks[0]).toMatchObject({ attempts: 2, retries: 0 });
  const briefs = [project.brief("a", 2), project.brief("b"), project.brief("a", 2, "judge")];
  for (const brief of briefs) expect(brief).toContain("Use <tabs> & $(no) 空格");
  expect(briefs.map((brief) => brief.includes("Only for b"))).toEqual([false, true, false]);
  expect(await project.longrun("steer", "More")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("follow-up"),
  });
});

const ASKS = `grep -q Postgres "$BRIEF" || { report '{"status":"blocked","question":"Which database?"}'; exit; }`;

test("an answer unblocks the task of a blocked run", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  expect(
    (await project.run(...TASKS, "--agent", project.agent(`${ASKS}; ${CREATE_FILE}`), "--notify", NOTIFY)).code,
  ).toBe(3);
  expect(noticesOf(project)).toMatchObject([
    { type: "run.blocked", message: expect.stringContaining("Which database?") },
  ]);
  expect((await project.longrun("heartbeat", "--json")).json()).toMatchObject({ action: "none", state: "blocked" });
  const refused = [
    project.longrun("steer", " "),
    project.longrun("steer", "--task", "z", "Postgres"),
    project.start(["steer", "Postgres"], { env: { LONGRUN_ROLE: "worker" } }).done,
  ];
  expect((await Promise.all(refused)).map(({ code }) => code)).toEqual([2, 2, 2]);
  const { stdout } = await project.longrun("steer", "--task", "a", "Postgres");
  expect(stdout).toContain("The task is unblocked. To go on, type: longrun resume");
  expect(project.state()).toMatchObject({ state: "paused", tasks: [{ state: "pending" }] });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.brief("a", 2)).toContain("Which database?");
});

test("an answer unblocks a task while the run works on another", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const gate = 'until test -e "$OUTSIDE/go"; do sleep 0.02; done';
  const agent = project.agent(`if [ $LONGRUN_TASK_ID = a ]; then ${ASKS}; else ${gate}; fi; ${CREATE_FILE}`);
  const run = project.run(...TASKS, "--agent", agent);
  await until(() => project.brief("b"));
  await project.longrun("steer", "--task", "a", "Postgres");
  touch(project, "go");
  expect((await run).code).toBe(0);
});
