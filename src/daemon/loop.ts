import { next } from "../core/next.js";
import type { RunningAttempts } from "../engine/running-attempts.js";
import { perform } from "../engine/step.js";
import type { Run } from "../store/run.js";

/** The loop: `next` says what to do, the engine does it, and what it records is the next state. */
export async function loop(run: Run, attempts: RunningAttempts): Promise<void> {
  for (;;) {
    await attempts.look();
    run.signal.throwIfAborted();
    const action = next(run.state, run.clock.now());
    switch (action.type) {
      case "end":
        return;
      case "attempt":
        await attempts.start(action.task, action.who);
        break;
      case "wait":
        await attempts.wait(action);
        break;
      case "pull-request":
        await (await import("../pr/loop.js")).advancePullRequest(run);
        break;
      default:
        await perform(run, action);
    }
  }
}
