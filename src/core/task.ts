import * as z from "zod";
import { Check, CheckResult } from "./check.js";
import { Spend } from "./session.js";
import { TaskSpec } from "./task-spec.js";
import { Words } from "./words/schema.js";

export const Usage = Spend.extend({ sessions: z.number(), timeMs: z.number() });
export type Usage = z.infer<typeof Usage>;

/** The edits that lead from one git tree to another. */
export const Work = z.object({ base: z.string(), tree: z.string() });
export type Work = z.infer<typeof Work>;

/** A task's work that is not accepted yet. At most one task has its open work in the run's files. */
export const OpenWork = Work.extend({
  inTree: z.boolean(),
  /** A worker may have changed the files since `tree` was recorded. */
  unseen: z.boolean().optional(),
  /** It is out of the files, and the user has been told where. */
  named: z.boolean().optional(),
});
export type OpenWork = z.infer<typeof OpenWork>;

/** The checks, and the tests by name, that fail without the work and pass with it. */
export const Proof = z.object({ checks: z.array(z.string()), tests: z.array(z.string()) });
export type Proof = z.infer<typeof Proof>;

/** Old tests that fail with the work, by file. A file that defines a check has no tests of its own. */
export const ChangedTests = z.array(z.object({ file: z.string(), tests: z.array(z.string()) }));
export type ChangedTests = z.infer<typeof ChangedTests>;

/** Why work was not accepted. Each of these uses a retry. */
export const Refusal = z.object({
  kind: z.enum([
    "check",
    "regression",
    "guard",
    "no-change",
    "decision",
    "evidence",
    "judge",
    "commit",
    "timed-out",
    "failed",
  ]),
  /** One line. The same failure gives the same line. */
  ...Words.shape,
  detail: z.string(),
});
export type Refusal = z.infer<typeof Refusal>;

/** A request to decide on a task's open work. `recheck` asks only whether the files hold its work already. */
export const Submission = z.object({
  outcome: z.enum(["done", "partial", "blocked", "failed", "timed-out", "interrupted", "limited", "recheck"]),
  /** The agent's question, or its error; and LongRun's own words for a time-out. */
  detail: z.string().optional(),
  said: Words.optional(),
  /** The agent's own permissions refused it a command. */
  denied: z.boolean().optional(),
  /** The tree that the session started from. Missing if nobody saw the session end. */
  from: z.string().optional(),
  /** The user has approved what no check can settle. */
  approved: z.boolean().optional(),
  /** For scripts written against 0.1: see upgrade.ts. */
  work: Work.optional(),
  checked: z.array(CheckResult).optional(),
  /** It has passed its checks, and waits for this role to be available. */
  awaits: z.enum(["judge", "assistant"]).optional(),
});
export type Submission = z.infer<typeof Submission>;

export const Verdict = z.object({
  score: z.number(),
  suggestions: z.array(z.string()),
  /** The assistant's, when it disagreed with the judge. */
  secondOpinion: z.string().optional(),
});
export type Verdict = z.infer<typeof Verdict>;

/** An agent session in flight. */
export const Session = z.object({
  agent: z.string(),
  model: z.string().optional(),
  startedAt: z.string(),
  base: z.string(),
  /** `workspace`, `worktree`, or a fleet worker's name. */
  where: z.string(),
  /** On a fleet: the worker's step or what holds the attempt up, and how many workers have started its agent. */
  doing: z.string().optional(),
  starts: z.number().optional(),
  /** `steer --now` asked for a fresh start. */
  restart: z.boolean().optional(),
  /** With `--single-session`: true while it waits for a decision on this task, and false once it has had one. */
  asks: z.boolean().optional(),
});
export type Session = z.infer<typeof Session>;

export const Evidence = z.enum(["verified", "tested", "judged", "unverified", "imported"]);
export type Evidence = z.infer<typeof Evidence>;

export const Task = TaskSpec.omit({ done: true }).extend({
  state: z.enum(["pending", "active", "done", "blocked"]),
  /** `mission` is the whole of a run without a plan. A blocked `finding` of a review does not block the run. */
  origin: z.enum(["file", "plan", "hand", "mission", "repair", "finding"]),
  /** How often it has been edited. A result belongs to the revision that it was made for. */
  revision: z.number().optional(),
  /** The task's checks that are not commands. */
  gates: z.array(Check),
  /** Its checks when it entered the run; missing until they have been run. */
  entry: z.array(CheckResult).optional(),
  /** The tree on which they ran. Tests that it held are not the task's own. */
  enteredOn: z.string().optional(),

  attempts: z.number(),
  retries: z.number(),
  iterations: z.number(),
  reopenings: z.number(),
  /** It has gone to the `--escalate` agent, and stays there. */
  escalated: z.boolean().optional(),
  usage: Usage,

  session: Session.optional(),
  submission: Submission.optional(),
  openWork: OpenWork.optional(),
  /** `repeats` counts the attempts in a row that failed like this on this tree. */
  refusal: Refusal.extend({ tree: z.string(), repeats: z.number() }).optional(),
  /** Its checks when they were last less red than before. */
  failing: z.array(CheckResult).optional(),
  /** The work that was refused, by its tree. */
  failedWork: z.array(z.object({ fingerprint: z.string(), refusal: Refusal })).optional(),
  /** Why it is blocked; the agent's own question, if it asked one. */
  question: z.string().optional(),
  /** The same, when LongRun blocked it. */
  blockedBy: Words.optional(),
  /** No check speaks against its open work, so `task approve` can take it. */
  approvable: z.boolean().optional(),
  /** Its checks were green when its worker said that it is not done, so they no longer speak for it. */
  doubted: z.boolean().optional(),
  /** The planner has had its turn since the task was blocked. */
  replanned: z.boolean().optional(),
  /** The user's reason for rejecting it. `isPending` until the engine has dealt with its changes. */
  rejected: z.object({ why: z.string(), isPending: z.boolean().optional() }).optional(),
  /** What the next brief should know of how the task got here. */
  handover: z.string().optional(),
  /** The worker's own account. */
  summary: z.string().optional(),

  evidence: Evidence.optional(),
  proof: Proof.optional(),
  changedTests: ChangedTests.optional(),
  /** Every diff that was accepted for it and still stands, oldest first. `work` is the last. */
  history: z.array(Work).optional(),
  verdict: Verdict.optional(),
  work: Work.extend({ files: z.array(z.string()) }).optional(),
  /** Test files that it added; files of the test baseline that it changed under `mayEdit`; others that it changed. */
  ownTests: z.array(z.string()).optional(),
  allowedEdits: z.array(z.string()).optional(),
  editedTests: z.array(z.string()).optional(),
  /** The commit on the user's branch, with `--commit`. */
  commit: z.string().optional(),

  /** For scripts written against 0.1: see upgrade.ts. */
  carry: Work.optional(),
  reminded: z.boolean().optional(),
});
export type Task = z.infer<typeof Task>;
