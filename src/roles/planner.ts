import { join } from "node:path";
import * as z from "zod";
import { jsonObjectsIn } from "../agents/reply.js";
import { describeProject } from "../checks/project-commands.js";
import { describeFailure } from "../core/acceptance.js";
import { LongRunError } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import { Profile } from "../core/options.js";
import { isInPlan } from "../core/plan-rules.js";
import { liveNotes } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import type { TaskSpec } from "../core/task-spec.js";
import { oneLine, shorten } from "../core/text.js";
import { words } from "../core/words/index.js";
import { isInside } from "../system/files.js";
import { tasksFromValue } from "../task-files/read.js";
import { type Briefed, describeNote, missionIn } from "./brief.js";
import template from "./prompts/planner.md?raw";
import { clip, LANGUAGE_NAMES, render } from "./render.js";

export type Plan = Omit<Extract<RunEvent, { type: "plan.accepted" }>, "type">;

const MISSION_BYTES = 48_000;

const sentences = z
  .array(z.string().trim().min(1))
  .catch([])
  .transform((all) => all.slice(0, 20).map((one) => shorten(one, 1_000)));

const Extras = z.object({
  profile: Profile.optional().catch(undefined),
  deliverables: z.array(z.string().trim().min(1)).catch([]),
  questions: sentences,
  assumptions: sentences,
});

/** With `stuck`, the planner is asked for another way to do that task. */
export function plannerPrompt(run: Briefed, root: string, stuck?: Task): string {
  const { options, naming, start, planning, steering, tasks, deliverables } = run.state;
  const checks = (start?.checks ?? []).map((result) =>
    result.passed ? `\`${result.name}\` passes` : `Red already: ${describeFailure(result)}`,
  );
  const linesOf = (some: Task[]): string[] => some.map((task) => JSON.stringify(specOf(task)));
  return render(template, {
    mission: missionIn(run, MISSION_BYTES),
    project: `${describeProject(root)}.${options.profile ? ` The profile is ${options.profile}.` : ""}`,
    checks: [...checks, ...deliverables.map((path) => `Must exist at the end: ${path}`)],
    notes: liveNotes(run.state, "decision", "contract")
      .slice(-40)
      .map((note) => describeNote(note)),
    steering: steering.slice(-20).map(({ text, task }) => clip(task ? `On ${task}: ${text}` : text, 4_000)),
    revises: planning.done && {
      done: linesOf(tasks.filter(({ state }) => state === "done").slice(-200)),
      open: linesOf(tasks.filter(isInPlan)),
      followUp: planning.revise === "follow-up",
      stuck: stuck && {
        id: stuck.id,
        why: oneLine(stuck.question ?? "", 600),
        detail: clip(stuck.refusal?.detail ?? "", 2_000),
      },
    },
    problem: planning.problem,
    sees: options.assistant !== undefined,
    summary: naming.summary,
    language: LANGUAGE_NAMES[naming.language],
  });
}

/** The plan in a planner's reply. Its word marks nothing as done. With `state`, it may build on that run's done tasks. */
export function planIn(reply: string, root: string, state?: RunState): Plan {
  const values = jsonObjectsIn(reply);
  const value = values.findLast((one) => Object.hasOwn(one as object, "tasks")) ?? values.at(-1);
  if (value === undefined) throw new LongRunError("bad-input", words("plan.no-json"));
  const { deliverables, ...extras } = Extras.parse(value);
  const tasks = state ? revisedTasks(value, state) : tasksFromValue(value);
  if (!state && tasks.every((task) => task.optional)) throw new LongRunError("bad-input", words("plan.all-optional"));
  return {
    ...extras,
    tasks: tasks.map((task) => ({ ...task, done: false })),
    deliverables: deliverables.filter((path) => isInside(root, join(root, path))),
  };
}

/** The planner's question, when it gives no plan for a stuck task. */
export function questionIn(reply: string): string | undefined {
  const asked = z
    .object({ question: z.string().trim().min(1).optional(), questions: sentences })
    .safeParse(jsonObjectsIn(reply).at(-1));
  const question = asked.data?.question ?? asked.data?.questions.join(" ");
  return question ? oneLine(question, 600) : undefined;
}

/** Tasks that take the place of a run's open ones. They may depend on those that stay, without listing them. */
export function revisedTasks(value: unknown, { tasks }: RunState): TaskSpec[] {
  const listed = z.object({ tasks: z.array(z.looseObject({ id: z.unknown().optional() })) }).safeParse(value)
    .data?.tasks;
  if (!listed) return tasksFromValue(value);
  const ids = new Set(listed.map(({ id }) => String(id)));
  const staying = tasks.filter((task) => !isInPlan(task) && !ids.has(task.id)).map(({ id, title }) => ({ id, title }));
  if (listed.length + staying.length === 0) return [];
  return tasksFromValue({ tasks: [...staying, ...listed] }).slice(staying.length);
}

/** A task as a task file would hold it, without its empty fields. */
export function specOf({ id, title, details, criteria, dependsOn, checks, mayEdit, images, optional }: Task): object {
  const fields = Object.entries({ id, title, details, criteria, dependsOn, checks, mayEdit, images, optional });
  return Object.fromEntries(fields.filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value)));
}
