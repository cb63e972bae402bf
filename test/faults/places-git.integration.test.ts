import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { testProject } from "../support/test-project.js";
import { expectComplete, twoTasks } from "./places-setup.js";

const subjects = (project, ...where) => project.git(...where, "log", "--format=%s").split("\n");
const COMMITS = ["Create b.txt", "Create a.txt"];

test.for(["1", "2"])("edits in a submodule and in nested repositories are kept, with %s jobs", async (jobs) => {
  const { project, start } = twoTasks();
  const library = testProject({ "lib.txt": "lib\n" });
  project.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "sub");
  project.git("commit", "--message", "Add a submodule");
  project.git("clone", library.root, "nested");
  project.git("init", "unborn");
  const edit = "for dir in sub nested unborn; do mkdir -p $dir; cp $LONGRUN_TASK_ID.txt $dir; done";
  await expectComplete(project, await project.longrun(...start(edit, "--commit", "--jobs", jobs)));
  const files = () =>
    ["sub", "nested", "unborn"].map((dir) => ["a", "b"].filter((id) => project.has(`${dir}/${id}.txt`)).join(""));
  expect(files()).toEqual(["ab", "ab", "ab"]);
  expect(project.git("ls-tree", "HEAD", "sub")).toMatch(/^160000/);
  // A repository of its own is no more the outer one's to commit than a submodule is.
  expect(project.git("ls-tree", "-r", "--name-only", "HEAD", "nested", "unborn")).toBe("");

  expect((await project.longrun("rewind", "c1")).code).toBe(0);
  expect(files()).toEqual(["", "", ""]);
  expect(["sub", "nested"].map((dir) => project.git("-C", dir, "status", "--porcelain"))).toEqual(["", ""]);
  expect(project.has("unborn/.git/HEAD")).toBe(true);
});

test("a shallow clone stays shallow", async () => {
  const { project, start } = twoTasks();
  project.git("commit", "--allow-empty", "--message", "Second");
  const cwd = join(project.outside, "shallow");
  project.git("clone", "--depth", "1", `file://${project.root}`, cwd);
  await expectComplete(project, await project.start(start("", "--commit", "--jobs", "2"), { cwd }).done, cwd);
  expect(subjects(project, "-C", cwd).sort()).toEqual([...COMMITS, "Second"].sort());
});

test.for(["--jobs=1", "--jobs=2 --commit"])("a repository with no commit yet, with %s", async (flags) => {
  const { project, start } = twoTasks({ git: false });
  project.git("init");
  await expectComplete(project, await project.longrun(...start("", ...flags.split(" "))));
  expect(project.git("rev-list", "--branches", "--count")).toBe(flags.includes("--commit") ? "2" : "0");
  expect((await project.longrun("rewind", "c1")).code).toBe(0);
  expect(project.git("status", "--porcelain")).toBe("?? tasks.json");
});

test("a linked worktree has its own run, at the same time as the main one", async () => {
  const { project, start } = twoTasks();
  // The name that git gives to the record of a job's worktree too.
  const cwd = join(project.outside, "job-1");
  project.git("worktree", "add", "-b", "side", cwd);
  const [main, linked] = await Promise.all([
    project.longrun(...start("", "--jobs", "2", "--name", "main")),
    project.start(start("", "--jobs", "2", "--commit"), { cwd }).done,
  ]);
  await expectComplete(project, main);
  await expectComplete(project, linked, cwd);
  expect([subjects(project).length, subjects(project, "-C", cwd).length]).toEqual([1, 3]);
  expect(project.git("worktree", "list").split("\n")).toHaveLength(2);
  expect(project.git("-C", cwd, "status", "--porcelain")).toBe("");
});

test.runIf(which.sync("ssh-keygen", { nothrow: true }))(
  "with signing on, only the user's commits need the key",
  async () => {
    const { project, start } = twoTasks();
    const [key, signers] = ["key", "signers"].map((name) => join(project.outside, name));
    const settings = {
      "commit.gpgSign": "true",
      "gpg.format": "ssh",
      "user.signingKey": key,
      "log.showSignature": "true",
    };
    for (const setting of Object.entries(settings)) project.git("config", ...setting);
    const paused = await project.longrun(...start("", "--commit", "--jobs", "2"));
    expect(paused).toMatchObject({ code: 4, stdout: expect.stringContaining("git cannot commit") });

    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    writeFileSync(signers, `test@example.com ${readFileSync(`${key}.pub`, "utf8")}`);
    project.git("config", "gpg.ssh.allowedSignersFile", signers);
    await expectComplete(project, await project.longrun("resume", "--foreground"));
    const signatures = () => project.git("log", "--no-show-signature", "--format=%G?").replaceAll("\n", "");
    expect(signatures()).toBe("GGN");
    expect((await project.longrun("squash", "-m", "Both")).code).toBe(0);
    expect(signatures()).toBe("GN");
  },
);

test("spaces, quotes and Chinese in the paths of the workspace, the home, the temporary folder and the files", async () => {
  const { project, start } = twoTasks({ folder: "我的 项目 (it's $new)" });
  const [LONGRUN_HOME, TMPDIR] = ["主 目录", "临时 文件"].map((name) => join(project.outside, name));
  mkdirSync(TMPDIR);
  Object.assign(project.env, { LONGRUN_HOME, TMPDIR });
  const edit = `mkdir -p '文档 夹'; echo 好 > "文档 夹/\\"说明\\" $LONGRUN_TASK_ID.md"`;
  await expectComplete(project, await project.longrun(...start(edit, "--commit", "--jobs", "2", "--name", "夜 班")));
  expect([project.read('文档 夹/"说明" a.md'), project.git("status", "--porcelain")]).toEqual(["好\n", ""]);
  expect((await project.longrun("rewind", "c1", "--run", "夜 班")).code).toBe(0);
  expect([project.has("文档 夹"), project.git("status", "--porcelain")]).toEqual([false, ""]);
});

test("the user's stale locks are never removed, and hold up only a commit", async () => {
  const { project, start } = twoTasks();
  const locks = ["index.lock", "refs/heads/main.lock"].map((name) => `.git/${name}`);
  for (const lock of locks) project.write({ [lock]: "" });
  await expectComplete(project, await project.longrun(...start("", "--jobs", "2")));
  expect((await project.longrun("rewind", "c1")).code).toBe(0);
  for (const lock of locks) {
    const paused = await project.longrun("resume", "--foreground", "--commit");
    expect([paused.code, project.state().reason.message]).toEqual([4, expect.stringContaining(lock)]);
    rmSync(join(project.root, lock));
  }
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect([subjects(project).length, project.git("status", "--porcelain")]).toEqual([3, ""]);
});
