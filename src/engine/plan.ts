import { LongRunError } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import { differenceOf, isEmpty, lossIn, stuckTask } from "../core/plan-rules.js";
import { taskOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { words } from "../core/words/index.js";
import { planIn, plannerPrompt, questionIn } from "../roles/planner.js";
import type { Run } from "../store/run.js";
import { ask } from "./ask.js";
import { checkoutOf } from "./checkout.js";

/** Asks the planner once: for the first plan, or for a new one. Gives the problem, if there was no usable answer. */
export async function plan(run: Run): Promise<string | undefined> {
  const asked = run.state;
  const { dir } = checkoutOf(run);
  const stuck = asked.planning.done && !asked.planning.revise ? stuckTask(asked) : undefined;
  const answer = await ask(run, "planner", { prompt: plannerPrompt(run, dir, stuck) });
  if ("problem" in answer) return answer.problem;
  const { planning } = await run.update((state) => {
    // A new plan would undo what the user has done to the tasks meanwhile, so the planner is asked again.
    if (asked.planning.done && termsOf(state) !== termsOf(asked)) return [];
    try {
      return [stuck ? rescue(state, stuck, answer.reply, dir) : planned(state, asked, answer.reply, dir)];
    } catch (error) {
      if (!(error instanceof LongRunError)) throw error;
      if (stuck) return [kept(stuck, answer.reply)];
      return [{ type: "plan.rejected", problem: error.message, said: error.words }];
    }
  });
  return planning.problem;
}

function planned(state: RunState, { planning, steering }: RunState, reply: string, dir: string): RunEvent {
  const heard = steering.length;
  if (planning.done) {
    const { tasks, questions, assumptions } = planIn(reply, dir, state);
    return { type: "plan.revised", why: words(`plan.why.${planning.revise!}`), tasks, questions, assumptions, heard };
  }
  const first = planIn(reply, dir);
  const taken = first.tasks.find(({ id }) => taskOf(state, id));
  if (taken) throw new LongRunError("bad-input", words("plan.id-taken", { id: taken.id }));
  return { type: "plan.accepted", ...first, heard };
}

function rescue(state: RunState, stuck: Task, reply: string, dir: string): RunEvent {
  const { tasks } = planIn(reply, dir, state);
  if (tasks.length === 0 || isEmpty(differenceOf(state, tasks))) return kept(stuck, reply);
  const loss = lossIn(state, stuck, tasks);
  if (loss) return { type: "plan.kept", task: stuck.id, question: loss };
  return { type: "plan.revised", why: words("plan.why.stuck", { task: stuck.id }), tasks, stuck: stuck.id };
}

function kept({ id }: Task, reply: string): RunEvent {
  const question = questionIn(reply);
  return { type: "plan.kept", task: id, question: question ? words("plan.question", { question }) : undefined };
}

function termsOf({ tasks }: RunState): string {
  return JSON.stringify(tasks.map(({ id, revision }) => [id, revision]));
}
