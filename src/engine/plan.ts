import { join } from "node:path";
import * as z from "zod";
import { jsonObjectsIn } from "../agents/reply.js";
import { describeProject } from "../checks/project-commands.js";
import { describeFailure } from "../core/acceptance.js";
import { LongRunError } from "../core/errors.js";
import type { RunEvent } from "../core/events.js";
import { Profile } from "../core/options.js";
import { liveNotes } from "../core/queries.js";
import type { Run } from "../store/run.js";
import { isInside } from "../system/files.js";
import { describeNote, missionIn } from "../roles/brief.js";
import template from "../roles/prompts/planner.md?raw";
import { LANGUAGE_NAMES, render } from "../roles/render.js";
import { tasksFromValue } from "../task-files/read.js";
import { checkoutOf } from "./checkout.js";
import { ask } from "./ask.js";

export type Plan = Omit<Extract<RunEvent, { type: "plan.accepted" }>, "type">;

const MISSION_BYTES = 48_000;

const Extras = z
  .object({ profile: Profile.optional().catch(undefined), deliverables: z.array(z.string().trim().min(1)).catch([]) })
  .catch({ deliverables: [] });

/** Asks the planner once. A plan that cannot be used is recorded with the reason, which the next prompt carries. */
export async function plan(run: Run): Promise<string | undefined> {
  const answer = await ask(run, "planner", { prompt: promptFor(run) });
  if ("problem" in answer) return answer.problem;
  await run.update((state): RunEvent[] => {
    try {
      const planned = planIn(answer.reply, checkoutOf(run).dir);
      const taken = planned.tasks.find(({ id }) => state.tasks.some((task) => task.id === id));
      if (taken) throw new LongRunError("bad-input", `The id "${taken.id}" is taken. Choose another.`);
      return [{ type: "plan.accepted", ...planned }];
    } catch (error) {
      if (!(error instanceof LongRunError)) throw error;
      return [{ type: "plan.rejected", problem: error.message }];
    }
  });
  return run.state.planning.done ? undefined : run.state.planning.problem;
}

/** The plan in a planner's reply. Its word marks nothing as done. */
export function planIn(reply: string, root: string): Plan {
  const values = jsonObjectsIn(reply);
  const value = values.findLast((one) => Object.hasOwn(one as object, "tasks")) ?? values.at(-1);
  if (value === undefined) throw new LongRunError("bad-input", "The reply holds no JSON object, or it was cut off.");
  const tasks = tasksFromValue(value, "The plan").map((task) => ({ ...task, done: false }));
  if (tasks.every((task) => task.optional)) throw new LongRunError("bad-input", "Every task of the plan is optional.");
  const { profile, deliverables } = Extras.parse(value);
  return { tasks, profile, deliverables: deliverables.filter((path) => isInside(root, join(root, path))) };
}

function promptFor(run: Run): string {
  const { state } = run;
  const { options, naming, start, planning } = state;
  const checks = (start?.checks ?? []).map((result) =>
    result.passed ? `\`${result.name}\` passes` : `Red already: ${describeFailure(result)}`,
  );
  return render(template, {
    mission: missionIn(run, MISSION_BYTES),
    project: `${describeProject(checkoutOf(run).dir)}.${options.profile ? ` The profile is ${options.profile}.` : ""}`,
    checks: [...checks, ...state.deliverables.map((path) => `Must exist at the end: ${path}`)],
    notes: [
      ...state.steering.map(({ text }) => text),
      ...liveNotes(state, "decision", "contract").map(describeNote),
    ].slice(-40),
    problem: planning.problem,
    sees: options.assistant !== undefined,
    summary: naming.summary,
    language: LANGUAGE_NAMES[naming.language],
  });
}
