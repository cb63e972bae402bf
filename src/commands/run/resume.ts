import { requireNoSupervisor } from "../../store/supervisor-lock.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import { words } from "../../core/words/index.js";
import { LongRunError } from "../../core/errors.js";
import type { RunEvent } from "../../core/events.js";
import type { Settings } from "../../core/settings.js";
import type { Run } from "../../store/run.js";
import { branchOf } from "../../git/refs.js";
import { refuseAgents } from "../../engine/open.js";
import { optionsFrom, withAgents } from "./options.js";
import { missionTask } from "./start.js";
import { TERMINATED } from "../../engine/halt.js";

const SET_AT_THE_START = ["tasks", "worktree", "issue", "issues"] as const;

/** What hands a run back to a supervisor, with the given settings in place of its own. `asked` is a person's wish. */
export function resumption(run: Run, cwd: string, settings: Settings, asked: boolean): RunEvent[] {
  const { workspace } = run.folder;
  refuseAgents(workspace, "resume a run");
  const isCutOff = run.state.state === "running" || run.state.reason?.code === TERMINATED.code;
  if (!asked && !isCutOff) throw new LongRunError("busy", words("run.just-changed"));
  const before = run.state.options;
  const options = withAgents(optionsFrom(before, settings, workspace, cwd, run.clock.now()), workspace.env);
  const fixed = before.pr && !options.pr ? "pr" : SET_AT_THE_START.find((name) => options[name] !== before[name]);
  if (fixed) throw new LongRunError("bad-input", words("run.option-is-fixed", { flag: `--${fixed}` }));
  const branch = asked ? branchOf(workspace) : run.state.branch;
  const hasPlan = before.plan && run.state.planning.done;
  return [
    { type: "run.resumed", options, branch, asked },
    ...(hasPlan || !before.plan ? [] : missionTask({ ...run.state, options })),
  ];
}

/** Has the planner look at the plan again before the next worker starts. True if a supervisor is there to do that. */
export async function requestPlan(run: Run, cwd: string, settings: Settings): Promise<boolean> {
  // Bad settings are refused before anything is recorded.
  resumption(run, cwd, settings, true);
  const isLive = (await liveSupervisor(run.folder.workspace))?.runId === run.folder.id;
  if (!isLive || Object.keys(settings).length > 0) await requireNoSupervisor(run.folder.workspace);
  await run.record({ type: "plan.requested" });
  return isLive;
}
