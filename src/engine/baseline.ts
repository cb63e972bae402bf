import { runChecks } from "../checks/run-checks.js";
import { openTasks, ownChecks, runWideChecks } from "../core/queries.js";
import type { Run } from "../store/run.js";
import { saveCheckpoint } from "./checkpoints.js";
import { headOf } from "../git/git.js";
import { checkoutOf, gitOf } from "./checkout.js";

/** Saves the files as the run found them, and learns what is red already. */
export async function recordBaseline(run: Run): Promise<void> {
  const [tree, head] = await Promise.all([checkoutOf(run).snapshot(), headOf(gitOf(run))]);
  const checks = await runChecks(run, tree, runWideChecks(run.state));
  await saveCheckpoint(run, { kind: "start", message: "The start", tree }, [
    { type: "run.explored", tree, head, checks },
  ]);
}

/** Runs the checks of tasks that are new to the run. Only one that is red now can prove its task later. */
export async function checkNewTasks(run: Run): Promise<void> {
  const tasks = openTasks(run.state).filter((task) => !task.entry);
  if (tasks.length === 0) return;
  const tree = await checkoutOf(run).snapshot();
  const checks = await runChecks(run, tree, tasks.flatMap(ownChecks));
  await run.update((state) => {
    // A task that was edited meanwhile has other checks, and enters again.
    const asRun = new Map(tasks.map((task) => [task.id, JSON.stringify(ownChecks(task))]));
    const unchanged = state.tasks.filter((task) => asRun.get(task.id) === JSON.stringify(ownChecks(task)));
    return [{ type: "tasks.entered", tasks: unchanged.map((task) => task.id), tree, checks }];
  });
}
