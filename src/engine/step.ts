import { nextFor, type Step } from "../core/next.js";
import type { Run } from "../store/run.js";
import { assess } from "./assess.js";
import { checkNewTasks, recordBaseline } from "./baseline.js";
import { commitAcceptedWork } from "./commit-accepted.js";
import { conclude } from "./conclude.js";
import { plan } from "./plan.js";
import { reconcile } from "./reconcile.js";
import { review } from "./review.js";
import { setOpenWorkAside } from "./set-aside.js";
import { takeOut } from "./take-out.js";
import { verifyAndRepair } from "./verify.js";

/** Carries out one step that the core has named. What it records is the next state. */
export function perform(run: Run, step: Step): Promise<unknown> {
  switch (step.type) {
    case "record-baseline":
      return recordBaseline(run);
    case "plan":
      return plan(run);
    case "check-new-tasks":
      return checkNewTasks(run);
    case "assess":
      return assess(run, step.task);
    case "set-aside":
      return setOpenWorkAside(run, step.task);
    case "take-out":
      return takeOut(run, step.task);
    case "reconcile":
      return reconcile(run, run.state.recoveryState.reconcile!);
    case "commit":
      return commitAcceptedWork(run);
    case "verify":
      return verifyAndRepair(run);
    case "review":
      return review(run);
    case "pause":
      return run.record({ type: "run.paused", reason: step.reason });
    case "block":
      return conclude(run, { type: "run.blocked", reason: step.reason }, true);
    case "complete":
      return conclude(run, { type: "run.completed", forced: false }, true);
  }
}

/** Steps the engine for a command or a single session: until the run is in order and, with `id`, that task is decided. */
export async function settle(run: Run, id?: string): Promise<void> {
  let wanted = id;
  for (let step = nextFor(run.state, wanted); step; step = nextFor(run.state, wanted)) {
    await perform(run, step);
    // Work that waits for a judge stays submitted, and the caller is told so.
    if (step.type === "assess" && run.state.tasks.some((task) => task.id === id && task.submission?.awaits))
      wanted = undefined;
  }
}
