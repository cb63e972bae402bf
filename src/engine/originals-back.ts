import { commandsOf } from "../checks/prove.js";
import { compareWithYardstick } from "../checks/test-guard.js";
import type { Task } from "../core/task.js";
import type { Run } from "../store/run.js";
import { setAside } from "./checkpoints.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { changesOf, withChanges } from "../git/trees.js";

/** Undoes a refused attempt's edits to the test baseline, or the next attempt would work against a bent test. */
export async function putOriginalsBack(run: Run, task: Task): Promise<void> {
  const { leftovers, options } = run.state;
  if (leftovers?.task !== task.id) return;
  const git = gitOf(run);
  const tree = await checkoutOf(run).snapshot();
  const { original, latest } = await compareWithYardstick(run, tree, commandsOf(run.state, task), task);
  const bent = new Set((options.judge ? original : latest).edited);
  const undone = (await changesOf(git, { base: tree, tree: leftovers.base })).filter(({ path }) => bent.has(path));
  await setAside(
    run,
    { base: tree, tree: await withChanges(git, tree, undone) },
    "The original tests are back",
    task.id,
  );
}
