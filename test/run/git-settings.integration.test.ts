import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

const VERSION = /\d+\.\d+/.exec(execFileSync("git", ["--version"], { env: { PATH: "/usr/bin:/bin" } }).toString())![0];
const HAS_REFTABLE = VERSION.localeCompare("2.45", "en", { numeric: true }) >= 0;

const TASKS = ["a", "b"].map((id) => ({
  id,
  title: `Make ${id}`,
  checks: [`test -s new/${id}.txt && grep -q done-${id} shared.txt`],
}));
const FILES = {
  "shared.txt": "a\n1\n2\n3\nb\n",
  "in/x.txt": "x\n",
  "out/y.txt": "y\n",
  "tasks.json": { tasks: TASKS },
};
const WORK = `id=$LONGRUN_TASK_ID; mkdir -p new; echo $id > new/$id.txt
  sed "s/^$id/done-$id/" shared.txt > edited; mv edited shared.txt`;

function repository(files, ...init) {
  const project = testProject(files, { git: false });
  project.git("init", "--quiet", ...init);
  project.git("add", "--all");
  project.git("commit", "--quiet", "--message", "Start");
  return project;
}

const configured = (settings) => (project) => {
  for (const [name, value] of Object.entries(settings)) project.git("config", name, value);
};

function withCrlf(project) {
  configured({ "core.autocrlf": "true", "core.safecrlf": "true" })(project);
  rmSync(join(project.root, "shared.txt"));
  project.git("checkout", "shared.txt");
}

test.each([
  ["SHA-256", () => {}, "--object-format=sha256"],
  ["CRLF files", withCrlf],
  ["core.ignoreStat", configured({ "core.ignoreStat": "true" })],
  [
    "colours and a diff program",
    configured({ "color.ui": "always", "diff.external": "false", "diff.noprefix": "true" }),
  ],
  ["a sparse checkout", (project) => project.git("sparse-checkout", "set", "--sparse-index", "in")],
])("parallel work is committed, rewound and redone with %s", async (_, setUp, ...init) => {
  const project = repository(FILES, ...init);
  setUp(project);
  const hadOut = project.has("out");
  const agent = project.agent(`${WORK}; test ! -e out || touch "$OUTSIDE/saw-out"`);
  const expectDone = ({ code, stdout }) => {
    expect(code, stdout).toBe(0);
    expect(project.git("ls-tree", "-r", "--name-only", "HEAD", "new", "out")).toBe("new/a.txt\nnew/b.txt\nout/y.txt");
    expect(project.git("cat-file", "blob", "HEAD:shared.txt")).toBe("done-a\n1\n2\n3\ndone-b");
    expect([project.git("status", "--porcelain"), project.has("new/a.txt")]).toEqual(["", true]);
    expect([project.has("out"), project.has("../saw-out")]).toEqual([hadOut, hadOut]);
  };

  expectDone(await project.run("--tasks", "tasks.json", "--agent", agent, "--jobs=2", "--commit", "--max-retries=0"));
  await project.longrun("rewind", "c1");
  expect(project.has("new")).toBe(false);
  expectDone(await project.longrun("resume", "--foreground", "--jobs=1"));
});

test("a task in a worktree finds earlier work that lies outside a sparse checkout", async () => {
  const tasks = [TASKS[0], { ...TASKS[1], dependsOn: ["a"] }];
  const project = repository({ ...FILES, "tasks.json": { tasks } });
  project.git("sparse-checkout", "set", "in");
  const agent = project.agent(`[ $LONGRUN_TASK_ID = a ] || echo more >> new/a.txt; ${WORK}`);

  const { code, stdout } = await project.run("--tasks", "tasks.json", "--agent", agent, "--jobs=2", "--max-retries=0");

  expect(code, stdout).toBe(0);
  expect(project.read("new/a.txt")).toBe("a\nmore\n");
});

test("work on a file that git assumes unchanged is committed", async () => {
  const project = repository(FILES);
  project.git("update-index", "--assume-unchanged", "shared.txt");

  const { code, stdout } = await project.run("--tasks", "tasks.json", "--agent", project.agent(WORK), "--commit");

  expect(code, stdout).toBe(0);
  expect(project.git("cat-file", "blob", "HEAD:shared.txt")).toContain("done-b");
});

test("a file monitor that lags hides no edit", async () => {
  const project = repository(FILES);
  const monitor = join(project.outside, "monitor");
  writeFileSync(monitor, "#!/bin/sh\nprintf 'token\\0'\n", { mode: 0o755 });
  project.git("config", "core.fsmonitor", monitor);
  project.git("status");

  await project.run("Edit x", "--no-plan", "--agent", project.agent("echo edited > in/x.txt"), "--max-retries=0");

  expect((await project.longrun("diff")).stdout).toContain("+edited");
});

test("a repository that git distrusts is refused with git's own advice", async () => {
  const project = repository(FILES);
  const { code, stderr } = await project.start(["init", "A job"], { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" } })
    .done;
  expect([code, project.has(".longrun")]).toEqual([2, false]);
  expect(stderr).toContain("safe.directory");
});

test.runIf(HAS_REFTABLE).each([
  ["git switch -qc other", "from main to other"],
  ["git update-ref CHERRY_PICK_HEAD HEAD", "CHERRY_PICK_HEAD"],
])("with reftable, `%s` under a run pauses it", async (command, cause) => {
  const project = repository({ "tasks.json": fileTasks("a", "b") }, "--ref-format=reftable");
  const agent = project.agent(`${CREATE_FILE}; ${command}`);

  const { code } = await project.run("--tasks", "tasks.json", "--agent", agent, "--commit");

  expect(code).toBe(4);
  expect(project.state()).toMatchObject({ branch: "main", reason: { message: expect.stringContaining(cause) } });
});
