import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { CREATE_FILE, isAlive, until } from "../support/test-project.js";
import { GATE, onFleet, sharedServer } from "./setup.js";

const server = sharedServer();

test("the attempts of a killed and of a frozen worker move on, and the late result is dropped", async () => {
  const { project, fleet, run, started, placed, open, expectEachAcceptedOnce } = onFleet(server, ["a", "b"]);
  const [killed, frozen] = await Promise.all([fleet.worker("killed"), fleet.worker("frozen")]);
  const running = run(`${GATE}; echo "$WORKER" > "$LONGRUN_TASK_ID.txt"`);
  const first = await started(2);
  await placed(2);
  const orphan = first.find(({ worker }) => worker === "killed")!.pid;
  // With its reaper dead too, only the next worker in that home can end the agent.
  const all = execFileSync("ps", ["-Aww", "-o", "ppid=", "-o", "pid=", "-o", "args="], { encoding: "utf8" });
  const reaper = new RegExp(`^ *${killed.child.pid} +(\\d+) .*longrun-reaper`, "m");
  process.kill(Number(reaper.exec(all)![1]), "SIGKILL");
  killed.child.kill("SIGKILL");
  frozen.child.kill("SIGSTOP");
  await killed.exit;
  expect(isAlive(orphan)).toBe(true);
  await fleet.worker("killed", { jobs: 2, env: { WORKER: "restarted" } });
  expect(isAlive(orphan)).toBe(false);

  await started(4);
  open("frozen");
  await until(() => !isAlive(first.find(({ worker }) => worker === "frozen")!.pid));
  frozen.child.kill("SIGCONT");
  await until(() => frozen.output.includes("Answered"));
  open("restarted");
  expectEachAcceptedOnce(await running.done);
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual(["restarted\n", "restarted\n"]);
  expect(project.state().tasks.map(({ retries, attempts }) => [retries, attempts])).toEqual([
    [0, 1],
    [0, 1],
  ]);
  expect(project.state().usage.sessions).toBe(4);
});

test("a new supervisor picks up attempts in flight, and those that finished without one", async () => {
  const { project, fleet, run, starts, started, open, expectEachAcceptedOnce } = onFleet(server, ["a", "b", "c"]);
  const worker = await fleet.worker("one", { jobs: 2 });
  const running = run();
  const [early] = await started(2);
  running.child.kill("SIGKILL");
  await running.done;
  open(early!.task);
  await until(() => worker.output.includes("Answered"));
  const resumed = project.start(["resume", "--foreground"]);
  await until(() => project.has(`${early!.task}.txt`));
  open("one");
  expectEachAcceptedOnce(await resumed.done);
  expect(starts()).toHaveLength(3);
  expect(project.state().usage.sessions).toBe(3);
});

test("a run outlasts its server's death, and work that was finished meanwhile is not done again", async () => {
  const { project, fleet, run, starts, placed, open, expectEachAcceptedOnce } = onFleet(server, ["a", "b"]);
  await fleet.worker("one", { jobs: 2 });
  const running = run();
  await placed(2);
  await server.kill();
  open("a");
  await until(() => fleet.refs().includes("/result-"));
  await until(async () => (await project.longrun("status")).stdout.includes("reconnecting to the Temporal server"));
  await server.start();
  await until(() => project.has("a.txt"));
  open("b");
  expectEachAcceptedOnce(await running.done);
  expect(starts().filter(({ task }) => task === "a")).toHaveLength(1);
});

test("a server that stays away pauses the run, with nothing lost", async () => {
  const { project, fleet, run, starts, placed, open, expectEachAcceptedOnce } = onFleet(server, ["a"]);
  const worker = await fleet.worker("one");
  const running = run(undefined, "--backoff", "2s");
  await placed(1);
  await server.kill();
  const paused = await running.done;
  expect(paused.code).toBe(4);
  expect(paused.stdout).toContain(`the Temporal server ${server.address} could not be reached`);
  open("a");
  await until(() => fleet.refs().includes("/result-"));
  // Only the remote knows of the result now.
  worker.child.kill("SIGKILL");
  await server.start();
  await fleet.worker("two");
  expectEachAcceptedOnce(await project.longrun("resume", "--foreground", "--backoff", "1m"));
  expect(starts()).toHaveLength(1);
});

test("finished work waits for a remote that has gone, also through a pause", async () => {
  const { project, fleet, run, starts, started, open, expectEachAcceptedOnce } = onFleet(server, ["a"]);
  await fleet.worker("one");
  const running = run(undefined, "--backoff", "3s");
  await started(1);
  renameSync(fleet.remote, `${fleet.remote}.away`);
  open("a");
  expect(await running.done).toMatchObject({
    code: 4,
    stdout: expect.stringContaining("the remote of the worker"),
  });
  renameSync(`${fleet.remote}.away`, fleet.remote);
  expectEachAcceptedOnce(await project.longrun("resume", "--foreground", "--backoff", "1m"));
  expect(starts()).toHaveLength(1);
});

test("stop reaches remote agents, with or without a supervisor, and SIGTERM hands work back", async () => {
  const { project, fleet, run, started, open, expectEachAcceptedOnce } = onFleet(server, ["a"]);
  const leaving = await fleet.worker("leaving");
  const running = run(`echo "$WORKER" >> steps; touch "$OUTSIDE/at-$LONGRUN_ATTEMPT"; ${GATE}; ${CREATE_FILE}`);
  const agentOf = async (attempt) => {
    await until(() => project.has(`../at-${attempt}`));
    return (await started(attempt)).at(-1)!.pid;
  };
  const first = await agentOf(1);
  await project.longrun("stop");
  expect(isAlive(first)).toBe(false);
  expect((await running.done).code).toBe(4);
  expect(fleet.refs()).toBe("");

  const doomed = project.start(["resume", "--foreground"]);
  const second = await agentOf(2);
  doomed.child.kill("SIGKILL");
  await doomed.done;
  expect((await project.longrun("stop")).code).toBe(0);
  await until(() => !isAlive(second), 10_000);

  const resumed = project.start(["resume", "--foreground"]);
  await agentOf(3);
  leaving.child.kill("SIGTERM");
  open("other");
  await fleet.worker("other");
  expect(await leaving.exit).toBe(0);
  expectEachAcceptedOnce(await resumed.done);
  expect(project.read("steps")).toBe("leaving\nleaving\nleaving\nother\n");
  expect(project.state().tasks[0].retries).toBe(0);
});
