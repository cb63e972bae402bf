import type { PlanEvent } from "./events.js";
import { freshTaskId, newTask, taskSpec } from "./new-run.js";
import { taskOf } from "./queries.js";
import type { PlanChange, Revision, RunState } from "./state.js";
import type { Task } from "./task.js";
import { blockedBy, dropped, edited, withAllowance, withAnswer, withMoreToDo, withTask } from "./task-rules.js";
import type { TaskSpec } from "./task-spec.js";
import { oneLine } from "./text.js";
import { type Words, words } from "./words/index.js";

type Of<Type> = Extract<PlanEvent, { type: Type }>;

const FIELDS = ["title", "details", "criteria", "checks", "dependsOn", "mayEdit", "images", "optional"] as const;

/** How a plan is made, and how it follows the user's words and a task that is stuck. */
export function applyToPlan(state: RunState, event: PlanEvent, at: string): RunState {
  const { planning } = state;
  switch (event.type) {
    case "plan.rejected": {
      const after = {
        ...state,
        planning: { ...planning, rejections: planning.rejections + 1, problem: event.problem },
      };
      const givesUp = planning.revise === "follow-up" && planning.rejections >= state.options.maxRetries;
      return givesUp ? withFollowUpTask(answered(state, { heard: state.steering.length })) : after;
    }
    case "plan.accepted":
      return {
        ...answered(state, event),
        phase: "execute",
        profile: state.options.profile ?? event.profile ?? "coding",
        deliverables: [...new Set([...state.deliverables, ...event.deliverables])],
        tasks: [...state.tasks, ...event.tasks.map((spec) => newTask(spec, "plan"))],
      };
    case "plan.requested":
      return planning.done ? withRevisionDue(state, "asked") : state;
    case "plan.revised":
      return revised(state, event, at);
    case "plan.kept":
      return withTask(state, event.task, (task) => {
        if (!event.question || task.state !== "blocked") return { replanned: true };
        const why = task.blockedBy ?? task.question ?? "";
        return { replanned: true, ...blockedBy(words("task.planner-asks", { why, question: event.question })) };
      });
  }
}

/** A plan that the user asked for is shown to them again, if they approve plans. */
export function withRevisionDue(state: RunState, why: Revision): RunState {
  const { planning } = state;
  const revise = why === "steering" ? (planning.revise ?? why) : why;
  const approved = why === "steering" ? planning.approved : false;
  return { ...withMoreToDo(state), planning: { ...planning, revise, approved, rejections: 0, problem: undefined } };
}

/** With no plan for it, the user's last words are one more task. */
export function withFollowUpTask(state: RunState): RunState {
  const { text } = state.steering.at(-1)!;
  const title = oneLine(text, 200);
  const spec = taskSpec(freshTaskId(state.tasks, "follow-up-"), title, title === text ? {} : { details: text });
  return withMoreToDo({ ...state, tasks: [...state.tasks, newTask(spec, "hand")] });
}

/** A task of a planned run that a bound has blocked. The planner sees it before the user does. */
export function stuckTask({ tasks, planning, options, pullRequest }: RunState): Task | undefined {
  if (pullRequest || (planning.rescues ?? 0) >= options.maxRetries || planning.rejections > options.maxRetries)
    return undefined;
  return tasks.find((task) => task.origin === "plan" && task.blockedBy && !task.replanned && !task.optional);
}

/** Only the user makes a mission smaller: what a plan for a stuck task would take away, if anything. */
export function lossIn(state: RunState, stuck: Task, tasks: TaskSpec[]): Words | undefined {
  const required = tasks.filter(({ optional }) => !optional);
  const isSplit = required.some(({ id }) => !taskOf(state, id));
  for (const task of state.tasks.filter(({ optional }) => !optional)) {
    const now = tasks.find(({ id }) => id === task.id);
    if (!now && task.state === "done") continue;
    if (now ? now.optional : task !== stuck || !isSplit) return words("plan.would-drop-task", { task: task.id });
    for (const field of ["criteria", "checks"] as const) {
      const text = task[field].find((one) => !required.some((other) => other[field].includes(one)));
      if (text !== undefined) return words("plan.would-drop", { task: task.id, text: oneLine(text, 200) });
    }
  }
  const leave = new Set(state.tasks.flatMap(({ mayEdit }) => mayEdit));
  const glob = tasks.flatMap(({ mayEdit }) => mayEdit).find((one) => !leave.has(one));
  return glob === undefined ? undefined : words("plan.would-edit-tests", { glob });
}

