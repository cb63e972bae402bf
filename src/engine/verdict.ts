import * as z from "zod";
import { jsonObjectsIn, parseJson } from "../agents/reply.js";
import type { CheckResult } from "../core/check.js";
import { turnFor } from "../core/limits.js";
import { distinctChecks, resultOf } from "../core/queries.js";
import type { Role } from "../core/session.js";
import { shorten } from "../core/text.js";
import { clip, type Material, render } from "../roles/render.js";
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
  about: Omit<Question, "prompt"> = {},
): Promise<{ verdict: T } | Problem> {
  const prompt = render(template, {
    material: [...material, ...steeringAsMaterial(run, about.task)],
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
  return { problem: "its verdict was unreadable, twice" };
}

/** Pauses the run for a fault that no wait will mend. `waiting` says what waits, and for whom. */
export async function pauseFor(run: Run, role: Role, { problem, isHeld }: Problem, waiting: string): Promise<void> {
  if (isHeld || run.state.state !== "running" || turnFor(run.state, role, run.clock.now()).type !== "go") return;
  const message = `${waiting} (${problem}). Ask again with: longrun resume`;
  const code = role === "assistant" ? "assistant-unavailable" : "judge-unavailable";
  await run.record({ type: "run.paused", reason: { code, message } });
}

/** Work that follows a later word of the user's is not to be refused for leaving the mission. */
function steeringAsMaterial({ state }: Run, id: string | undefined): Material[] {
  const words = state.steering.filter(({ task }) => id === undefined || task === undefined || task === id);
  const text = words.toReversed().map((word) => `- ${clip(word.text, 1_500)}`);
  const heading = "What the user has said since, the latest first. It wins over the mission";
  return words.length > 0 ? [{ heading, text: clip(text.join("\n"), 6_000) }] : [];
}

export function checksAsMaterial(results: CheckResult[]): Material {
  const describe = ({ name, passed, output }: CheckResult): string =>
    `${name}: ${passed ? "passes" : "fails, as it did before"}\n${clip(output, 600)}`;
  const text = distinctChecks(results)
    .slice(0, 50)
    .map((check) => describe(resultOf(results, check)!));
  return { heading: "The checks", text: text.join("\n") || "There are none." };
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
