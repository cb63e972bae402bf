import { onTestFinished } from "vitest";
import { openRun } from "../../src/engine/open.js";
import { draftRun } from "../../src/commands/run/start.js";
import { findWorkspace } from "../../src/store/workspace.js";
import { launchAgain, launchNew } from "../../src/commands/run/launch.js";
import { supervise } from "../../src/daemon/supervise.js";
import { until } from "../support/test-project.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const START = Date.parse("2020-03-02T22:00:00Z");

/** Supervises a project's run in this process, on a clock that moves only when it is told to. */
export function onClock({ root: cwd, env }) {
  let now = START;
  const sleepers = new Set();
  const clock = {
    now: () => now,
    sleep: (ms, signal) =>
      new Promise((resolve) => {
        if (ms <= 0 || signal?.aborted) return resolve();
        const sleeper = { due: now + ms, wake: () => resolve(sleepers.delete(sleeper)) };
        sleepers.add(sleeper);
        signal?.addEventListener("abort", sleeper.wake);
      }),
  };
  function supervised({ run, lock }) {
    const halt = new AbortController();
    const ended = supervise(run, lock, halt.signal);
    const stop = (why?) => (halt.abort(why), ended);
    onTestFinished(() => stop());
    return { ended, stop };
  }
  return {
    start: async (settings) =>
      supervised(await launchNew(await draftRun({ cwd, env, mission: "Go", settings, clock }))),
    resume: async (settings?) =>
      supervised(await launchAgain(await openRun(findWorkspace(cwd, env), "latest", clock), cwd, settings)),
    /** Resolves when the supervisor sleeps, with the time from the start at which it means to wake. */
    asleep: async () => (await until(() => [...sleepers][0])).due - START,
    moveTo(sinceStart) {
      now = START + sinceStart;
      for (const sleeper of sleepers) if (sleeper.due <= now) sleeper.wake();
    },
  };
}
