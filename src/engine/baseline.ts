import { EVERY_FAILURE } from "../checks/checker.js";
import { failureOf, vouchesForNothing } from "../core/acceptance.js";
import type { RunEvent } from "../core/events.js";
import { editsAreWork, isSupervised, openTasks, ownChecks, runWideChecks, taskInTree } from "../core/queries.js";
import { remarkMade } from "../core/records.js";
import type { Task } from "../core/task.js";
import { speaker, words } from "../core/words/index.js";
import { headOf } from "../git/git.js";
import type { Run } from "../store/run.js";
import { withChecker } from "./checking.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { saveCheckpoint } from "./checkpoints.js";
import { takeInEdits, withoutOpenWork } from "./reconcile.js";

/** Saves the files as the run found them, and learns what is red already. */
export async function recordBaseline(run: Run): Promise<void> {
  const [tree, head] = await Promise.all([checkoutOf(run).snapshot(), headOf(gitOf(run))]);
  const { options, tasks } = run.state;
  const checks = await withChecker(run, (checker) => checker.run(tree, runWideChecks(run.state), EVERY_FAILURE));
  // A check that the user gave, or that a task has taken on, will have to pass anyway.
  const isLeftRed = (name: string): boolean =>
    options.checks.length === 0 && !tasks.some((task) => task.checks.includes(name));
  const warnings = checks
    .filter((result) => vouchesForNothing(result) && isLeftRed(result.name))
    .map((result): RunEvent => {
      const said = words("remark.suite-unreadable", { failure: failureOf(result) });
      return remarkMade("notice", said);
    });
  await saveCheckpoint(run, { kind: "start", message: speaker(run.state.naming.language)("checkpoint.start"), tree }, [
    { type: "run.explored", tree, head, checks },
    ...warnings,
  ]);
}

/** Runs the checks of tasks that are new or edited. Only one that is red before the work can prove its task. */
export async function checkNewTasks(run: Run): Promise<void> {
  const now = isSupervised(run.state) ? await takeInEdits(run) : await checkoutOf(run).snapshot();
  const { state } = run;
  const tasks = openTasks(state).filter((task) => !task.entry);
  // By hand, a task's work may be in the files by the time that its check is edited.
  const isBegun = (task: Task): boolean => task.revision !== undefined && !task.rejected;
  const tree =
    editsAreWork(state) && (tasks.every(isBegun) || tasks.includes(taskInTree(state)!))
      ? state.agreed!.tree
      : (await withoutOpenWork(gitOf(run), state, now)).tree;
  const checks = await withChecker(run, (checker) =>
    checker.run(tree, tasks.flatMap(ownChecks), EVERY_FAILURE, tree !== now),
  );
  await run.update((after) => {
    // A task that was edited meanwhile has other checks, and enters again.
    const asRun = new Map(tasks.map((task) => [task.id, JSON.stringify(ownChecks(task))]));
    const unchanged = after.tasks.filter((task) => asRun.get(task.id) === JSON.stringify(ownChecks(task)));
    return [{ type: "tasks.entered", tasks: unchanged.map((task) => task.id), tree, checks }];
  });
}
