import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testProject } from "../support/test-project.js";

/** Tasks without checks, each done by writing its files. */
async function projectWith(steps, { commit = false, git = true } = {}) {
  const project = testProject({ "log.txt": "start\n" }, { git });
  const tasks = join(project.outside, "tasks.json");
  writeFileSync(tasks, JSON.stringify({ tasks: Object.keys(steps).map((id) => ({ id, title: `Step ${id}` })) }));
  await project.longrun("init", "Build", "--tasks", tasks);
  for (const [id, files] of Object.entries(steps)) {
    project.write(files);
    expect((await project.longrun("task", "done", id)).code).toBe(0);
    if (!commit) continue;
    project.git("add", "--all");
    project.git("commit", "--quiet", "--message", id);
  }
  return project;
}

const done = (project) => project.state().completedWorkstreams.join(" ");

test.each([true, false])("rewind moves code and state together and can be undone (repository: %s)", async (git) => {
  const project = await projectWith(
    { a: { "a.txt": "a\n", "out/x": "1" }, b: { ".gitignore": "out\n", "b.txt": "b\r\n" } },
    { git },
  );
  await project.longrun("note", "decision", "Later");
  await project.longrun("note", "failed", "A dead end");
  project.write({ "out/x": "2", "draft.txt": "mine", ".env": "x" });
  expect((await project.longrun("diff", "b")).stdout).toContain("+b\r\n");
  expect(await project.longrun("rewind", "z")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("c2 (task a)"),
  });

  const { saved } = (await project.longrun("rewind", "a", "--json")).json();
  expect([done(project), project.has("b.txt"), project.has("draft.txt")]).toEqual(["a", false, false]);
  expect(project.state().notes.map(({ text }) => text)).toEqual(["A dead end"]);
  await project.longrun("rewind", saved.id);
  expect([done(project), project.read("draft.txt"), project.state().notes.length]).toEqual(["a b", "mine", 2]);
  await project.longrun("rewind", "c1");
  expect([done(project), project.has("a.txt"), project.read("out/x"), project.has(".env")]).toEqual([
    "",
    false,
    "2",
    true,
  ]);
});

test("a rewind that is killed half-way is finished by the next command", async () => {
  const project = await projectWith({ a: { "a.txt": "a" }, b: { "b.txt": "b", "c.txt": "c" } });
  const git = execFileSync("sh", ["-c", "command -v git"], { env: project.env, encoding: "utf8" }).trim();
  const bin = join(project.outside, "dying");
  mkdirSync(bin);
  const dying = `#!/bin/sh\ncase "$*" in *"read-tree -u"*) rm b.txt; kill -9 $PPID; exit 1 ;; esac\nexec ${git} "$@"\n`;
  writeFileSync(join(bin, "git"), dying, { mode: 0o755 });
  await project.start(["rewind", "a"], { env: { PATH: `${bin}:${project.env.PATH}` } }).done;
  expect([project.has("b.txt"), project.has("c.txt")]).toEqual([false, true]);
  expect(await project.status()).toMatchObject({ completedWorkstreams: ["a"], moving: null });
  expect([project.has("a.txt"), project.has("c.txt")]).toEqual([true, false]);
});

test("reconcile reopens exactly the tasks whose work is gone, and work that comes back counts again", async () => {
  const project = await projectWith(
    {
      a: { "log.txt": "start\nfirst\n" },
      b: { "b.txt": "b\n" },
      c: { "log.txt": "start\nfirst\nthird\n" },
      d: { "d.txt": "d\n" },
    },
    { commit: true },
  );
  const afterReconcile = async () => (await project.longrun("reconcile"), done(project));
  project.write({ "log.txt": "start\nfirst, improved\nthird\n" });
  expect(await afterReconcile()).toBe("a b c d");
  project.git("checkout", ".");
  project.git("revert", "--no-edit", "HEAD~2");
  expect(await afterReconcile()).toBe("a c d");

  project.git("reset", "--quiet", "HEAD~3");
  project.git("checkout", "b.txt");
  project.git("stash", "--include-untracked");
  expect(await afterReconcile()).toBe("a");
  expect((await project.longrun("task", "done", "d")).code).toBe(1);
  project.git("stash", "pop");
  for (const id of ["b", "c", "d"]) await project.longrun("task", "done", id);
  expect(done(project)).toBe("a b c d");

  project.git("reset", "--hard", "HEAD~2");
  expect(await afterReconcile()).toBe("d");
});

test("a rewind destroys no ignored file to make room, where a file has become a folder or a folder a file", async () => {
  const project = testProject({ one: "file", "two/a": "file", "three/a": "file" }, { git: false });
  await project.longrun("init", "Goal");
  for (const name of ["one", "two", "three"]) rmSync(join(project.root, name), { recursive: true });
  project.write({ ".gitignore": "*.log\n/two\n", "one/x.log": "mine", two: "mine", three: "saved" });
  expect((await project.longrun("rewind", "c1")).code).toBe(0);
  expect(["one/x.log", "two", "three/a"].map(project.read)).toEqual(["mine", "mine", "file"]);
});
