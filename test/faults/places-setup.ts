import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

/** A project with the tasks `a` and `b`. `start(script)` gives the arguments of a run whose worker also does that. */
export function twoTasks(options = {}, files = {}) {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), ...files }, options);
  const start = (script = "", ...flags) => {
    const agent = project.agent(`${CREATE_FILE}\n${script}`);
    return ["run", "--foreground", "--tasks", "tasks.json", "--agent", agent, ...flags];
  };
  return { project, start };
}

/** A worker with `script` waits in its first session on `b`, with its edit made, until the test opens the gate. */
export function gateIn({ outside }) {
  const file = join(outside, "gate");
  return {
    script: `if [ $LONGRUN_TASK_ID$LONGRUN_ATTEMPT = b1 ]; then touch '${file}'; while [ -e '${file}' ]; do sleep 0.02; done; fi`,
    reached: () => until(() => existsSync(file)),
    open: () => rmSync(file),
  };
}

/** Both tasks are proven, with one session each, and the repository is sound. */
export async function expectComplete(project, result, cwd = project.root) {
  expect(result.code, result.stdout + result.stderr).toBe(0);
  const status = (await project.start(["status", "--json"], { cwd }).done).json();
  expect(status.tasks.map(({ evidence, attempts }) => `${evidence} ${attempts}`)).toEqual(["verified 1", "verified 1"]);
  expect(project.git("-C", cwd, "fsck", "--no-dangling")).toBe("");
  return status;
}

export function writeHook(project, name, script) {
  writeFileSync(join(project.root, ".git/hooks", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

export const succeeds = (command, ...args) => spawnSync(command, args).status === 0;
