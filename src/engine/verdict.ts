import { steeringAsMaterial } from "../roles/judge.js";
import { words } from "../core/words/index.js";
import * as z from "zod";
import { jsonObjectsIn, parseJson } from "../agents/reply.js";
import type { Role } from "../core/session.js";
import { shorten } from "../core/text.js";
import { type Material, render } from "../roles/render.js";
import type { Run } from "../store/run.js";
import { type Answer, ask, type Problem, type Question } from "./ask.js";

const remarks = z
  .union([z.array(z.unknown()), z.string().transform((one) => [one])])
  .catch([])
  .transform((all) =>
    all.slice(0, 20).map((one) => shorten(typeof one === "string" ? one : JSON.stringify(one), 1_000)),
  );

/** `key` marks an object as meant for a verdict; of several, the one with the least `worth` counts. */
export interface Form<T> {
  key: string;
  schema: z.ZodType<T>;
  worth: (verdict: T) => number;
}

export const Score: Form<{ score: number; suggestions: string[] }> = {
  key: "score",
  schema: z.object({ score: z.number().min(0).max(10), suggestions: remarks }),
  worth: ({ score }) => score,
};

export const Approval: Form<{ approved: boolean; issues: string[] }> = {
  key: "approved",
  schema: z.object({ approved: z.boolean(), issues: remarks }),
  worth: ({ approved }) => Number(approved),
};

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

/** What the reply only quotes from the material is not its verdict, and a quotation can never raise one. */
function verdictIn<T>(reply: string, { key, schema, worth }: Form<T>, material: Material[]): T | undefined {
  const bare = (text: string): string => text.replace(/^[+-]|[\s\\]/gm, "");
  const quotable = bare(material.map(({ text }) => text).join("\n"));
  const isAlone = parseJson(reply.trim().replace(/^```\w*|```$/g, "")) !== undefined;
  const values = jsonObjectsIn(reply);
  // If the last thing that opens like a verdict broke off, an earlier one does not stand in for it.
  const last = [...reply.matchAll(new RegExp(`"${key}"\\s*:(?!\\s*<)`, "g"))].at(-1)?.index;
  if (jsonObjectsIn(reply.slice(0, last)).length === values.length) return undefined;
  const meant = values.filter((value) => Object.hasOwn(value as object, key));
  const own = meant.filter((value) => isAlone || !quotable.includes(bare(JSON.stringify(value))));
  const verdicts = own.map((value) => schema.safeParse(value).data);
  if (verdicts.includes(undefined)) return undefined;
  return verdicts.sort((a, b) => worth(a!) - worth(b!))[0];
}
