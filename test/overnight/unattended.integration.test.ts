import { expect, test } from "vitest";
import { Halt, TERMINATED } from "../../src/engine/halt.js";
import { CREATE_FILE, fileTasks, isAlive, testProject, until } from "../support/test-project.js";
import { onClock } from "./clocked.js";
import { eventsOf, failWith, install, linesOf, NOTIFY, noticesOf, touch } from "./helpers.js";

const TASKS = ["--tasks", "tasks.json"];
const LIMITED = failWith("Rate limit. Try again in 51 hours.");
const projectWith = (...ids) => testProject({ "tasks.json": fileTasks(...ids) });
const beat = async (project) => (await project.longrun("heartbeat", "--json")).json();

test("heartbeat resumes a killed supervisor once, with its wait, and no run that was stopped", async () => {
  const project = projectWith("a");
  expect(await project.longrun("heartbeat")).toMatchObject({
    code: 0,
    stdout: `There is no run in ${project.root}.\n`,
  });
  expect((await project.longrun("heartbeat", "other")).code).toBe(2);
  const { pid } = (await project.longrun("run", ...TASKS, "--agent", project.agent(LIMITED), "--json")).json();
  const waitUntil = await until(() => project.state().recoveryState.waitUntil);
  expect((await project.longrun("heartbeat")).stdout).toMatch(/^Run \S+ is running, and waits until .+\n$/);

  process.kill(pid, "SIGKILL");
  await until(() => !isAlive(pid));
  const beats = await Promise.all([beat(project), beat(project)]);
  expect(beats.map(({ action }) => action).sort((a, b) => a.localeCompare(b))).toEqual(["none", "resumed"]);
  await until(() => eventsOf(project, "run.reconciled").length);
  expect(await project.status()).toMatchObject({
    supervisorAlive: true,
    recoveryState: { waitUntil },
    usage: { sessions: 1 },
  });

  await project.longrun("stop");
  expect(project.state().reason.code).toBe("stopped");
  expect(await beat(project)).toMatchObject({ action: "none", state: "paused" });
});

test("heartbeat leaves a run that was sent SIGTERM since the machine started", async () => {
  const project = projectWith("a");
  const { pid } = (await project.longrun("run", ...TASKS, "--agent", project.agent(LIMITED), "--json")).json();
  await until(() => project.state().recoveryState.waitUntil);
  process.kill(pid, "SIGTERM");
  await until(() => !isAlive(pid));
  expect(project.state().reason).toEqual(TERMINATED);
  expect((await beat(project)).action).toBe("none");
});

test("heartbeat resumes a run that a shutdown ended", async () => {
  const project = projectWith("a");
  const night = onClock(project);
  const agents = project.agent(`[ $LONGRUN_ATTEMPT = 1 ] && ${LIMITED}; ${CREATE_FILE}`);
  const run = await night.start({ tasks: "tasks.json", agents });
  await night.asleep();
  // That clock stands years before the machine started.
  await run.stop(new Halt(TERMINATED));
  expect((await beat(project)).action).toBe("resumed");
  await until(() => project.state().state === "complete");
});

test("the machine is kept awake for as long as the supervisor lives", async () => {
  const project = projectWith("a");
  install(project, "caffeinate", 'echo $$ > "$OUTSIDE/keeper"; shift; exec "$@"');
  const { pid } = (await project.longrun("run", ...TASKS, "--agent", project.agent(LIMITED), "--json")).json();
  await until(() => project.state().recoveryState.waitUntil);
  const keeper = await until(() => linesOf(project, "keeper")[0]);
  expect(isAlive(keeper)).toBe(true);
  process.kill(pid, "SIGKILL");
  await until(() => !isAlive(keeper));
});

test("a pause and the end are told to the desktop and to a command, as text, though both fail", async () => {
  const project = projectWith("a");
  for (const name of ["notify-send", "osascript"])
    install(project, name, 'printf "%s\\n" "$@" >> "$OUTSIDE/desktop"; exit 1');
  const agent = project.agent(`test -e "$OUTSIDE/in" || ${failWith("Not logged in")}; ${CREATE_FILE}`);
  const name = '$(touch x) "; y';
  const paused = await project.run(...TASKS, "--agent", agent, "--name", name, "--notify", `${NOTIFY}; exit 7`);
  touch(project, "in");
  expect([paused.code, (await project.longrun("resume", "--foreground")).code]).toEqual([4, 0]);
  expect(noticesOf(project)).toMatchObject([
    { type: "run.paused", state: "paused", name, reason: { code: "auth" }, workspace: project.root },
    { type: "run.completed", state: "complete", runId: project.state().runId },
  ]);
  expect(linesOf(project, "desktop").filter((line) => line === `LongRun: ${name}`)).toHaveLength(2);
  expect(project.has("x")).toBe(false);
});
