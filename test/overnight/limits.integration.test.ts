import { expect, onTestFinished, test, vi } from "vitest";
import { iso, localTime } from "../../src/core/time.js";
import { systemClock } from "../../src/system/clock.js";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";
import { HOUR, MINUTE, onClock, START } from "./clocked.js";
import { eventsOf, failWith, NOTIFY, noticesOf, tasksIn, touch } from "./helpers.js";

const TASKS = { tasks: "tasks.json" };
const projectWith = (...ids) => testProject({ "tasks.json": fileTasks(...ids) });
const limited = (project, message) =>
  project.agent(`test -e "$OUTSIDE/lifted" || ${failWith(message)}; ${CREATE_FILE}`);

test("a 51-hour limit is waited out across a restart, at no cost to the task", async () => {
  const project = projectWith("a", "b");
  const night = onClock(project);
  const agent = limited(project, "Sorry, you've hit a rate limit. Please try again in 51 hours.");
  const first = await night.start({ ...TASKS, agents: agent, maxRetries: 0, maxIterations: 1, notify: NOTIFY });
  const reset = 51 * HOUR + MINUTE;
  expect(await night.asleep()).toBe(reset);
  expect((await project.status()).recoveryState.waitUntil).toBe(iso(START + reset));
  const shown = await project.start(["status"], { env: { TZ: "Asia/Tokyo" } }).done;
  expect(shown.stdout).toMatch(/until 2020-03-05 10:01.*try again in 51 hours/);
  await until(() => noticesOf(project).length);
  expect(noticesOf(project)[0]).toMatchObject({ type: "run.waiting", waitUntil: iso(START + reset) });

  night.moveTo(20 * HOUR);
  await first.stop();
  night.moveTo(30 * HOUR);
  const second = await night.resume();
  expect(await night.asleep()).toBe(reset);
  expect(project.state().usage.sessions).toBe(1);

  touch(project, "lifted");
  night.moveTo(reset);
  const state = await second.ended;
  expect(state).toMatchObject({ state: "complete", recoveryState: { waitUntil: null } });
  expect(state.usage).toMatchObject({ sessions: 3, timeMs: reset - 10 * HOUR, tokens: null });
  expect(state.tasks[0]).toMatchObject({ retries: 0, iterations: 1, evidence: "verified" });
});

test("a wait ends when the machine has slept through it", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: START });
  onTestFinished(() => void vi.useRealTimers());
  const waited = systemClock.sleep(51 * HOUR);
  vi.setSystemTime(START + 52 * HOUR);
  await expect(waited).resolves.toBeUndefined();
});

test("with no stated reset, fallbacks share each step of the backoff, until --max-wait", async () => {
  const project = projectWith("a");
  const night = onClock(project);
  const agents = [limited(project, "429 Too Many Requests"), limited(project, "429 Too Many Requests")];
  const run = await night.start({ ...TASKS, agents, maxWait: "30m", notify: NOTIFY });
  for (const minutes of [2, 7, 17, 27]) {
    expect(await night.asleep()).toBe(minutes * MINUTE);
    if (minutes === 17) await until(() => noticesOf(project).length);
    night.moveTo(minutes * MINUTE);
  }
  expect(await run.ended).toMatchObject({ state: "paused", reason: { code: "max-wait" }, usage: { sessions: 10 } });
  expect(noticesOf(project).map(({ type }) => type)).toEqual(["run.waiting", "run.paused"]);
  touch(project, "lifted");
  expect((await (await night.resume()).ended).state).toBe("complete");
});

test("an account's limit moves to the next agent, and back once it resets", async () => {
  const project = projectWith("a", "b", "c");
  const night = onClock(project);
  const first = limited(project, "You've hit your usage limit. Please try again in 2 hours.");
  const second = project.agent(`[ $LONGRUN_TASK_ID = a ] || ${failWith("402 You have no quota")}; ${CREATE_FILE}`);
  const run = await night.start({ ...TASKS, agents: [first, second] });
  expect(await night.asleep()).toBe(2 * HOUR + MINUTE);
  await run.stop();
  touch(project, "lifted");
  night.moveTo(3 * HOUR);
  expect(tasksIn(await (await night.resume()).ended)).toEqual(["done", "done", "done"]);
  expect(eventsOf(project, "session.started").map(({ agent }) => agent)).toEqual([first, second, second, first, first]);
  expect(eventsOf(project, "model.switched")).toMatchObject([
    { agent: second, why: expect.stringContaining("usage limit") },
    { agent: first, why: "it comes first, and is free" },
  ]);
});