/** How these tasks differ from the run's. Done work stays, whether it is listed or not. */
export function differenceOf(state: RunState, tasks: TaskSpec[]): Omit<PlanChange, "at" | "why"> {
  const listed = new Set(tasks.map(({ id }) => id));
  const changed = tasks.flatMap((spec) => {
    const task = taskOf(state, spec.id);
    return task ? changesTo(task, spec) : [];
  });
  return {
    added: tasks.flatMap(({ id }) => (taskOf(state, id) ? [] : id)),
    removed: state.tasks.flatMap((task) => (listed.has(task.id) || !isInPlan(task) ? [] : task.id)),
    changed,
  };
}

export function changesTo(task: Task, spec: Partial<TaskSpec>): PlanChange["changed"] {
  const listOf = (value: TaskSpec[(typeof FIELDS)[number]]): string[] =>
    [value ?? []].flat().map(String).filter(Boolean);
  return FIELDS.flatMap((field) => {
    const [before, after] = [listOf(task[field]), listOf(spec[field])];
    const isSame = spec[field] === undefined || JSON.stringify(before) === JSON.stringify(after);
    return isSame ? [] : { task: task.id, field, before, after };
  });
}

/** The tasks that a new plan replaces. A review's findings and LongRun's own repairs are not the planner's. */
export function isInPlan({ state, origin }: Task): boolean {
  return state !== "done" && origin !== "finding" && origin !== "repair";
}

export function isEmpty({ added, removed, changed }: Omit<PlanChange, "at" | "why">): boolean {
  return added.length + removed.length + changed.length === 0;
}

/** Words that came while the planner was thinking are still due. */
function answered(state: RunState, answer: Pick<Of<"plan.revised">, "heard" | "questions" | "assumptions">): RunState {
  const { planning, steering } = state;
  const { heard = steering.length, questions, assumptions } = answer;
  const revise = heard < steering.length ? planning.revise : undefined;
  const settled = { done: true, rejections: 0, problem: undefined, revise, questions, assumptions };
  return { ...state, planning: { ...planning, ...settled } };
}

function revised(state: RunState, event: Of<"plan.revised">, at: string): RunState {
  const { tasks, why, stuck } = event;
  const difference = differenceOf(state, tasks);
  let after = event.heard === undefined ? state : answered(state, event);
  for (const id of difference.removed) after = dropped(withAnswer(after, id), taskOf(after, id)!);
  for (const spec of tasks) {
    const fields = difference.changed.flatMap(({ task, field }) => (task === spec.id ? (field as keyof TaskSpec) : []));
    const changes = Object.fromEntries(fields.map((field) => [field, spec[field]]));
    if (fields.length > 0) after = edited(withAnswer(after, spec.id), spec.id, changes);
  }
  const listed = tasks.map((spec) => taskOf(after, spec.id) ?? newTask({ ...spec, done: false }, "plan"));
  const others = after.tasks.filter((task) => !listed.includes(task));
  const [done, rest] = [others.filter((task) => task.state === "done"), others.filter((task) => task.state !== "done")];
  after = { ...after, tasks: [...done, ...listed, ...rest] };
  if (stuck !== undefined) {
    const planning = { ...after.planning, rescues: (after.planning.rescues ?? 0) + 1 };
    after = withTask({ ...after, planning }, stuck, withAllowance);
  }
  const hasWork = after.tasks.some((task) => isInPlan(task) && !task.optional);
  if (state.planning.revise === "follow-up" && event.heard !== undefined && !hasWork) after = withFollowUpTask(after);
  if (isEmpty(difference)) return after;
  return withMoreToDo({ ...after, planChanges: [...(state.planChanges ?? []), { at, why, ...difference }] });
}
