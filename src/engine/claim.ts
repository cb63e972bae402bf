import { taskOf } from "../core/queries.js";
import type { Submission } from "../core/task.js";
import { words } from "../core/words/index.js";
import { reversed } from "../git/overlay.js";
import type { Run } from "../store/run.js";
import { resultCacheOf } from "./checking.js";
import { checkoutOf } from "./checkout.js";
import { keepAside } from "./checkpoints.js";
import { settle } from "./step.js";

/** Someone says that the files as they are hold this task's work. LongRun decides, as it does after a worker's session. */
export async function claim(run: Run, id: string, submission: Submission, summary?: string): Promise<void> {
  resultCacheOf(run).forgetRed();
  await settle(run);
  const [tree, { tree: base }] = [await checkoutOf(run).snapshot(), run.state.agreed!];
  const { openWork } = taskOf(run.state, id) ?? {};
  const aside = openWork?.inTree ? undefined : openWork;
  // Work that a stopped job left is the task's, unless there are edits by hand to take its place.
  const isRecheck = submission.outcome === "recheck";
  if (aside && tree !== base && !aside.named && aside.base !== aside.tree)
    await keepAside(run, reversed(aside), words("aside.gave-way"), id);
  const work = tree === base && (aside || isRecheck) ? undefined : { base, tree, inTree: true };
  await run.record({ type: "task.submitted", task: id, submission: { ...submission, from: base }, work, summary });
  await settle(run, id);
}
