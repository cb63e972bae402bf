import type { JournalEntry } from "../../core/events.js";
import type { Checkpoint } from "../../core/state.js";
import type { Refusal, Task } from "../../core/task.js";
import { oneLine } from "../../core/text.js";
import { type Words, words } from "../../core/words/index.js";
import type { Run } from "../../store/run.js";
import { type Committed, commitWork } from "../../engine/commit.js";
import { uncommittedWork } from "../../engine/commit-accepted.js";
import { messageFor } from "../../engine/deliver.js";
import { commitWayBack } from "../../engine/finish-rewind.js";

export interface Commits {
  /** With `--commit`: those that were made, oldest first. */
  commits: string[];
  /** What stays uncommitted, and why. */
  uncommitted: Words[];
  /** Why a commit, and all after it, could not be made. */
  refused?: Words;
}

interface Step {
  name: Words;
  tasks: Task[];
  make: () => Promise<Committed | { refusal: Refusal }>;
  /** The commit that stands for it if it has nothing to commit. */
  otherwise?: string;
}

/** A run in a worktree has no branch, so its commits are made by `apply`, in the order in which the tasks were accepted. */
export async function commitApplied(run: Run): Promise<Commits> {
  const made: Commits = { commits: [], uncommitted: [] };
  for (const { name, tasks, make, otherwise } of stepsOf(run)) {
    const outcome = await make();
    if ("refusal" in outcome) {
      const { message, line, detail } = outcome.refusal;
      return {
        ...made,
        refused: words("git.not-committed-from", { name, why: { message, line }, detail: oneLine(detail, 300) }),
      };
    }
    const leftOut = outcome.leftOut.filter((path) => path !== run.state.options.tasks);
    if (leftOut.length > 0) made.uncommitted.push(words("git.left-uncommitted", { files: leftOut }));
    if (outcome.isNew) made.commits.push(outcome.commit!);
    const commit = outcome.commit ?? otherwise;
    if (commit) await run.record({ type: "tasks.committed", tasks: tasks.map(({ id }) => id), commit });
  }
  return made;
}

function stepsOf(run: Run): Step[] {
  const journal = run.journal();
  const waiting = uncommittedWork(run.state).map(({ task, work, isLast }) => ({
    name: words("git.of-task", { task: task.id }),
    tasks: isLast ? [task] : [],
    make: () => commitWork(run, work, messageFor(task)),
    turn: journal.findLastIndex(
      (entry) => entry.type === "task.accepted" && entry.task === task.id && entry.work.tree === work.tree,
    ),
  }));

  // A rewind since the last `apply` that committed comes first, and holds whatever was accepted before it.
  const [committed, rewound] = [lastOf(journal, "tasks.committed"), lastOf(journal, "run.rewound")];
  const applied = committed && lastOf(journal.slice(0, committed.index), "tree.applied");
  if (!applied || !rewound || rewound.index < applied.index) return waiting;
  const to = run.state.checkpoints.find(({ id }) => id === rewound.checkpoint)!;
  const wayBack: Step = {
    name: words("git.of-rewind", { id: to.id }),
    tasks: waiting.flatMap(({ turn, tasks }) => (turn < rewound.index ? tasks : [])),
    make: () => commitWayBack(run, standingAt(run, journal.slice(0, applied.index)), to),
    otherwise: committed.commit,
  };
  return [wayBack, ...waiting.filter(({ turn }) => turn > rewound.index)];
}

/** The checkpoint that has the tasks as they were after these entries. */
function standingAt({ state }: Run, journal: JournalEntry[]): Checkpoint {
  const ids = journal.flatMap((entry) =>
    entry.type === "run.rewound" ? entry.checkpoint : entry.type === "checkpoint.saved" ? entry.checkpoint.id : [],
  );
  return state.checkpoints.find(({ id }) => id === ids.at(-1))!;
}

function lastOf<Type extends JournalEntry["type"]>(
  journal: JournalEntry[],
  type: Type,
): (Extract<JournalEntry, { type: Type }> & { index: number }) | undefined {
  const index = journal.findLastIndex((entry) => entry.type === type);
  return index < 0 ? undefined : { ...(journal[index] as Extract<JournalEntry, { type: Type }>), index };
}
