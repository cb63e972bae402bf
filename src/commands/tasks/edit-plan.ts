import { stringify } from "yaml";
import { LongRunError } from "../../core/errors.js";
import { differenceOf, isEmpty, isInPlan } from "../../core/plan-rules.js";
import type { PlanChange, RunState } from "../../core/state.js";
import { speaker, words } from "../../core/words/index.js";
import { besideOrByHand } from "../../engine/by-hand.js";
import { refuseAgents } from "../../engine/open.js";
import { revisedTasks, specOf } from "../../roles/planner.js";
import type { Workspace } from "../../store/workspace.js";
import { isRecord } from "../../task-files/data/tree.js";
import { parseYaml } from "../../task-files/data/yaml.js";

/** The open tasks as YAML, for a person to edit. */
export function planText({ tasks, naming }: RunState): string {
  const advice = speaker(naming.language)("plan.how-to-edit").replace(/^/gm, "# ");
  return `${advice}\n${stringify({ tasks: tasks.filter(isInPlan).map(specOf) }, { lineWidth: 0 })}`;
}

/** Puts the tasks of an edited `planText` in place of the open ones. Gives what changed, if anything did. */
export function replacePlan(
  workspace: Workspace,
  wanted: string | undefined,
  text: string,
): Promise<PlanChange | undefined> {
  refuseAgents(workspace, "change its tasks");
  return besideOrByHand(workspace, wanted, async (run) => {
    const { value } = parseYaml({ text: run.secrets.revealed(text) });
    if (!isRecord(value) || !value.tasks) throw new LongRunError("bad-input", words("plan.emptied"));
    const before = run.state.planChanges?.length ?? 0;
    const { planChanges } = await run.update((state) => {
      const tasks = revisedTasks(value, state).map((task) => ({ ...task, details: task.details ?? "" }));
      return isEmpty(differenceOf(state, tasks))
        ? []
        : [{ type: "plan.revised", why: words("plan.why.edited"), tasks }];
    });
    return planChanges?.[before];
  });
}
