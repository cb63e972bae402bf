import { CHECKLIST } from "../checks/documents/checklist.js";
import type { Facts, GuardFindings } from "../core/facts.js";
import { commitsEachTask } from "../core/queries.js";
import type { Task, Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";
import { withFilesOf } from "../git/overlay.js";
import { changesOf } from "../git/trees.js";
import type { Run } from "../store/run.js";
import { gitOf } from "./checkout.js";
import { commitWork } from "./commit.js";
import { markDone, unmarkOpenTasks } from "./marks.js";

/** Gives accepted work its mark in the user's task file and, if one is wanted, its commit. */
export async function deliver(run: Run, task: Task, work: Work, guard: GuardFindings): Promise<Facts["delivery"]> {
  const { options, agreed } = run.state;
  const paths = (await changesOf(gitOf(run), work)).map(({ path }) => path);
  const marked = { base: work.base, tree: await markDone(run, task, work.tree) };
  const outcome = !commitsEachTask(run.state)
    ? { ...marked, commit: undefined, leftOut: [] }
    : await commitWork(run, marked, messageFor(task)).catch(async (error: unknown) => {
        await unmarkOpenTasks(run);
        throw error;
      });
  if ("refusal" in outcome) return outcome;
  const { tree, commit } = outcome;
  // Edits that had leave or approval join the test baseline for good.
  const joining = [...guard.allowed, ...guard.ciFiles, ...guard.broken.map(({ file }) => file)];
  const original = await withFilesOf(gitOf(run), agreed!.yardstick.original, tree, joining);
  // A task file that the user never committed is ticked with every task, which is no news.
  const leftOut = outcome.leftOut.filter((path) => path !== options.tasks);
  return {
    tree,
    commit,
    files: paths.filter((path) => path !== options.tasks && path !== CHECKLIST),
    testBaseline: { original, latest: tree },
    notCommitted: leftOut.length > 0 ? words("git.left-uncommitted", { files: leftOut }) : undefined,
  };
}

export function messageFor({ title, summary }: Task): string {
  return [oneLine(title, 200), summary].filter(Boolean).join("\n\n");
}
