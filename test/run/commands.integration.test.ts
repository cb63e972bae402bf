import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bin, version } from "../../package.json";
import { filesIn } from "../../src/system/files.js";
import { LONGRUN } from "../support/project.mjs";
import { CALCULATOR, CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

async function blockedRun(...more) {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`[ $LONGRUN_TASK_ID = b ] || ${CREATE_FILE}`);
  expect((await project.run("--tasks", "tasks.json", "--agent", agent, "--max-retries", "0", ...more)).code).toBe(3);
  return project;
}

test("--dry-run shows the tasks and terms, and starts and writes nothing", async () => {
  const project = testProject({ ...CALCULATOR, "tasks.json": fileTasks("a") }, { git: false });
  const before = filesIn(project.outside);
  const args = ["--dry-run", "--tasks", "tasks.json"];
  expect((await project.longrun(...args)).stdout).toMatch(/npm test.*none is installed.*Create a.txt/s);
  const { json } = await project.longrun(...args, "--json", "--agent", "cmd:touch ran", "--check", "touch checked");
  expect(json().tasks).toMatchObject([{ id: "a", state: "pending", optional: false, dependsOn: [], attempts: 0 }]);
  expect(filesIn(project.outside)).toEqual(before);
});

test("flags win over the workspace's configuration, and that over the user's", async () => {
  const project = testProject({
    "longrun.config.json": '\ufeff{\r\n\t"max-retries": 5,\r\n\t"check": "make test",\r\n\t"idleTimeout": "1m"\r\n}',
    "../home/longrun.config.json": { maxRetries: 7, maxIterations: 8 },
  });
  project.env.LONGRUN_HOME = join(project.outside, "home");
  const { options } = (await project.longrun("Do the work", "--dry-run", "--json", "--idle-timeout", "90s")).json();
  expect(options).toMatchObject({ maxRetries: 5, maxIterations: 8, checks: ["make test"], idleTimeout: 90_000 });
});

test("--json prints one value whatever the command and however it ends", async () => {
  const project = await blockedRun();
  const cases = [
    ["--json status", 0, { state: "blocked", supervisorAlive: false, formatVersion: 1 }],
    ["status --watch --json", 0, { state: "blocked" }],
    ["task list --json", 0, [{ id: "a" }, { id: "b" }]],
    ["task --json list", 0, [{ id: "a" }, { id: "b" }]],
    ["verify --json", 1, { passed: false }],
    ["reconcile --json", 0, { reopened: [] }],
    ["resume --foreground --json", 3, { state: "blocked" }],
    ["stop --json", 0, { state: "blocked" }],
    ["status nothing --json", 2, { error: { code: "not-found" } }],
    ["status --frob --json", 2, { error: { code: "bad-input" } }],
    ["--version --json", 0, { version }],
    ["logs --help --json", 0, { help: expect.stringContaining("--follow") }],
    ["help --json", 0, { help: expect.stringContaining("resume") }],
  ];
  for (const [line, exit, value] of cases) {
    const { code, json } = await project.longrun(...line.split(" "));
    expect([line, code, json()]).toMatchObject([line, exit, value]);
  }
});

test("a run is named by its id, a prefix, its name or latest, also through the aliases", async () => {
  const project = await blockedRun("--name", "first");
  const { runId } = project.state();
  const alias = (name, ...args) =>
    JSON.parse(
      execFileSync(join(dirname(LONGRUN), "..", bin[name]), [...args, "--json"], { ...project, cwd: project.root }),
    );
  const second = alias(
    "copilot-longrun",
    "Say more",
    "--no-plan",
    "--check=test -e b",
    "--agent=cmd:touch b",
    "--foreground",
  );
  for (const name of [runId, runId.slice(0, -1), "first"]) expect(alias("longrun-status", name).runId).toBe(runId);
  expect((await project.status("latest")).runId).toBe(second.runId);
  expect((await project.longrun("status", "2")).stderr).toContain("fits several runs");
  const resumed = alias("longrun-resume", "first", "--foreground", "--agent", project.agent(CREATE_FILE));
  expect(resumed).toMatchObject({ runId, state: "complete", options: { maxRetries: 0 } });
});

