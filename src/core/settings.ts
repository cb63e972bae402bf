import * as z from "zod";
import { Language, Mode, Profile, RequiredEvidence } from "./options.js";
import { parseDuration } from "./time.js";
import { type Words, words } from "./words/index.js";

// Beyond this a moment would not fit in a date.
const LONGEST_MS = 3_650 * 86_400_000;

/** zod carries only text, so the line behind each complaint is kept here. */
const complaints = new Map<string, Words>();

const DURATION = complaint(words("expected.duration"));
const TEXT = complaint(words("expected.text"));
const text = z.string({ error: TEXT }).trim().min(1, TEXT);
const flag = z.boolean({ error: complaint(words("expected.flag")) });
const duration = z
  .string({ error: DURATION })
  .transform((written) => parseDuration(written) ?? -1)
  .pipe(
    z
      .number()
      .positive(DURATION)
      .max(LONGEST_MS, complaint(words("expected.shorter"))),
  );
const texts = listOf(text, (one) => [one]);

/** Options as people write them: in `longrun.config.json`, as flags, or for the library. */
export const Settings = z
  .strictObject({
    agents: texts,
    planner: text,
    judge: text,
    assistant: text,
    escalate: text,
    effort: text,
    agentArgs: texts,
    model: text,
    modelOrder: listOf(text, commas),
    openai: z.strictObject({ baseUrl: text, keyVariable: text }).partial(),

    plan: flag,
    tasks: text,
    approvePlan: flag,
    issue: z.union([z.number().int().positive().transform(String), text]),
    issues: text,
    checks: texts,
    deliverables: texts,
    mayEdit: texts,
    protect: texts,
    require: oneOf(RequiredEvidence),
    hiddenTests: text,
    checkLinks: flag,
    passScore: number(words("expected.score"), (score) => score >= 0 && score <= 10),
    profile: oneOf(Profile),
    language: z.preprocess(languageCode, oneOf(Language)),

    maxRetries: count(0, 3),
    maxIterations: count(1, 20),
    backoff: listOf(duration, commas).refine((steps) => steps.length > 0, complaint(words("expected.durations"))),
    maxWait: duration,
    attemptTimeout: duration,
    idleTimeout: duration,
    checkTimeout: duration,

    maxCredits: orNone(number(words("expected.credits"), (credits) => credits >= 0)),
    maxCost: orNone(number(words("expected.dollars"), (dollars) => dollars >= 0)),
    maxTokens: orNone(count(0, 2_000_000)),
    maxSessions: orNone(count(0, 40)),
    maxTime: orNone(duration),

    mode: oneOf(Mode),
    until: text,
    every: duration,
    notify: text,

    commit: flag,
    jobs: count(1, 4),
    setup: text,
    worktree: flag,
    singleSession: flag,

    sandbox: flag,
    allowWrite: texts,
    allowRead: texts,
    allowHost: texts,
    allowEnv: texts,

    pr: flag,
    singleIteration: flag,
    trust: texts,
    recapEvery: count(1, 10),
    maxRounds: count(1, 30),
    reviewPoll: duration,

    temporal: text,
    namespace: text,
    queue: text,
    remote: text,
  })
  .partial();
export type Settings = z.input<typeof Settings>;

/** `longrun.config.json` may also say where the command runs a supervisor, which is no term of the run. */
export const Config = Settings.extend({ foreground: flag.optional(), detach: flag.optional() });

const PLURAL: Record<string, string> = {
  agent: "agents",
  agentArg: "agentArgs",
  check: "checks",
  deliverable: "deliverables",
};

/** A setting may also be spelled like its flag: `max-retries`, `check`, `no-plan`. */
export function withUsualNames(written: unknown): unknown {
  if (typeof written !== "object" || written === null || Array.isArray(written)) return written;
  const entries = Object.entries(written).filter(([key, value]) => key !== "$schema" && value != null);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      const name = key.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
      return name === "noPlan" && typeof value === "boolean" ? ["plan", !value] : [PLURAL[name] ?? name, value];
    }),
  );
}

export function flagOf(setting: string): string {
  const singular = Object.keys(PLURAL).find((key) => PLURAL[key] === setting) ?? setting;
  return `--${singular.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** What a schema's complaint says, in the form that can be shown in another language. */
export function complaintOf(message: string): Words {
  return complaints.get(message) ?? { message };
}

function complaint(said: Words): string {
  complaints.set(said.message, said);
  return said.message;
}

/** `none` lifts a budget that the run or the configuration has. */
function orNone<Written>(budget: z.ZodType<number, Written>): z.ZodType<number | undefined, Written> {
  return z.preprocess((written: Written) => (written === "none" ? undefined : written), budget.optional());
}

function commas(written: string): string[] {
  return written.split(",");
}

function languageCode(written: string): string {
  if (/^(zh|chinese|中文)/i.test(written)) return "zh";
  return /^en/i.test(written) ? "en" : written;
}

function listOf<T>(item: z.ZodType<T, string>, split: (one: string) => string[]): z.ZodType<T[], string | string[]> {
  return z
    .union([z.string(), z.array(z.string())], { error: complaint(words("expected.texts")) })
    .transform((written) => (typeof written === "string" ? split(written) : written))
    .pipe(z.array(item));
}

function number(expected: Words, fits: (value: number) => boolean): z.ZodType<number, number | string> {
  const error = complaint(expected);
  return z
    .union([z.number(), z.string().regex(/\d/, error)], { error })
    .transform(Number)
    .pipe(z.number({ error }).refine(fits, error));
}

function count(least: number, example: number): z.ZodType<number, number | string> {
  return number(words("expected.count", { least, example }), (n) => Number.isInteger(n) && n >= least);
}

function oneOf<T extends Record<string, string>>(choices: z.ZodEnum<T>): z.ZodEnum<T> {
  return z.enum(choices.enum, { error: complaint(words("expected.choice", { choices: choices.options })) });
}
