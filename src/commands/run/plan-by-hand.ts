import { LongRunError } from "../../core/errors.js";
import { agentsFor } from "../../core/limits.js";
import { liveNotes } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { TaskSpec } from "../../core/task-spec.js";
import { words } from "../../core/words/index.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { byHand } from "../../engine/by-hand.js";
import { runIfAny } from "./consult.js";
import { refuseAgents } from "../../engine/open.js";
import { plan } from "../../engine/plan.js";
import { withRole } from "./default-roles.js";
import { proposeMission } from "./prompt.js";
import { draftRun } from "./start.js";

/** Has the planner give a hosted run its tasks. Their checks run before this returns, while they can still be red. */
export async function planByHand(workspace: Workspace, wanted: string | undefined): Promise<RunState> {
  refuseAgents(workspace, "change its tasks");
  const planned = await byHand(workspace, wanted, async (run) => {
    if (run.state.planning.done) throw new LongRunError("bad-input", words("roles.has-plan"));
    await (agentsFor(run.state, "planner").length > 0 ? planByOwnPlanner(run) : planByDefaultPlanner(run));
    return run;
  });
  return planned.state;
}

async function planByOwnPlanner(run: Run): Promise<void> {
  for (let retries = run.state.options.maxRetries; ; retries--) {
    const { rejections } = run.state.planning;
    const problem = await plan(run);
    if (problem === undefined) return;
    if (retries > 0 && run.state.planning.rejections > rejections) continue;
    throw new LongRunError("missing-prerequisite", words("roles.no-plan", { run: run.folder.id, problem }));
  }
}

async function planByDefaultPlanner(run: Run): Promise<void> {
  const { state, clock } = run;
  const { workspace } = run.folder;
  const first = withRole(state, "planner", workspace.env);
  if (state.tasks.length > 0) throw new LongRunError("bad-input", words("roles.has-tasks"));
  const mission = [run.mission, ...liveNotes(state, "decision", "contract").map(({ text }) => text)].join("\n\n");
  const proposal = await proposeMission({ workspace, mission, first, clock });
  const { tasks, deliverables } = proposal.mission;
  await run.record({ type: "plan.accepted", tasks, deliverables, profile: proposal.profile ?? state.profile });
}

/** Tasks for any goal, from the run's planner or else the configured one. No run gets them. */
export async function proposeTasks(
  workspace: Workspace,
  wanted: string | undefined,
  goal: string,
): Promise<TaskSpec[]> {
  refuseAgents(workspace, "start the sessions of other roles");
  const planner = (await runIfAny(workspace, wanted))?.state.options.planner;
  const where = { cwd: workspace.root, env: workspace.env };
  const draft = await draftRun({ ...where, mission: goal, settings: planner ? { planner } : {}, purpose: "hosted" });
  return (await proposeMission({ ...draft, first: withRole(draft.first, "planner", workspace.env) })).mission.tasks;
}
