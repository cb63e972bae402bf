import { type Action, next } from "../core/next.js";
import { assess } from "../operations/assess.js";
import { conclude } from "../operations/conclude.js";
import { enter, explore } from "../operations/explore.js";
import { reconcile } from "../operations/reconcile.js";
import { setLeftoversAside } from "../operations/set-aside.js";
import { verifyAndRepair } from "../operations/verify.js";
import type { Run } from "../store/run.js";
import type { Flights } from "./flights.js";

/** The loop: `next` says what to do, an operation does it, and what it records is the next state. */
export async function loop(run: Run, flights: Flights): Promise<void> {
  for (;;) {
    await flights.look();
    run.signal.throwIfAborted();
    const action = next(run.state, run.clock.now());
    if (action.type === "end") return;
    await perform(action, run, flights);
  }
}

async function perform(action: Action, run: Run, flights: Flights): Promise<unknown> {
  switch (action.type) {
    case "explore":
      return explore(run);
    case "plan":
      return (await import("../operations/plan.js")).plan(run);
    case "enter":
      return enter(run);
    case "attempt":
      return flights.start(action.task, action.who);
    case "assess":
      return assess(run, action.task);
    case "set-aside":
      return setLeftoversAside(run);
    case "reconcile":
      return reconcile(run, run.state.recoveryState.reconcile!);
    case "verify":
      return verifyAndRepair(run);
    case "review":
      return (await import("../operations/review.js")).review(run);
    case "pull-request":
      return (await import("../pr/loop.js")).advancePullRequest(run);
    case "wait":
      return flights.wait(action.until, action.why, action.beat);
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
