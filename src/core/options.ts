import * as z from "zod";

const MINUTE_MS = 60_000;

export const Profile = z.enum(["coding", "research", "office"]);
export const Mode = z.enum(["complete-and-exit", "checkpoint-and-stop", "watch-until-deadline"]);
export const Language = z.enum(["en", "zh"]);
export const RequiredEvidence = z.enum(["verified", "tested", "judged"]);
export type Language = z.infer<typeof Language>;

const list = z.array(z.string()).default([]);
const optionalList = z.array(z.string()).optional();

/** The terms of a run, frozen at launch. Durations are in milliseconds. */
export const Options = z.object({
  /** The worker and its fallbacks. Empty while a hosted run has needed none. */
  agents: list,
  planner: z.string().optional(),
  judge: z.string().optional(),
  assistant: z.string().optional(),
  /** A stronger worker, for a task that the first one fails. */
  escalate: z.string().optional(),
  effort: z.string().optional(),
  agentArgs: optionalList,
  model: z.string().optional(),
  modelOrder: z.array(z.string()).default(["opus", "sonnet", "gpt", "gemini"]),
  openai: z.object({ baseUrl: z.string().optional(), keyVariable: z.string().optional() }).optional(),

  plan: z.boolean().default(true),
  /** The user's task file, relative to the workspace. */
  tasks: z.string().optional(),
  approvePlan: z.boolean().optional(),
  issue: z.string().optional(),
  issues: z.string().optional(),
  checks: list,
  deliverables: list,
  mayEdit: list,
  protect: optionalList,
  require: RequiredEvidence.optional(),
  hiddenTests: z.string().optional(),
  checkLinks: z.boolean().default(false),
  passScore: z.number().default(7),
  profile: Profile.optional(),
  language: Language.optional(),

  maxRetries: z.number().default(3),
  maxIterations: z.number().default(20),
  backoff: z.array(z.number()).default([2 * MINUTE_MS, 5 * MINUTE_MS, 10 * MINUTE_MS]),
  maxWait: z.number().default(7 * 24 * 60 * MINUTE_MS),
  attemptTimeout: z.number().default(120 * MINUTE_MS),
  idleTimeout: z.number().default(30 * MINUTE_MS),
  checkTimeout: z.number().default(30 * MINUTE_MS),

  maxCredits: z.number().optional(),
  maxCost: z.number().optional(),
  maxTokens: z.number().optional(),
  maxSessions: z.number().optional(),
  maxTime: z.number().optional(),

  mode: Mode.default("complete-and-exit"),
  until: z.string().optional(),
  every: z.number().default(5 * MINUTE_MS),
  notify: z.string().optional(),

  commit: z.boolean().default(false),
  jobs: z.number().default(1),
  setup: z.string().optional(),
  worktree: z.boolean().default(false),
  singleSession: z.boolean().default(false),

  sandbox: z.boolean().optional(),
  allowWrite: optionalList,
  allowRead: optionalList,
  allowHost: optionalList,
  allowEnv: optionalList,

  pr: z.boolean().default(false),
  singleIteration: z.boolean().default(false),
  trust: list,
  recapEvery: z.number().default(10),
  maxRounds: z.number().default(30),
  reviewPoll: z.number().default(MINUTE_MS / 2),

  temporal: z.string().optional(),
  namespace: z.string().optional(),
  queue: z.string().optional(),
  remote: z.string().optional(),
});
export type Options = z.infer<typeof Options>;
