import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";
import { HOUR, onClock } from "./clocked.js";
import { install, tasksIn, touch, withCopilot } from "./helpers.js";

const TASKS = ["--tasks", "tasks.json"];
const projectWith = (...ids) => testProject({ "tasks.json": fileTasks(...ids) });

test("credits are counted across resumes", async () => {
  const { project } = await withCopilot({ "tasks.json": fileTasks("a", "b", "c") }, { credits: 30 });
  const paused = await project.run(...TASKS, "--max-credits", "100");
  expect([paused.code, ...tasksIn(project.state())]).toEqual([4, "done", "done", "pending"]);
  expect(paused.stdout).toMatch(/Next: +longrun resume --max-credits MORE/);
  expect((await project.longrun("resume", "--foreground")).code).toBe(4);
  // The last session goes over, and no other is needed.
  expect((await project.longrun("resume", "--foreground", "--max-credits", "170")).code).toBe(0);
  const { usage, tasks } = await project.status();
  expect(usage).toMatchObject({ credits: 180, sessions: 3, costUsd: null, tokens: 720 });
  expect(tasks.map((task) => task.usage.credits)).toEqual([60, 60, 60]);
});

test("an agent that turns out not to report a budget's figure gets no second session", async () => {
  const { project } = await withCopilot({ "tasks.json": fileTasks("a", "b") }, { credits: null });
  const { code, stdout } = await project.run(...TASKS, "--max-credits", "100");
  expect([code, ...tasksIn(project.state())]).toEqual([4, "done", "pending"]);
  expect(stdout).toContain("longrun resume --max-credits none");
  expect((await project.longrun("resume", "--foreground", "--max-credits", "none")).code).toBe(0);
  expect(project.state().usage.credits).toBeNull();
});

test("the planner's and the judge's sessions count, and work that waits for a judge is not redone", async () => {
  const project = testProject();
  const planner = project.agent(`echo '${JSON.stringify(fileTasks("a"))}'`);
  const judge = project.agent(`echo '{"score": 9, "approved": true}'`);
  const roles = ["--agent", project.agent(CREATE_FILE), "--planner", planner, "--judge", judge];
  expect((await project.run("Make a", ...roles, "--max-sessions", "2")).code).toBe(4);
  expect(project.state()).toMatchObject({ reason: { code: "budget" }, usage: { sessions: 2 } });
  expect((await project.longrun("resume", "--foreground", "--max-sessions", "4")).code).toBe(0);
  expect(project.state()).toMatchObject({ usage: { sessions: 4 }, tasks: [{ attempts: 1 }] });
});

test("--max-time counts time at work, not time paused", async () => {
  const project = projectWith("a", "b");
  const night = onClock(project);
  const agents = project.agent(`until test -e "$OUTSIDE/go"; do sleep 0.02; done; ${CREATE_FILE}`);
  const run = await night.start({ tasks: "tasks.json", agents, maxTime: "1h" });
  await until(() => project.brief("a"));
  night.moveTo(2 * HOUR);
  touch(project, "go");
  expect((await run.ended).reason.message).toContain("(2h of 1h)");
  night.moveTo(50 * HOUR);
  const state = await (await night.resume({ maxTime: "3h" })).ended;
  expect(state).toMatchObject({ state: "complete", usage: { timeMs: 2 * HOUR } });
});

test("--max-time ends a session, at no cost to its task", async () => {
  const project = projectWith("a");
  const run = await onClock(project).start({ tasks: "tasks.json", agents: "cmd:sleep 300", maxTime: "100ms" });
  expect(await run.ended).toMatchObject({
    reason: { code: "budget", message: expect.stringContaining("longrun resume --max-time MORE") },
    usage: { sessions: 1 },
    tasks: [{ retries: 0, iterations: 0 }],
  });
});

test("bad terms exit 2 with an example, and start nothing", async () => {
  const project = testProject();
  for (const name of ["copilot", "codex", "claude"]) install(project, name, "exit 1");
  const watch = "--mode watch-until-deadline --check true";
  const cases = {
    "--max-time 5": "such as 500ms, 90s or 2h",
    "--backoff 2m,soon": "such as 500ms",
    "--max-cost -1": "such as 2.50",
    "--max-credits=lots": "such as 500",
    "--max-sessions 1.5": "such as 40",
    "--mode forever": "checkpoint-and-stop",
    [watch]: "needs a deadline, such as --until 8h",
    [`${watch} --until 2001-01-01T07:00`]: "is in the past. Give one such as --until 8h",
    "--agent codex --max-cost 5": "the worker, codex, does not report",
    "--agent claude --agent cmd:true --max-tokens 5": "the worker, cmd:true, does not report",
    "--agent claude --judge codex --max-cost 5": "the judge, codex, does not report",
    "--planner claude --max-credits 50": "the planner, claude, does not report",
    "--assistant cmd:true --max-tokens 5": "the assistant, cmd:true, does not report",
  };
  for (const [flags, said] of Object.entries(cases)) {
    expect(await project.run("Go", ...flags.split(" "))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(said),
    });
  }
  project.env.COPILOT_PROVIDER_BASE_URL = "http://127.0.0.1";
  expect((await project.run("Go", "--max-credits", "50")).stderr).toContain("with a provider of your own");
  expect(project.has(".longrun")).toBe(false);
});

test("a budget does not hold up a task that the last session has done as well", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b", "c") });
  const agent = project.agent("for id in a b c; do echo x > $id.txt; done");
  expect((await project.run("--tasks", "tasks.json", "--agent", agent, "--max-sessions", "1")).code).toBe(0);
  expect(project.state().tasks.map(({ attempts }) => attempts)).toEqual([1, 0, 0]);
});
