import { makeOwnWorktree } from "../../engine/places/in-worktrees.js";
import { checklistChecks } from "../../checks/documents/checklist.js";
import { rememberedFor } from "../../checks/result-cache.js";
import { asPassed, runChecks } from "../../checks/run-checks.js";
import { compareWithYardstick, guarded } from "../../checks/test-guard.js";
import { withoutVanished } from "../../checks/guard/vanished.js";
import type { CheckResult } from "../../core/check.js";
import { verificationOf, withWatchOver } from "../../core/completion.js";
import { deliverableChecks, openTasks, ownChecks, requiredTasks, runWideChecks } from "../../core/queries.js";
import type { RunState, Verification } from "../../core/state.js";
import { someOf } from "../../core/text.js";
import { openRun } from "../../engine/open.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { boardDrift } from "../../views/board.js";
import { refreshViews } from "../../views/refresh.js";
import { checkoutOf } from "../../engine/checkout.js";
import { atWork } from "../../engine/by-hand.js";
import { collectSources } from "../../engine/collect-sources.js";

export interface Findings {
  verification: Verification;
  /** What is wrong with the board in `plan.md`. */
  drift: string[];
  /** A supervisor is at work on the run. */
  isLive: boolean;
}

/** The supervisor's verification. What is red reopens its task, or becomes a repair task. */
export async function verifyAndRepair(run: Run): Promise<void> {
  if (run.state.mode === "watch-until-deadline") rememberedFor(run).forgetAll();
  await collectSources(run);
  await run.record({ type: "run.verified", ...(await checkEverything(run)), act: true });
}

/** Whether the run could be finalized now. Every check runs afresh, and nothing is repaired. */
export async function verify(workspace: Workspace, wanted?: string): Promise<Findings> {
  const run = await openRun(workspace, wanted);
  if (run.restored) refreshViews(run);
  const drift = boardDrift(run);
  const isLive = (await liveSupervisor(workspace))?.runId === run.folder.id;
  return atWork(run, async () => {
    if (!isLive) await makeOwnWorktree(run);
    const { tree, checks } = await checkAfresh(run);
    // A live run verifies itself, and a finished one keeps the verdict that it ended with.
    const isRecorded = !isLive && run.state.state !== "complete" && !run.folder.archived;
    if (isRecorded) await run.record({ type: "run.verified", tree, checks, act: false });
    return { verification: verificationOf(run.state, tree, checks), drift, isLive };
  });
}

/** Every check, none of them remembered, and open tasks as one more that fails. */
export async function checkAfresh(run: Run): Promise<{ tree: string; checks: CheckResult[] }> {
  rememberedFor(run).forgetAll();
  const { tree, checks } = await checkEverything(run);
  const open = openWork(run.state);
  if (open.length === 0) return { tree, checks };
  const output = `not done: ${someOf(open, 10)}`;
  return {
    tree,
    checks: [...checks, { kind: "checklist", name: "of tasks", passed: false, output, failed: [], ran: null }],
  };
}

async function checkEverything(run: Run): Promise<{ tree: string; checks: CheckResult[] }> {
  const { state } = run;
  const tree = await checkoutOf(run).snapshot();
  const ofTasks = requiredTasks(state).flatMap(ownChecks);
  const all = [...runWideChecks(state), ...ofTasks, ...deliverableChecks(state), ...(await checklistChecks(run))];
  const before = state.agreed?.checks ?? [];
  const ofDoneTasks = asPassed(state.tasks.flatMap((task) => (task.state === "done" ? ownChecks(task) : [])));
  const results = await runChecks(run, tree, all, [...before, ...ofDoneTasks]);
  if (!state.agreed) return { tree, checks: results };
  const commands = results.flatMap((result) => (result.kind === "command" ? result.name : []));
  const comparison = await compareWithYardstick(run, tree, commands);
  const honest = await guarded(run, results, [comparison.original, comparison.latest], before);
  return { tree, checks: await withoutVanished(run, comparison, honest, [state.agreed]) };
}

function openWork(state: RunState): string[] {
  const lacksPlan = !state.planning.done && state.tasks.length === 0 && state.reason?.code !== "hosted";
  return lacksPlan ? ["the plan"] : openTasks(withWatchOver(state)).map((task) => task.id);
}
