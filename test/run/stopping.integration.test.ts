import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, isAlive, testProject, until } from "../support/test-project.js";

/** Notes its own id and those of two children, of which one leaves its group and session, and then hangs. */
const HANG = `echo $$ >> ../pids; sleep 600 & echo $! >> ../pids
  node -e 'const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" })
    child.unref(); console.log(String(child.pid))' >> ../pids
  touch ../hanging; wait`;

/** A run of two tasks, whose first session on `b` does `before` and hangs. */
function hangingRun(before = "echo half > draft.txt") {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`if [ $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT = b-1 ]; then ${before}; ${HANG}; fi
    ${CREATE_FILE}`);
  return { project, args: ["--tasks", "tasks.json", "--agent", agent], hanging: () => hangingIn(project) };
}

const hangingIn = (project) => until(() => project.has("../hanging"));
const alive = (project) => project.read("../pids").trim().split("\n").filter(isAlive);

test("a run detaches, keeps a second one out, and leaves no process when it is stopped", async () => {
  const { project, args, hanging } = hangingRun();
  const started = await project.longrun(...args);
  const { runId } = project.state();
  expect(started.code).toBe(0);
  expect(started.stdout).toMatch(new RegExp(`${runId}.*longrun status.*longrun stop`, "s"));
  expect(await project.status()).toMatchObject({ state: "running", supervisorAlive: true });
  await hanging();
  expect(project.read(".longrun/state/active-run-id")).toBe(`${runId}\n`);
  for (const second of [args, ["resume"], ["finalize", "--force-complete"], ["reconcile"]])
    expect(await project.longrun(...second)).toMatchObject({ code: 2, stderr: expect.stringContaining("busy") });
  expect(project.state().runId).toBe(runId);
  expect(alive(project)).toHaveLength(3);

  const following = project.start(["logs", "-f", "--json"]);
  await until(() => following.output.stdout);
  expect((await project.longrun("stop", "--json")).json()).toMatchObject({ state: "paused", supervisorAlive: false });
  expect(alive(project)).toEqual([]);
  expect((await following.done).json().at(-1)).toMatchObject({ type: "run.paused", reason: { code: "stopped" } });

  expect((await project.longrun("resume", "--json")).json()).toMatchObject({ runId });
  expect((await project.longrun("logs", "-f")).stdout).toMatch(/Complete\n$/);
  expect(project.state().tasks[1]).toMatchObject({ attempts: 2, retries: 0 });
  expect(project.read("draft.txt")).toBe("half\n");
});

test("Ctrl-C pauses, and takes back a box that the agent ticked", async () => {
  const project = testProject({ "todo.md": "- [ ] Write it\n" });
  const agent = project.agent(`echo "- [x] Write it" > todo.md; ${HANG}`);
  const { child, done } = project.start(["--foreground", "--tasks", "todo.md", "--agent", agent]);
  await hangingIn(project);
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 4, stdout: expect.stringMatching(/Next: +longrun resume\n$/) });
  expect(alive(project)).toEqual([]);
  expect(project.read("todo.md")).toBe("- [ ] Write it\n");
});

test("a killed supervisor shows as dead, and resume accepts the finished work with no new session", async () => {
  const { project, args, hanging } = hangingRun(CREATE_FILE);
  const { pid } = (await project.longrun(...args, "--json")).json();
  await hanging();
  process.kill(pid, "SIGKILL");
  await until(() => !isAlive(pid));
  const status = await project.status();
  expect(status).toMatchObject({ state: "paused", supervisorAlive: false, reason: { code: "supervisor-died" } });

  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(alive(project)).toEqual([]);
  expect(project.state().tasks).toMatchObject([{ attempts: 1 }, { attempts: 1, evidence: "verified" }]);
});

test("retries are counted across a kill", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const agent = project.agent(`echo $LONGRUN_ATTEMPT > try; if [ $LONGRUN_ATTEMPT = 2 ]; then ${HANG}; fi`);
  const { child, done } = project.start(["--foreground", "--tasks", "tasks.json", "--agent", agent, "--max-retries=1"]);
  await hangingIn(project);
  child.kill("SIGKILL");
  await done;
  await until(() => alive(project).length === 0);
  expect((await project.longrun("resume", "--foreground")).code).toBe(3);
  expect(project.state().tasks).toMatchObject([{ attempts: 3, retries: 2 }]);
});

test.each(["--attempt-timeout", "--idle-timeout"])("%s ends the session and uses a retry", async (flag) => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const agent = "cmd:echo $$ >> ../pids; sleep 600 & echo $! >> ../pids; wait";
  const { code, stdout } = await project.run("--tasks=tasks.json", "--agent", agent, flag, "1s", "--max-retries=0");
  expect(code).toBe(3);
  expect(stdout).toContain(flag);
  expect(alive(project)).toEqual([]);
});

test("a check that hangs is ended by --check-timeout, or by a stop, which costs no retry", async () => {
  const project = testProject();
  const check = `test -e work || exit 1; ${HANG}`;
  await project.longrun("Do the work", "--no-plan", "--check", check, "--agent", "cmd:touch work", "--max-retries=0");
  await hangingIn(project);
  await project.longrun("stop");
  expect(alive(project)).toEqual([]);
  expect(project.state()).toMatchObject({ state: "paused", tasks: [{ retries: 0 }] });

  expect((await project.longrun("resume", "--foreground", "--check-timeout", "500ms")).code).toBe(3);
  expect(project.state().tasks[0].refusal.detail).toContain("--check-timeout");
  expect(alive(project)).toEqual([]);
});