test("finalize refuses on a failure, and goes through once it is put right", async () => {
  const project = await blockedRun();
  const refused = await project.longrun("finalize", "--status", "complete");
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining("test -s b.txt") });
  expect(project.state().state).toBe("blocked");
  project.write({ "b.txt": "by hand\n" });
  expect((await project.longrun("finalize", "--status", "complete")).code).toBe(0);
  expect(project.state()).toMatchObject({ completedWorkstreams: ["a", "b"], verification: { forced: false } });
});

test("finalize can declare a run blocked, or force it and keep the failure on record", async () => {
  const project = await blockedRun();
  expect((await project.longrun("finalize", "--status", "blocked")).code).toBe(2);
  expect((await project.longrun("finalize", "--status", "blocked", "--reason", "No API key")).code).toBe(3);
  expect(project.runFile("COMPLETION.md")).toContain("No API key");

  const { code, json } = await project.longrun("finalize", "--status", "complete", "--force-complete", "--json");
  expect(code).toBe(5);
  expect(json()).toMatchObject({ state: "complete", verification: { state: "failed", forced: true } });
  expect(project.runFile("COMPLETION.md").split("\n")[0]).toContain("forced");
  expect((await project.longrun("verify")).code).toBe(1);
});

test("a task can be edited or dropped, and a summary of the user's own is kept", async () => {
  const project = await blockedRun();
  project.write({
    "COMPLETION.md": "Mine.\n",
    [`.longrun/runs/${project.state().runId}/COMPLETION.md`]: "My words.\n",
  });
  expect((await project.longrun("task", "edit", "b", "--depends-on", "b")).stderr).toContain("cycle");
  await project.longrun("task", "edit", "b", "--title", "Create c.txt", "--check", "test -s c.txt");
  expect((await project.longrun("task", "list")).stdout).toMatch(/pending +b +Create c.txt/);
  await project.longrun("task", "drop", "b");
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.read("COMPLETION.md")).toBe("Mine.\n");
  expect(project.runFile("COMPLETION.md")).toContain("My words.");
  expect(project.runFile("COMPLETION.md")).toMatch(/dropped.*Create c.txt/i);
});

test("the configuration may keep a run in the foreground, and a flag wins over it", async () => {
  const project = testProject({ "longrun.config.json": { foreground: true, agent: "cmd:true", maxSessions: 0 } });
  expect((await project.longrun("Mend it")).code).toBe(4);
  expect((await project.longrun("resume")).code).toBe(4);
  expect(project.runFile("hook-events.jsonl")).toBe("");
  expect((await project.longrun("resume", "--detach")).code).toBe(0);
});

test("verify shows the start of a failure's output, under that failure", async () => {
  const project = testProject();
  await project.longrun("init", "Mend it", "--check", "seq 15; false", "--deliverable", "out.md");
  expect((await project.longrun("verify")).stdout).toMatch(/✗ `seq 15; false` fails\n {4}1\n.*✗ deliverable/s);
});

test.each([
  ["Keep recipes\n\n## Criteria\n- Fast", "Keep recipes"],
  ["# Export\n\nAs CSV.\n\n## Limits\nNone", "Export: As CSV."],
])("the goal of %j is its opening", async (mission, goal) => {
  expect((await testProject({}, { git: false }).longrun(mission, "--dry-run", "--json")).json().goal).toBe(goal);
});

test("a task cannot be taken up before what it depends on", async () => {
  const project = testProject({ "t.json": [{ title: "A" }, { title: "B", dependsOn: ["t1"] }] });
  await project.longrun("init", "--tasks", "t.json");
  expect(await project.longrun("task", "start", "t2")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("t1"),
  });
});

test("the terms of a run name its fleet", async () => {
  const fleet = ["--temporal", "build:7233", "--remote", "/srv/code.git"];
  const { stdout } = await testProject({}, { git: false }).longrun("Mend it", "--dry-run", ...fleet);
  expect(stdout).toMatch(/^Fleet: +build:7233, through \/srv\/code.git$/m);
});

test("a run is no longer blocked by a task that was dropped", async () => {
  const project = await blockedRun();
  await project.longrun("task", "drop", project.state().tasks.find(({ state }) => state === "blocked").id);
  expect(project.state()).toMatchObject({ state: "paused", reason: { code: "answered" } });
});
