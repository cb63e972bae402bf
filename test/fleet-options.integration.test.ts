import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { testProject } from "./support/test-project.js";

const RUN = ["run", "Do it", "--no-plan", "--agent", "cmd:echo done > work.txt", "--foreground"];

test("without Temporal's packages, a fleet's commands give the install command and the rest works", () => {
  const { root, outside, env, has } = testProject();
  const modules = join(outside, "node_modules");
  for (const name of ["package.json", "dist"]) cpSync(name, join(modules, "longrun", name), { recursive: true });
  symlinkSync(resolve("node_modules/fs-native-extensions"), join(modules, "fs-native-extensions"));
  const longrun = (...args) =>
    spawnSync(process.execPath, [join(modules, "longrun/dist/longrun.js"), ...args], {
      cwd: root,
      env,
      encoding: "utf8",
    });

  const worker = longrun("fleet", "serve", "--temporal", "127.0.0.1:7233");
  expect(worker.status).toBe(2);
  expect(worker.stderr).toMatch(
    /^longrun: .*npm install -g( @temporalio\/(client|worker|workflow|activity)@[\d.]+){4}\n$/,
  );
  const supervisor = longrun(...RUN, "--temporal", "127.0.0.1:7233", "--remote", root);
  expect(supervisor.status).toBe(2);
  expect(supervisor.stderr).toMatch(/npm install -g @temporalio\/client@[\d.]+\n$/);
  expect(has(".longrun")).toBe(false);
  expect(longrun(...RUN).status).toBe(5);
});

test.each([
  [[...RUN, "--temporal", "127.0.0.1:7233"], "needs both a server and a git remote"],
  [[...RUN, "--remote", "origin"], "needs both a server and a git remote"],
  [
    [...RUN, "--dry-run", "--temporal", "127.0.0.1:7233", "--remote", "https://me:hunter2@git.invalid/x"],
    "holds a password",
  ],
  [["fleet", "serve"], "--temporal HOST:PORT"],
  [["fleet", "serve", "--jobs", "0"], "--jobs"],
])("%j is refused", async (args, message) => {
  const { code, stderr } = await testProject().longrun(...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("hunter2");
});
