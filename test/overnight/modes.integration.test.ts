import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { iso } from "../../src/core/time.js";
import { CREATE_FILE, fileTasks, isAlive, testProject, until } from "../support/test-project.js";
import { HOUR, MINUTE, onClock, START } from "./clocked.js";
import { failWith, linesOf, NOTIFY, noticesOf, tasksIn, touch } from "./helpers.js";

const UP = 'test -e "$OUTSIDE/up"';
const WATCH = { mode: "watch-until-deadline", until: "1h", every: "25m" };

test("checkpoint-and-stop does one task a resume, and completes with the last", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(CREATE_FILE);
  const first = await project.run("--tasks", "tasks.json", "--agent", agent, "--mode", "checkpoint-and-stop");
  expect([first.code, ...tasksIn(project.state())]).toEqual([4, "done", "pending"]);
  expect((await project.longrun("heartbeat")).stdout).toContain("is paused, and is left alone");
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
});

test("a watch that stays green checks on each beat, and completes at the deadline with no session", async () => {
  const project = testProject();
  const night = onClock(project);
  const checks = 'echo beat >> "$OUTSIDE/beats"';
  const run = await night.start({ ...WATCH, checks, agents: "cmd:false", notify: NOTIFY });
  await night.asleep();
  const atFirst = linesOf(project, "beats").length;
  for (const minutes of [25, 50, 60]) {
    expect(await night.asleep()).toBe(minutes * MINUTE);
    night.moveTo(minutes * MINUTE);
  }
  const state = await run.ended;
  expect(state).toMatchObject({ state: "complete", usage: { sessions: 0 }, verification: { state: "passed" } });
  expect(linesOf(project, "beats")).toHaveLength(atFirst + 3);
  expect(noticesOf(project).map(({ type }) => type)).toEqual(["run.completed"]);
});

test("a watch starts a session each time that its check turns red", async () => {
  const project = testProject();
  const night = onClock(project);
  touch(project, "up");
  const run = await night.start({ ...WATCH, checks: UP, agents: project.agent('touch "$OUTSIDE/up"') });
  for (const [sessions, minutes] of [25, 50].entries()) {
    await night.asleep();
    expect(project.state().usage.sessions).toBe(sessions);
    rmSync(join(project.outside, "up"));
    night.moveTo(minutes * MINUTE);
  }
  await night.asleep();
  night.moveTo(HOUR);
  expect(await run.ended).toMatchObject({ state: "complete", usage: { sessions: 2 } });
});

test("a watched task that is green holds up none that depends on it", async () => {
  const { tasks } = fileTasks("a", "b");
  const project = testProject({ "a.txt": "a", "tasks.json": { tasks: [tasks[0], { ...tasks[1], dependsOn: ["a"] }] } });
  const night = onClock(project);
  const run = await night.start({ ...WATCH, tasks: "tasks.json", agents: project.agent(CREATE_FILE) });
  await night.asleep();
  expect(project.state().completedWorkstreams).toEqual(["b"]);
  night.moveTo(HOUR);
  expect(await run.ended).toMatchObject({ state: "complete", usage: { sessions: 1 } });
});

test.each([
  ["red", "blocked"],
  ["green", "complete"],
])("a watch keeps its beat and deadline under a long limit: %s then is %s", async (colour, ending) => {
  const project = testProject();
  const night = onClock(project);
  const agents = project.agent(failWith("Rate limit. Try again in 5 hours."));
  const run = await night.start({ ...WATCH, checks: UP, agents });
  for (const minutes of [25, 50, 60]) {
    expect(await night.asleep()).toBe(minutes * MINUTE);
    expect(project.state().recoveryState.waitUntil).toBe(iso(START + 5 * HOUR + MINUTE));
    if (minutes === 60 && colour === "green") touch(project, "up");
    night.moveTo(minutes * MINUTE);
  }
  expect(await run.ended).toMatchObject({ state: ending, usage: { sessions: 1 } });
});

test("the deadline ends a session in flight, and a later one lets the watch go on", async () => {
  const project = testProject();
  const night = onClock(project);
  const agents = project.agent(
    '[ $LONGRUN_ATTEMPT = 1 ] && echo $$ > "$OUTSIDE/pid" && sleep 300; touch "$OUTSIDE/up"',
  );
  const run = await night.start({ ...WATCH, checks: UP, agents });
  const pid = await until(() => linesOf(project, "pid")[0]);
  night.moveTo(HOUR);
  expect(await run.ended).toMatchObject({ state: "blocked", reason: { code: "deadline" } });
  expect(isAlive(pid)).toBe(false);
  const again = await night.resume({ until: "10m" });
  expect(await night.asleep()).toBe(70 * MINUTE);
  night.moveTo(70 * MINUTE);
  expect((await again.ended).state).toBe("complete");
});

test("a watch that is finalized early counts what is green as done, and marks it", async () => {
  const project = testProject({ "tasks.md": "- [ ] Keep it green\n  - check: `true`\n" });
  await project.longrun("--tasks", "tasks.md", "--agent", "cmd:true", "--mode", WATCH.mode, "--until", "1h");
  await until(() => project.state().recoveryState.waitUntil);
  await project.longrun("stop");
  expect((await project.longrun("finalize")).code).toBe(0);
  expect(project.state()).toMatchObject({ completedWorkstreams: ["t1"], usage: { sessions: 0 } });
  expect(project.read("tasks.md")).toContain("[x]");
});
