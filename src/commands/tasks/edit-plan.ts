import { LineCounter, parseDocument, stringify } from "yaml";
import { LongRunError } from "../../core/errors.js";
import { differenceOf, isEmpty, isInPlan } from "../../core/plan-rules.js";
import type { PlanChange, RunState } from "../../core/state.js";
import { speaker, words } from "../../core/words/index.js";
import { besideOrByHand } from "../../engine/by-hand.js";
import { refuseAgents } from "../../engine/open.js";
import { revisedTasks, specOf } from "../../roles/planner.js";
import type { Workspace } from "../../store/workspace.js";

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
    const value = parsed(run.secrets.revealed(text));
    const before = run.state.planChanges?.length ?? 0;
    const { planChanges } = await run.update((state) => {
      const tasks = revisedTasks(value, state, "The plan").map((task) => ({ ...task, details: task.details ?? "" }));
      return isEmpty(differenceOf(state, tasks))
        ? []
        : [{ type: "plan.revised", why: words("plan.why.edited"), tasks }];
    });
    return planChanges?.[before];
  });
}

/** Every value is read as text, so that a check called `true` stays a command. */
function parsed(text: string): unknown {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, schema: "failsafe", prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const about = { lineNumber: lineCounter.linePos(error.pos[0]).line, problem: error.message };
    throw new LongRunError("bad-input", words("plan.not-yaml", about));
  }
  const value = document.toJS({
    reviver: (key, field) => (key === "optional" ? /^(true|yes)$/i.test(String(field)) : field),
  });
  if (!value?.tasks) throw new LongRunError("bad-input", words("plan.emptied"));
  return value;
}
