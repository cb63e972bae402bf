import type { Role } from "../core/session.js";
import { words } from "../core/words/index.js";
import { steeringAsMaterial } from "../roles/judge.js";
import { type Material, render } from "../roles/render.js";
import { type Form, verdictIn } from "../roles/verdict.js";
import type { Run } from "../store/run.js";
import { type Answer, ask, type Problem, type Question } from "./ask.js";

export function askForVerdict<T>(
  run: Run,
  role: Exclude<Role, "worker">,
  form: Form<T>,
  template: string,
  material: Material[],
  { view, ...about }: Omit<Question, "prompt"> & { view?: object } = {},
): Promise<{ verdict: T } | Problem> {
  const prompt = render(template, {
    ...view,
    material: [...material, ...steeringAsMaterial(run.state, about.task)],
    passScore: run.state.options.passScore,
  });
  return verdictFrom((asked) => ask(run, role, { ...about, prompt: asked }), prompt, form, material);
}

/** A verdict that is cut off, out of range or unreadable is asked for once more. */
export async function verdictFrom<T>(
  answerTo: (prompt: string) => Promise<Answer>,
  prompt: string,
  form: Form<T>,
  material: Material[],
): Promise<{ verdict: T } | Problem> {
  for (const reminder of ["", "\n\nYour last answer could not be read. Answer with that one JSON object alone."]) {
    const answer = await answerTo(prompt + reminder);
    if ("problem" in answer) return answer;
    const verdict = verdictIn(answer.reply, form, material);
    if (verdict) return { verdict };
  }
  const unreadable = words("role.unreadable");
  return { problem: unreadable.message, said: unreadable };
}
