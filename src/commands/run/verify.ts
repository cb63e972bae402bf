import type { CheckResult } from "../../core/check.js";
import { verificationOf, withWatchOver } from "../../core/completion.js";
import { isByHand, openTasks } from "../../core/queries.js";
import type { RunState, Verification } from "../../core/state.js";
import { type Words, words } from "../../core/words/index.js";
import { atWork } from "../../engine/by-hand.js";
import { openRun } from "../../engine/open.js";
import { makeOwnWorktree } from "../../engine/places/in-worktrees.js";
import { checkAsItIs } from "../../engine/verify.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { boardDrift } from "../../views/board.js";
import { refreshViews } from "../../views/refresh.js";

export interface Findings {
  verification: Verification;
  /** What is wrong with the board in `plan.md`. */
  drift: string[];
  said: Words[];
  /** A supervisor is at work on the run. */
  isLive: boolean;
}

/** Whether the run could be finalized now. Every check runs afresh, and nothing is repaired. */
export async function verify(workspace: Workspace, wanted?: string): Promise<Findings> {
  const run = await openRun(workspace, wanted);
  if (run.restored) refreshViews(run);
  const said = boardDrift(run);
  const drift = said.map(({ message }) => message);
  const isLive = (await liveSupervisor(workspace))?.runId === run.folder.id;
  return atWork(run, async () => {
    if (!isLive) await makeOwnWorktree(run);
    const { tree, checks } = await checkAfresh(run);
    // A live run verifies itself, and a finished one keeps the verdict that it ended with.
    const isRecorded = !isLive && run.state.state !== "complete" && !run.folder.archived;
    if (isRecorded) await run.record({ type: "run.verified", tree, checks, act: false });
    return { verification: verificationOf(run.state, tree, checks), drift, said, isLive };
  });
}

/** Every check, none of them remembered, and open tasks as one more that fails. */
export async function checkAfresh(run: Run): Promise<{ tree: string; checks: CheckResult[] }> {
  const { tree, checks } = await checkAsItIs(run);
  const said = unfinished(run.state);
  if (!said) return { tree, checks };
  const open = { kind: "checklist", name: "of tasks", passed: false, output: said.message, said, ran: null } as const;
  return { tree, checks: [...checks, { ...open, failed: [] }] };
}

function unfinished(state: RunState): Words | undefined {
  const { planning, tasks } = state;
  const lacksPlan = planning.revise === "follow-up" || (!planning.done && tasks.length === 0 && !isByHand(state));
  if (lacksPlan) return words("run.unplanned");
  const open = openTasks(withWatchOver(state)).map((task) => task.id);
  return open.length > 0 ? words("run.tasks-open", { tasks: open }) : undefined;
}
