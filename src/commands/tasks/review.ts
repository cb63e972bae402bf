import { LongRunError } from "../../core/errors.js";
import { editsAreWork, taskOf } from "../../core/queries.js";
import type { Task } from "../../core/task.js";
import { type Words, words } from "../../core/words/index.js";
import { besideOrByHand } from "../../engine/by-hand.js";
import { claim } from "../../engine/claim.js";
import { findTask, refuseAgents } from "../../engine/open.js";
import { takeInEdits } from "../../engine/reconcile.js";
import { settle } from "../../engine/step.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { systemClock } from "../../system/clock.js";
import { outcomeOf, requireReady, type TaskDone, withNotices } from "./done.js";

// The user's own verdicts on a task. Giving one twice changes nothing more.

const APPROVAL = { outcome: "done", approved: true } as const;
const LOOK_EVERY_MS = 100;
const PATIENCE_MS = 5_000;

/** Takes a task's open work as it stands, with no new session. Its checks still have to pass. */
export function approveTask(workspace: Workspace, wanted: string | undefined, name: string): Promise<TaskDone> {
  refuseAgents(workspace, "approve a task");
  return besideOrByHand(workspace, wanted, async (run, isLive) => {
    const from = run.state.journal.bytes;
    const task = findTask(run, name);
    const { id } = task;
    if (task.state === "done") return outcomeOf(run, id);
    if (task.session) throw new LongRunError("busy", words("task.in-session", { task: id }));
    requireReady(run.state, task);
    if (!isLive && editsAreWork(run.state)) await claim(run, id, APPROVAL);
    else {
      if (!task.openWork && task.attempts === 0)
        throw new LongRunError("bad-input", words("task.nothing-to-approve", { task: id }));
      if (!isLive) await takeInEdits(run);
      await run.update((state) =>
        taskOf(state, id)?.session ? [] : [{ type: "task.submitted", task: id, submission: APPROVAL }],
      );
      await (isLive ? untilDealtWith(run, id, ({ submission }) => !submission) : settle(run, id));
    }
    const isWaiting = taskOf(run.state, id)?.submission?.approved;
    const outcome = withNotices(run, from, outcomeOf(run, id));
    return isWaiting ? { ...outcome, failure: { ...words("task.approval-waits"), detail: "" } } : outcome;
  });
}

export interface Rejected {
  task: Task;
  /** Its changes are out of the files. If not, `notices` say why. */
  takenOut: boolean;
  notices: string[];
  said: Words[];
}

/** Takes a task's changes out and reopens it with the reason. The other tasks stay as they are. */
export function rejectTask(
  workspace: Workspace,
  wanted: string | undefined,
  name: string,
  reason: string,
): Promise<Rejected> {
  refuseAgents(workspace, "reject a task");
  const why = reason.trim();
  if (why === "") throw new LongRunError("bad-input", words("task.reject-needs-reason", { task: name }));
  return besideOrByHand(workspace, wanted, async (run, isLive) => {
    const from = run.state.journal.bytes;
    const { id } = findTask(run, name);
    if (!isLive) await takeInEdits(run);
    await run.update(() => {
      const task = findTask(run, id);
      if (task.rejected?.why === why) return [];
      if (task.session) throw new LongRunError("busy", words("task.in-session", { task: id }));
      if (task.state !== "done" && !task.openWork)
        throw new LongRunError("bad-input", words("task.nothing-to-reject", { task: id }));
      return [{ type: "task.rejected", task: id, why }];
    });
    await (isLive ? untilDealtWith(run, id, ({ rejected }) => !rejected?.isPending) : settle(run));
    const { task, said = [] } = withNotices(run, from, { accepted: true, task: findTask(run, id) });
    const all = task.rejected?.isPending ? [words("task.rejection-waits")] : said;
    return {
      task,
      takenOut: !task.rejected?.isPending && !task.history,
      notices: all.map(({ message }) => message),
      said: all,
    };
  });
}

/** The supervisor may be in a session for hours, so this waits only a little. */
async function untilDealtWith(run: Run, id: string, isDealtWith: (task: Task) => boolean): Promise<void> {
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += LOOK_EVERY_MS) {
    const task = taskOf(await run.refresh(), id);
    if (!task || isDealtWith(task) || !(await liveSupervisor(run.folder.workspace))) return;
    await systemClock.sleep(LOOK_EVERY_MS);
  }
}
