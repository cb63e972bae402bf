import { type Action, next } from "../core/next.js";
import { assess } from "../engine/assess.js";
import { conclude } from "../engine/conclude.js";
import { checkNewTasks, recordBaseline } from "../engine/baseline.js";
import { reconcile } from "../engine/reconcile.js";
import { setLeftoversAside } from "../engine/set-aside.js";
import { verifyAndRepair } from "../commands/run/verify.js";
import type { Run } from "../store/run.js";
import type { RunningAttempts } from "../engine/running-attempts.js";

/** The loop: `next` says what to do, an operation does it, and what it records is the next state. */
export async function loop(run: Run, attempts: RunningAttempts): Promise<void> {
  for (;;) {
    await attempts.look();
    run.signal.throwIfAborted();
    const action = next(run.state, run.clock.now());
    if (action.type === "end") return;
    await perform(action, run, attempts);
  }
}

async function perform(action: Action, run: Run, attempts: RunningAttempts): Promise<unknown> {
  switch (action.type) {
    case "explore":
      return recordBaseline(run);
    case "plan":
      return (await import("../engine/plan.js")).plan(run);
    case "enter":
      return checkNewTasks(run);
    case "attempt":
      return attempts.start(action.task, action.who);
    case "assess":
      return assess(run, action.task);
    case "set-aside":
      return setLeftoversAside(run);
    case "reconcile":
      return reconcile(run, run.state.recoveryState.reconcile!);
    case "verify":
      return verifyAndRepair(run);
    case "review":
      return (await import("../engine/review.js")).review(run);
    case "pull-request":
      return (await import("../pr/loop.js")).advancePullRequest(run);
    case "wait":
      return attempts.wait(action.until, action.why, action.beat);
    case "pause":
      return run.record({ type: "run.paused", reason: action.reason });
    case "block":
      return conclude(run, { type: "run.blocked", reason: action.reason });
    case "complete":
      return conclude(run, { type: "run.completed", forced: false });
    default:
      throw new Error(`Nothing performs "${action.type}".`);
  }
}
