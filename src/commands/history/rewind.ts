import { LongRunError } from "../../core/errors.js";
import { speaker, words } from "../../core/words/index.js";
import { taskOf } from "../../core/queries.js";
import { rewindable } from "../../core/run-rules.js";
import type { Checkpoint, RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { oneLine } from "../../core/text.js";
import type { Workspace } from "../../store/workspace.js";
import { saveCheckpoint, stateAt } from "../../engine/checkpoints.js";
import { sparingIgnored } from "../../git/ignored.js";
import { checkoutOf } from "../../engine/checkout.js";
import { changesOf } from "../../git/trees.js";
import { byHand } from "../../engine/by-hand.js";
import { finishRewind, requireOwnBranch, type RewindCommit } from "../../engine/finish-rewind.js";
import { collectSources } from "../../engine/collect-sources.js";
import { refuseAgents } from "../../engine/open.js";

export interface Rewound extends RewindCommit {
  to: Checkpoint;
  /** The present as it was; a rewind to it undoes this one. */
  saved: Checkpoint;
  files: string[];
  state: RunState;
}

/** Takes code and state back together. One event does it, so after a kill either nothing happened or the next command finishes it. */
export function rewind(workspace: Workspace, wanted: string | undefined, target: string): Promise<Rewound> {
  refuseAgents(workspace, "rewind it");
  return byHand(workspace, wanted, async (run) => {
    const to = findCheckpoint(run.state, target);
    const then = await stateAt(run, to);
    if (!then) throw new LongRunError("not-found", words("git.checkpoint-not-here", { id: to.id }));
    await requireOwnBranch(run);
    const checkout = checkoutOf(run);
    const tree = await checkout.snapshot({ afresh: true });
    const move = await sparingIgnored(checkout, { base: tree, tree: to.tree });
    const saved = await saveCheckpoint(run, {
      kind: "set-aside",
      message: speaker(run.state.naming.language)("checkpoint.before-rewind", { id: to.id }),
      tree,
      without: move.tree,
    });
    const tasks = then.tasks.map((task) => asItComesBack(task, run.state));
    await run.record({
      type: "run.rewound",
      checkpoint: to.id,
      saved: { ...rewindable(then), tasks },
      move,
    });
    const committed = await finishRewind(run);
    await collectSources(run);
    const files = (await changesOf(checkout.git, move)).map(({ path }) => path);
    return { to, saved, files, ...committed, state: run.state };
  });
}

/** Work that has stood since keeps its present commit. */
function asItComesBack(task: Task, now: RunState): Task {
  const present = taskOf(now, task.id);
  const hasStood = task.state === "done" && present?.work?.tree === task.work?.tree;
  return { ...task, commit: (hasStood && present?.commit) || task.commit };
}

/** By its id, its message, or the task that it accepted. */
function findCheckpoint({ checkpoints, tasks }: RunState, target: string): Checkpoint {
  const wanted = target.trim().normalize();
  const exact = [
    checkpoints.find(({ id }) => id === wanted),
    checkpoints.findLast(({ kind, task }) => kind === "task" && task?.normalize() === wanted),
  ].filter((point) => point !== undefined);
  const isMeant = ({ message, commit }: Checkpoint): boolean =>
    message.normalize() === wanted || (wanted.length >= 7 && commit.startsWith(wanted));
  const fits = exact.length > 0 ? [...new Set(exact)] : checkpoints.filter(isMeant);
  if (fits.length === 1) return fits[0]!;
  const name = JSON.stringify(oneLine(wanted, 60));
  // Only a commit's id tells a checkpoint from a task of the same name.
  const called = ({ id, commit, kind, task, message }: Checkpoint): string =>
    `${exact.length > 0 ? commit.slice(0, 10) : id} (${kind === "task" ? `task ${task}` : oneLine(message, 40)})`;
  const candidates = (fits.length > 0 ? fits : checkpoints).toReversed().map(called);
  const unknown = tasks.some(({ id }) => id === wanted) ? "git.task-has-no-checkpoint" : "git.no-such-checkpoint";
  throw new LongRunError(
    "not-found",
    words(fits.length > 0 ? "git.several-checkpoints" : unknown, { name, candidates }),
  );
}
