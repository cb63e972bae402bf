import { LongRunError } from "../core/errors.js";
import { remarkMade } from "../core/records.js";
import type { RunState } from "../core/state.js";
import type { Task, Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { commitWork } from "./commit.js";
import { messageFor } from "./deliver.js";

/** Makes the commits of work that was accepted before `--commit` was given. It can be repeated after a kill. */
export async function commitAcceptedWork(run: Run): Promise<void> {
  for (const { task, work, isLast } of uncommittedWork(run.state)) {
    const outcome = await commitWork(run, work, messageFor(task));
    if ("refusal" in outcome) {
      const { detail, message, line } = outcome.refusal;
      const about = { task: task.id, why: { message, line }, detail: oneLine(detail, 300) };
      throw new LongRunError("bad-input", words("run.commit-refused", about));
    }
    const files = outcome.leftOut.filter((path) => path !== run.state.options.tasks);
    if (files.length > 0) await run.record(remarkMade("notice", words("git.left-uncommitted", { files }), task.id));
    if (isLast && outcome.commit)
      await run.record({ type: "tasks.committed", tasks: [task.id], commit: outcome.commit });
  }
  await run.record({ type: "tree.committed" });
}

/** Each accepted diff of the tasks that have no commit, in the order of their acceptance. */
export function uncommittedWork({
  tasks,
  dropped = [],
  checkpoints,
}: RunState): { task: Task; work: Work; isLast: boolean }[] {
  const turnOf = (task: Task, { tree }: Work): number =>
    checkpoints.findLastIndex((one) => one.kind === "task" && one.task === task.id && one.tree === tree);
  return [...tasks, ...dropped]
    .filter(({ commit }) => !commit)
    .flatMap((task) =>
      (task.history ?? []).map((work, index, all) => ({ task, work, isLast: index === all.length - 1 })),
    )
    .sort((one, other) => turnOf(one.task, one.work) - turnOf(other.task, other.work));
}
