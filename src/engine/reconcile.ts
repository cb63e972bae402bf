import { asPassed, runChecks } from "../checks/run-checks.js";
import { type Fate, fateOfDoneWork, isWhollyUndone } from "../checks/undone.js";
import { describeFailure, mayBeDone } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import type { RunEvent } from "../core/events.js";
import { ownChecks, resultOf, runWideChecks } from "../core/queries.js";
import type { Task } from "../core/task.js";
import { someOf } from "../core/text.js";
import type { Run } from "../store/run.js";
import { saveCheckpoint } from "./checkpoints.js";
import { checkoutOf } from "./checkout.js";
import { changesOf } from "../git/trees.js";
import { collectSources } from "./collect-sources.js";
import { unmarkOpenTasks } from "./marks.js";

export type Reopening = Extract<RunEvent, { type: "task.reopened" }>;

/**
 * Holds the tree against the last checkpoint, and reopens each done task whose changes are gone or whose check fails.
 * `touched` checks only tasks whose files were edited, `all` every one if anything was, `always` every one regardless.
 */
export async function reconcile(run: Run, scope: "touched" | "all" | "always"): Promise<Reopening[]> {
  const checkout = checkoutOf(run);
  await collectSources(run);
  const { agreed, leftovers, state, tasks } = run.state;
  let tree = await checkout.snapshot();
  const later = { base: agreed!.tree, tree };
  const changes = await changesOf(checkout.git, later);
  const fates = new Map((await fateOfDoneWork(run, later, changes)).map((fate) => [fate.task.id, fate]));
  const isSuspect = (task: Task): boolean =>
    scope === "always" || (scope === "all" ? changes.length > 0 : fates.has(task.id));
  const suspects = tasks.filter((task) => task.state === "done" && isSuspect(task));
  const checks = suspects.flatMap(ownChecks);
  const results = await runChecks(run, tree, checks, asPassed(checks));
  const reopenings = suspects.flatMap((task) => reopening(task, results, fates.get(task.id)) ?? []);
  if (reopenings.length > 0) {
    await run.record(...reopenings);
    if (await unmarkOpenTasks(run)) tree = await checkout.snapshot();
  }

  const hasMoved = scope !== "touched" && changes.length > 0;
  const recheck = hasMoved || (scope === "all" && state === "running") ? mayBeDone(run.state, hasMoved) : [];
  // Edits that no task is making are the user's, and the next task is not to be blamed or credited for them.
  const isNewGround = hasMoved && (reopenings.some(({ gone }) => gone) || (state === "running" && !leftovers));
  if (isNewGround) {
    const reconciled: RunEvent = {
      type: "run.reconciled",
      tree,
      recheck,
      checks: await runChecks(run, tree, runWideChecks(run.state)),
    };
    await saveCheckpoint(run, { kind: "reconcile", message: "The files as they were found", tree }, [reconciled]);
  } else if (run.state.recoveryState.reconcile || recheck.length > 0) {
    await run.record({ type: "run.reconciled", tree, recheck });
  }
  return reopenings;
}

function reopening(task: Task, results: CheckResult[], fate: Fate | undefined): Reopening | undefined {
  const red = ownChecks(task)
    .map((check) => resultOf(results, check)!)
    .find((result) => !result.passed);
  const undone = fate?.undone ?? [];
  // Deleting a scratch file that a task left behind undoes nothing, as its checks show.
  const isTidying =
    !red && task.checks.length > 0 && fate && !isWhollyUndone(fate) && undone.every(({ status }) => status === "added");
  const gone = undone.length > 0 && !isTidying;
  if (!gone && !red) return undefined;
  const why = gone ? `its changes to ${someOf(undone.map(({ path }) => path))} are gone` : describeFailure(red!);
  return { type: "task.reopened", task: task.id, why, gone };
}
