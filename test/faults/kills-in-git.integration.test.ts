import { rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { LONGRUN } from "../support/project.mjs";
import { expectComplete, twoTasks, writeHook } from "./places-setup.js";

// Moments that last a millisecond, which the random campaign meets only now and then.

/** Runs a command that is killed in the first git call that `fits`, which leaves what `leaves` makes. */
async function killedInGit(project, args, fits, leaves) {
  const shim = join(project.env.PATH.split(":")[0], "git");
  const git = which.sync("git", { path: project.env.PATH });
  const script = `case "$GIT_INDEX_FILE:$*" in ${fits}) ${leaves}; kill -9 $PPID; exit 1;; esac; exec ${git} "$@"`;
  writeFileSync(shim, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const { code, stdout } = await project.longrun(...args);
  rmSync(shim);
  expect(code, stdout).toBeNull();
}

const RESUME = ["resume", "--foreground"];

test("the locks and half-made worktrees of a killed git are cleared, but not a lock that the user took later", async () => {
  const { project, start } = twoTasks();
  const ref =
    "mkdir -p .git/refs/longrun/held; for at in . held; do touch .git/refs/longrun/$at/$(cat .longrun/state/latest-run-id).lock; done";
  await killedInGit(project, start("", "--commit", "--jobs", "2"), "*fast-import*", ref);
  const record = "mkdir -p .git/worktrees/job-1; touch .git/worktrees/job-1/locked .git/worktrees/job-1/gitdir";
  await killedInGit(project, RESUME, '*"worktree add"*job-1*', record);
  await killedInGit(project, RESUME, '*" commit "*', "touch .git/HEAD.lock .git/refs/heads/main.lock");
  await killedInGit(project, RESUME, ":-c*null?update-index*", "touch .git/index.lock");
  await killedInGit(project, RESUME, ":-c*null?update-index*", "touch .git/index.lock");
  const [lock, later] = [join(project.root, ".git/index.lock"), Date.now() / 1000 + 60];
  utimesSync(lock, later, later);
  expect(await project.longrun(...RESUME)).toMatchObject({ code: 4, stdout: expect.stringContaining(lock) });
  rmSync(lock);

  expect((await project.longrun(...RESUME)).code).toBe(0);
  expect([project.git("rev-list", "--count", "HEAD"), project.git("status", "--porcelain")]).toEqual(["3", ""]);
  expect(project.has(".git/worktrees/job-1")).toBe(false);
});

test("a rewind that is killed before its commit is committed by the next command, once", async () => {
  const { project, start } = twoTasks();
  await expectComplete(project, await project.longrun(...start("", "--commit")));
  await killedInGit(project, ["rewind", "a"], '*" commit "*', "touch .git/HEAD.lock");
  writeHook(project, "pre-commit", `node '${LONGRUN}' status`);
  await killedInGit(project, ["status"], ":-c*null?update-index*", "touch .git/index.lock");
  expect((await project.status()).completedWorkstreams).toEqual(["a"]);
  expect([project.git("rev-list", "--count", "HEAD"), project.git("status", "--porcelain")]).toEqual(["4", ""]);
  expect(project.has("b.txt")).toBe(false);
});

test("a folder that is no repository survives a kill while it gets its git directory", async () => {
  const { project, start } = twoTasks({ git: false });
  const lock = "mkdir -p .longrun/private/.git; touch .longrun/private/.git/config.lock";
  await killedInGit(project, start(), ":-c*null?init*", lock);
  expect((await project.longrun(...start())).code).toBe(0);
});

test.each([
  ["a HEAD that points at nothing", "echo ../.. > commondir"],
  ["an empty commondir", "touch commondir"],
])("a worktree that a killed git left with %s is cleared", async (_, lastStep) => {
  const { project, start } = twoTasks();
  const folder = 'for word; do case "$word" in */job-1) folder=$word;; esac; done';
  const files = `echo "$folder/.git" > gitdir; echo "gitdir: $PWD" > "$folder/.git"; echo ${"0".repeat(40)} > HEAD`;
  const record = `${folder}; mkdir -p .git/worktrees/job-1; cd .git/worktrees/job-1; touch locked; ${files}; ${lastStep}`;
  await killedInGit(project, start("", "--jobs", "2"), '*"worktree add"*job-1*', record);
  expect(() => project.git("fsck")).toThrow("worktrees/job-1");

  expect((await project.longrun(...RESUME)).code).toBe(0);
  expect([project.git("fsck", "--no-dangling"), project.has(".git/worktrees/job-1")]).toEqual(["", false]);
});