test("an agent out of quota is not asked again until resume", async () => {
  const project = projectWith("a", "b", "c");
  const [broke, spare] = [limited(project, "Your workspace is out of credits."), project.agent(CREATE_FILE)];
  await project.run("--tasks", "tasks.json", "--agent", broke, "--agent", spare, "--max-sessions", "3");
  await project.longrun("resume", "--foreground", "--max-sessions", "none");
  expect(eventsOf(project, "session.started").map(({ agent }) => agent)).toEqual([broke, spare, spare, broke, spare]);
  expect(project.state().state).toBe("complete");
});

test.each(["429 rate limit", "402 You have no quota", "Not logged in"])(
  "work that passes is taken despite %j",
  async (error) => {
    const project = projectWith("a");
    const agents = [project.agent(`${CREATE_FILE}; ${failWith(error)}`), project.agent("true")];
    const { ended } = await onClock(project).start({ ...TASKS, agents });
    expect(await ended).toMatchObject({ state: "complete", usage: { sessions: 1 } });
  },
);

test("a failed login pauses at once, though there is a fallback", async () => {
  const project = projectWith("a");
  const agents = [`${limited(project, "Error: No authentication information found.")} copilot`, "cmd:true"];
  const { reason, usage } = await (await onClock(project).start({ ...TASKS, agents })).ended;
  expect([reason.code, usage.sessions]).toEqual(["auth", 1]);
  expect(reason.message).toMatch(/found\. — Sign in with `copilot login`\. Then: longrun resume$/);
});

test("a wait that would outlast --max-time is not begun", async () => {
  const project = projectWith("a");
  const agents = limited(project, "Rate limit. Try again in 9 hours.");
  const { reason } = await (await onClock(project).start({ ...TASKS, agents, maxTime: "8h" })).ended;
  expect(reason.code).toBe("budget");
  expect(reason.message).toContain(`${localTime(START + 9 * HOUR + MINUTE)} is past --max-time 8h`);
});

test("a planner's limit is waited out too", async () => {
  const project = testProject();
  const night = onClock(project);
  const plan = `echo '${JSON.stringify(fileTasks("a"))}'`;
  const planner = project.agent(`test -e "$OUTSIDE/lifted" || ${failWith("503 Service Unavailable")}; ${plan}`);
  const run = await night.start({ planner, agents: project.agent(CREATE_FILE), maxRetries: 0 });
  expect(await night.asleep()).toBe(2 * MINUTE);
  touch(project, "lifted");
  night.moveTo(2 * MINUTE);
  expect((await run.ended).state).toBe("complete");
});

test("an error of no class is shown as it came and uses a retry; prose about a limit is no error", async () => {
  const project = projectWith("a");
  const agent = project.agent(`echo "You've hit your usage limit" | tee -a notes; ${failWith("The flux is jammed")}`);
  const { code, stdout } = await project.run("--tasks", "tasks.json", "--agent", agent, "--max-retries", "1");
  expect([code, project.state().tasks[0].retries]).toEqual([3, 2]);
  expect(stdout).toContain("The flux is jammed");
});

test.each([
  ["Access denied by policy settings", 1, "account-refused"],
  ["", 3, "agent-failed"],
])("an agent that only says %j gets %i sessions on six tasks, and no task pays", async (error, sessions, code) => {
  const project = projectWith("a", "b", "c", "d", "e", "f");
  const broken = ["--agent", project.agent(failWith(error))];
  expect((await project.run("--tasks", "tasks.json", ...broken)).code).toBe(4);
  expect(project.state()).toMatchObject({ reason: { code }, usage: { sessions } });
  const resumed = await project.longrun("resume", "--foreground", ...broken, "--agent", project.agent(CREATE_FILE));
  expect([resumed.code, project.state().usage.sessions]).toEqual([0, 2 * sessions + 6]);
  expect(project.state().tasks.map(({ retries }) => retries)).toEqual([0, 0, 0, 0, 0, 0]);
});

test("with --escalate, only the task that the first agent fails goes to the stronger one", async () => {
  const project = projectWith("a", "b", "c");
  const [cheap, strong] = [project.agent(`[ $LONGRUN_TASK_ID = b ] || ${CREATE_FILE}`), project.agent(CREATE_FILE)];
  expect((await project.run("--tasks", "tasks.json", "--agent", cheap, "--escalate", strong)).code).toBe(0);
  const sessions = eventsOf(project, "session.started").map(({ agent, task }) => [task, agent]);
  expect(sessions).toEqual([
    ["a", cheap],
    ["b", cheap],
    ["b", strong],
    ["c", cheap],
  ]);
});
