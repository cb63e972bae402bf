import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { processesOf } from "../support/killer.mjs";
import { LONGRUN } from "../support/project.mjs";
import { fileTasks, testProject, until } from "../support/test-project.js";
import { expectComplete, gateIn, succeeds, twoTasks } from "./places-setup.js";

const RESUME = ["resume", "--foreground"];
/** Root gives up its right to overlook a file's mode. */
const HEEDING_MODES = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : ["env"];

/** Runs the command through another, such as a shell that sets a limit. */
function through([command, ...words], { root: cwd, env }, args) {
  return new Promise((resolve) =>
    execFile(command, [...words, process.execPath, LONGRUN, ...args], { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

test.for(["1", "2"])("a disk that fills up pauses a run with %s jobs", async (jobs, { skip }) => {
  const { project, start } = twoTasks();
  const [disk, gate] = [join(project.outside, "disk"), gateIn(project)];
  mkdirSync(disk);
  skip(!succeeds("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk), "this user may not mount a small disk");
  onTestFinished(() => void succeeds("umount", "--lazy", disk));
  const cwd = join(disk, "project");
  project.git("clone", project.root, cwd);
  project.env.LONGRUN_HOME = join(disk, "home");
  const run = project.start(start(gate.script, "--jobs", jobs, "--commit"), { cwd });
  const status = async () => (await project.start(["status", "--json"], { cwd }).done).json();
  await gate.reached();
  await until(async () => (await status()).tasks[0].state === "done");
  expect(() => writeFileSync(join(disk, "filler"), Buffer.alloc(4 << 20))).toThrow("ENOSPC");
  gate.open();
  expect(await run.done).toMatchObject({ code: 4, stdout: expect.stringContaining("The disk is full") });
  expect(await status()).toMatchObject({ reason: { code: "disk" }, completedWorkstreams: ["a"] });

  expect(() => writeFileSync(join(disk, "more"), Buffer.alloc(4 << 20))).toThrow("ENOSPC");
  const refused = await project.start(RESUME, { cwd }).done;
  expect(refused.stdout + refused.stderr).toContain("The disk is full");
  rmSync(join(disk, "filler"));
  await expectComplete(project, await project.start(RESUME, { cwd }).done, cwd);
  expect(project.git("-C", cwd, "rev-list", "--count", "HEAD")).toBe("3");
});

test("so does a file that git may not write as large as it needs", async () => {
  const { project, start } = twoTasks();
  const large = "test $LONGRUN_TASK_ID = a || (ulimit -S -f unlimited; head -c 3000000 /dev/urandom > large)";
  const paused = await through(["sh", "-c", 'ulimit -S -f 2000; exec "$@"', "sh"], project, start(large));
  expect([paused.code, project.state().reason.code]).toEqual([4, "disk"]);
  await expectComplete(project, await project.longrun(...RESUME));
  expect(readFileSync(join(project.root, "large"))).toHaveLength(3_000_000);
});

test.runIf(succeeds(...HEEDING_MODES, "true")).for([".", ".longrun", ".git/objects", ".git/refs"])(
  "when %s becomes read-only, the run stops with the cause, and goes on when it can be written",
  async (folder) => {
    const { project, start } = twoTasks();
    const gate = gateIn(project);
    const chmod = (mode) => execFileSync("chmod", ["-R", mode, join(project.root, folder)]);
    onTestFinished(() => void chmod("u+w"));
    const run = through(HEEDING_MODES, project, start(gate.script));
    await gate.reached();
    chmod("a-w");
    gate.open();
    const { stdout, stderr } = await run;
    expect(stdout + stderr).toContain("cannot be written");
    const shown = await through(HEEDING_MODES, project, ["status", "--json"]);
    expect(JSON.parse(shown.stdout)).toMatchObject({ state: "paused", completedWorkstreams: ["a"] });
    chmod("u+w");
    await expectComplete(project, await project.longrun(...RESUME));
  },
);

/** Only the commands of this project see the jump. Gives the shell words that make it. */
function jumpOf(project, ms) {
  const [preload, flag] = ["clock.cjs", "jumped"].map((name) => join(project.outside, name));
  const now = `Date.now = () => real() + (require("fs").existsSync(${JSON.stringify(flag)}) ? ${ms} : 0);`;
  writeFileSync(preload, `const real = Date.now; ${now}`);
  project.env.NODE_OPTIONS = `--require "${preload}"`;
  return `touch '${flag}'`;
}

const DAY = 86_400_000;

test.for([DAY, -DAY])("a clock that jumps by %i ms times nothing out, and spends no negative time", async (ms) => {
  const { project, start } = twoTasks();
  const status = await expectComplete(project, await project.longrun(...start(jumpOf(project, ms))));
  const times = JSON.stringify([status, project.journal()]).match(/(?<="timeMs":)-?\d+/g);
  expect(Math.min(...times.map(Number))).toBeGreaterThanOrEqual(0);
  expect((await project.longrun("init", "Another")).code).toBe(0);
  expect((await project.status()).goal).toBe("Another");
});

test.for(["--jobs=1", "--jobs=2", "--worktree"])("a workspace that is moved under a live run with %s", async (flag) => {
  const { project, start } = twoTasks();
  const [cwd, gate] = [join(project.outside, "elsewhere"), gateIn(project)];
  const run = project.start(start(gate.script, flag));
  await gate.reached();
  await until(() => project.state().tasks[0].state === "done");
  renameSync(project.root, cwd);
  expect((await run.done).stderr).toContain("The workspace was moved");
  expect([existsSync(project.root), processesOf(project)]).toEqual([false, []]);
  const paused = (await project.start(["status", "--json"], { cwd }).done).json();
  expect(paused).toMatchObject({ state: "paused", reason: { code: "moved" } });

  const resumed = await project.start(RESUME, { cwd }).done;
  if (flag === "--worktree") expect((await project.start(["apply"], { cwd }).done).code).toBe(0);
  expect(existsSync(project.root)).toBe(false);
  mkdirSync(project.root);
  await expectComplete(project, resumed, cwd);
  expect(readFileSync(join(cwd, "b.txt"), "utf8")).toBe("b\n");
  expect(project.git("-C", cwd, "worktree", "list").split("\n")).toHaveLength(1);
});

test.runIf(process.platform === "linux")("a state that can be written only in part is not written at all", async () => {
  const project = testProject({ "tasks.json": fileTasks(...Array.from({ length: 20 }, (_, n) => `t${n}`)) });
  await project.longrun("init", "Count", "--tasks", "tasks.json");
  const before = project.state();
  const [journal, state] = ["journal.jsonl", "status.json"].map((name) => statSync(join(project.runDir(), name)).size);
  expect(journal + 500).toBeLessThan(state);
  const cut = await through(["prlimit", `--fsize=${state - 100}`], project, ["note", "progress", "One step"]);
  expect(cut.code).not.toBe(0);
  expect((await project.longrun("status", "--json")).json()).toMatchObject(before);
});
