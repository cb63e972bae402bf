import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { makeFleet, startTemporal } from "../support/fleet.mjs";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

/** One server for the tests of a file. */
export function sharedServer() {
  const shared = {} as Awaited<ReturnType<typeof startTemporal>>;
  beforeAll(async () => void Object.assign(shared, await startTemporal()));
  afterAll(() => shared.remove());
  return shared;
}

const NOTE_START = 'echo "$WORKER $LONGRUN_TASK_ID $$" >> "$OUTSIDE/starts"';
/** Waits until `open` has been called for the task, or for the worker. */
export const GATE = `until [ -e "$OUTSIDE/go-$LONGRUN_TASK_ID" ] || [ -e "$OUTSIDE/go-$WORKER" ]; do sleep 0.1; done`;

/** A project with these tasks and its fleet. Agents note where they start, and by default wait at the gate. */
export function onFleet(server, ids, files = {}, options?) {
  const project = testProject({ "tasks.json": fileTasks(...ids), ...files }, options);
  const fleet = makeFleet(project, server);
  onTestFinished(fleet.remove);
  const startsFile = join(project.outside, "starts");
  const starts = () =>
    (existsSync(startsFile) ? readFileSync(startsFile, "utf8").trim().split("\n") : [])
      .map((line) => line.split(" "))
      .map(([worker, task, pid]) => ({ worker, task, pid: Number(pid) }));
  return {
    project,
    fleet,
    starts,
    started: (count) => until(() => starts().length >= count && starts()),
    open: (...names) => names.forEach((name) => writeFileSync(join(project.outside, `go-${name}`), "")),
    run: (script = `${GATE}; ${CREATE_FILE}`, ...more) => {
      const work = ["--tasks", "tasks.json", "--agent", project.agent(`${NOTE_START}\n${script}`)];
      return project.start(["run", "--foreground", ...work, "--jobs", String(ids.length), ...fleet.flags, ...more]);
    },
    /** Resolves when the state shows that many attempts at work on workers. */
    placed: (count) =>
      until(() => project.state().tasks.filter((task) => task.session?.doing === "working").length >= count),
    expectEachAcceptedOnce: ({ code, stdout, stderr }) => {
      expect(code, stdout + stderr).toBe(0);
      const accepted = project.journal().flatMap((entry) => (entry.type === "task.accepted" ? entry.task : []));
      expect(accepted.sort((a, b) => a.localeCompare(b))).toEqual(ids);
      expect(fleet.refs()).toBe("");
    },
  };
}
