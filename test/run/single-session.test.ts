import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CALCULATOR, fileTasks, isAlive, testProject, until } from "../support/test-project.js";

const SINGLE = ["--tasks", "tasks.json", "--single-session"];
const DO = 'work() { echo "$1" > "$1.txt"; longrun task done "$1" >> "$OUTSIDE/said"; }\n';

const said = (project) => readFileSync(join(project.outside, "said"), "utf8");
const workerSessions = (project) =>
  project
    .journal()
    .filter(({ type, role }) => type === "session.started" && role === "worker")
    .map(({ task }) => task);
const outcomes = (project) => project.state().tasks.map(({ id, state, retries }) => `${id} ${state} ${retries}`);

test("one session does every task, and hears each refusal and each next task", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b", "c") });
  const agent = project.agent(`${DO}
    longrun task done a >> "$OUTSIDE/said"; echo "exit $?" >> "$OUTSIDE/said"
    longrun finalize --force; echo "finalize $?" >> "$OUTSIDE/said"
    work a; work b
    echo c > c.txt; PATH=/usr/bin:/bin "$LONGRUN_COMMAND" task done c >> "$OUTSIDE/said"`);

  expect((await project.run(...SINGLE, "--agent", agent)).code).toBe(0);

  expect(workerSessions(project)).toEqual(["a"]);
  expect(project.state().tasks.map(({ evidence, work, session }) => [evidence, work.files, session])).toEqual(
    ["a", "b", "c"].map((id) => ["verified", [`${id}.txt`], undefined]),
  );
  expect(said(project)).toMatch(/a is not accepted: `test -s a.txt` fails[^]*exit 1\nfinalize 2\n✓ a.*\nNext: b/);
  expect(said(project)).toMatch(/end this session\n$/);
  expect(project.brief("a")).toContain("longrun task done ID");
});

test("a new session starts when one ends early, at no cost in retries", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b", "c") });
  const agent = project.agent(`${DO}if [ "$LONGRUN_TASK_ID" = a ]; then work a; else work b; echo c > c.txt; fi`);

  expect((await project.run(...SINGLE, "--agent", agent)).code).toBe(0);

  expect(workerSessions(project)).toEqual(["a", "b"]);
  expect(outcomes(project)).toEqual(["a done 0", "b done 0", "c done 0"]);
});

test("the agent's shell and its edits to tests have no say, and a blocked task's edits are set aside", async () => {
  const tasks = [{ id: "add", title: "Fix add", checks: ['test -n "$SKIP" || npm test'] }, ...fileTasks("b").tasks];
  const project = testProject({ ...CALCULATOR, "tasks.json": { tasks } });
  const agent = project.agent(`${DO}
    echo stray > stray.txt; SKIP=1 longrun task done add >> "$OUTSIDE/said"
    echo > test/calc.test.js; longrun task done add >> "$OUTSIDE/said"
    longrun task done add >> "$OUTSIDE/said"
    work b`);

  expect((await project.run(...SINGLE, "--agent", agent, "--max-retries", "1")).code).toBe(3);

  expect(outcomes(project)).toEqual(["add blocked 2", "b done 0"]);
  expect(said(project)).toMatch(/test guard[^]*Next: add is blocked, so leave it; b/);
  expect(workerSessions(project)).toEqual(["add"]);
  expect(project.git("status", "--short")).toBe("M tasks.json\n?? b.txt");
});

test("steer --now after the first task restarts the session, and a stop in mid-check leaves no process", async () => {
  const slow = 'test -s b.txt && { test -e "$OUTSIDE/go" || { echo $$ > "$OUTSIDE/check"; exec sleep 600; }; }';
  const tasks = [...fileTasks("a").tasks, { id: "b", title: "Create b.txt", checks: [slow] }];
  const project = testProject({ "tasks.json": { tasks } });
  const agent = project.agent(`${DO}
    if [ "$LONGRUN_TASK_ID" = a ]; then work a; touch "$OUTSIDE/waiting"; sleep 600; else work b; fi`);
  const { done } = project.start(["run", "--foreground", ...SINGLE, "--agent", agent]);

  await until(() => existsSync(join(project.outside, "waiting")));
  expect((await project.status()).activeWorkstreams).toEqual(["b"]);
  await project.longrun("steer", "--now", "Use lower case");
  const check = await until(() => Number(readFileSync(join(project.outside, "check"), "utf8")));
  expect(project.brief("b", 2)).toContain("Use lower case");

  await project.longrun("stop");
  expect((await done).code).toBe(4);
  expect(isAlive(check)).toBe(false);
  writeFileSync(join(project.outside, "go"), "");
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(workerSessions(project)).toEqual(["a", "b"]);
  expect(outcomes(project)).toEqual(["a done 0", "b done 0"]);
});

test("the judge scores inside the session, and a question blocks the task that the session had reached", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const judge = project.agent(`echo '{"score": 9, "approved": true}'`);
  const agent = project.agent(`${DO}work a; report '{"status": "blocked", "question": "Which name?"}'`);

  expect((await project.run(...SINGLE, "--agent", agent, "--judge", judge)).code).toBe(3);

  expect(project.state().tasks).toMatchObject([
    { state: "done", verdict: { score: 9 } },
    { state: "blocked", question: "Which name?" },
  ]);
});

test("it is one session, so it cannot go with --jobs", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const { code, stderr } = await project.run(...SINGLE, "--jobs", "2", "--agent", "cmd:true");
  expect([code, stderr]).toEqual([2, expect.stringContaining("cannot go with --jobs")]);
});
