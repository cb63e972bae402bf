import * as z from "zod";
import { jsonObjectsIn, parseJson } from "../agents/reply.js";
import { shorten } from "../core/text.js";
import type { Material } from "./render.js";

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

/** What the reply only quotes from the material is not its verdict, and a quotation can never raise one. */
export function verdictIn<T>(reply: string, { key, schema, worth }: Form<T>, material: Material[]): T | undefined {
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
