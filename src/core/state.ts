import * as z from "zod";
import { CheckResult } from "./check.js";
import { Language, Mode, Options, Profile } from "./options.js";
import { PullRequest } from "./pull-request.js";
import { ReasonCode } from "./reason-code.js";
import { AgentFailure } from "./session.js";
import { Task, Usage, Work } from "./task.js";
import { Words } from "./words/schema.js";

/** What happened, and what to do next. */
export const Reason = z.object({ code: ReasonCode, ...Words.shape });
export type Reason = z.infer<typeof Reason>;

export const Note = z.object({
  id: z.string(),
  kind: z.enum(["decision", "contract", "failed", "blocker", "progress"]),
  text: z.string(),
  at: z.string(),
  task: z.string().optional(),
  why: z.string().optional(),
  result: z.string().optional(),
  lesson: z.string().optional(),
  /** Packages that no manifest may gain, and files that may not change. */
  forbid: z.array(z.string()).optional(),
  protect: z.array(z.string()).optional(),
  supersededBy: z.string().optional(),
  /** On the note of a refusal: the revision of the task that was refused. */
  revision: z.number().optional(),
});
export type Note = z.infer<typeof Note>;

export const Checkpoint = z.object({
  /** `c1`, `c2`, … */
  id: z.string(),
  kind: z.enum(["start", "task", "manual", "set-aside", "reconcile", "final"]),
  message: z.string(),
  task: z.string().optional(),
  at: z.string(),
  /** The code. */
  tree: z.string(),
  /** On the run's private ref. It holds `code/` and `status.json`. */
  commit: z.string(),
});
export type Checkpoint = z.infer<typeof Checkpoint>;

/** An agent, or one of its models, that is not to be asked before `until`; with `null`, before the next `resume`. */
export const Hold = z.object({
  agent: z.string(),
  model: z.string().optional(),
  until: z.string().nullable(),
  failure: AgentFailure,
});
export type Hold = z.infer<typeof Hold>;

export const Source = z.object({
  /** A web address, or a path in the workspace. */
  url: z.string(),
  title: z.string().optional(),
  kind: z.enum(["web", "file"]),
  usedIn: z.array(z.string()),
  /** Recorded by hand, so it stays even if no document cites it. */
  noted: z.boolean().optional(),
});
export type Source = z.infer<typeof Source>;

/** Something that the user should hear of, though the run goes on. */
export const Remark = z.object({
  kind: z.enum(["flaky", "set-aside", "assistant", "ticked", "dropped", "drift", "sandbox", "notice"]),
  ...Words.shape,
  task: z.string().optional(),
  /** It names work that the task gets back, and goes when that happens. */
  untilNextAttempt: z.boolean().optional(),
});
export type Remark = z.infer<typeof Remark>;

/** Two git trees to measure work against: the tests as the user left or approved them, and as last accepted. */
export const TestBaseline = z.object({ original: z.string(), latest: z.string() });
export type TestBaseline = z.infer<typeof TestBaseline>;

/** A change of the plan by the planner or the user, as a difference. */
export const PlanChange = z.object({
  at: z.string(),
  why: Words,
  added: z.array(z.string()),
  removed: z.array(z.string()),
  changed: z.array(
    z.object({ task: z.string(), field: z.string(), before: z.array(z.string()), after: z.array(z.string()) }),
  ),
});
export type PlanChange = z.infer<typeof PlanChange>;

/** Why the planner is to look at the plan again. */
export const Revision = z.enum(["steering", "asked", "follow-up"]);
export type Revision = z.infer<typeof Revision>;

const Planning = z.object({
  done: z.boolean(),
  /** The answers in a row that could not be used, and what was wrong with the last. */
  rejections: z.number(),
  problem: z.string().optional(),
  /** How often the planner has been asked in all. */
  sessions: z.number().optional(),
  questions: z.array(z.string()).optional(),
  assumptions: z.array(z.string()).optional(),
  /** With `--approve-plan`: the user has seen the plan. */
  approved: z.boolean().optional(),
  revise: Revision.optional(),
  /** New plans for stuck tasks, and rounds of tasks taken from the task file. `--max-retries` bounds each. */
  rescues: z.number().optional(),
  additions: z.number().optional(),
});

export const Verification = z.object({
  state: z.enum(["pending", "passed", "failed", "unverified"]),
  forced: z.boolean(),
  checks: z.array(CheckResult),
  tree: z.string().optional(),
  /** The result of `--hidden-tests`. */
  hidden: z.object({ passed: z.boolean(), failed: z.array(z.string()) }).optional(),
});
export type Verification = z.infer<typeof Verification>;

/** `status.json`: the one source of truth. */
export const RunState = z.object({
  formatVersion: z.literal(1),
  runId: z.string(),
  name: z.string(),
  /** The mission's opening. `mission.md` holds the whole. */
  goal: z.string(),
  profile: Profile,
  mode: Mode,
  /** The language, and the default names of the documents that people read. */
  naming: z.object({
    language: Language,
    overview: z.string(),
    plan: z.string(),
    sources: z.string(),
    summary: z.string(),
  }),
  createdAt: z.string(),
  updatedAt: z.string(),
  state: z.enum(["running", "paused", "complete", "blocked"]),
  phase: z.enum(["explore", "plan", "execute", "verify", "recover", "finalize"]),
  reason: Reason.nullable(),
  /** Who starts the work. In a run driven by hand, every edit is the work. */
  driver: z.enum(["supervisor", "hand"]).optional(),
  options: Options,

  /** The repository's own test command: the run-wide check when the user gave none. */
  testCommand: z.string().nullable(),
  /** For a pull request, the repository's build, test and lint commands take its place. */
  projectCommands: z.array(z.string()).optional(),
  /** With `--pr`: the branch that LongRun made, and the one that it was cut from. */
  ownBranch: z.object({ name: z.string(), from: z.string().nullable() }).optional(),
  /** The branch that the run is on; `null` when there is none. */
  branch: z.string().nullable(),
  /** What the run found at its start: the tree, the user's commit, and the run-wide checks. */
  start: z.object({ tree: z.string(), head: z.string().nullable(), checks: z.array(CheckResult) }).nullable(),
  /**
   * The accepted work with the user's own edits, and the run-wide checks there. If the user has edited files since
   * the checks ran, `seen` is the tree that they ran on. `yardstick` is the stored name of the test baseline.
   */
  agreed: z
    .object({ tree: z.string(), checks: z.array(CheckResult), seen: z.string().optional(), yardstick: TestBaseline })
    .nullable(),
  /** For scripts written against 0.1: see upgrade.ts. */
  leftovers: z.object({ task: z.string(), base: z.string(), tree: z.string().optional() }).nullable(),
  /** A change of the files that has begun. Whoever finds it finishes it. */
  moving: Work.nullable(),
  /** The tree that `apply` last brought in from the run's worktree. */
  applied: z.string().optional(),

  planning: Planning,
  planChanges: z.array(PlanChange).optional(),
  repairs: z.number(),
  /** A task has been accepted since the last `resume`. */
  progressed: z.boolean(),
  completedWorkstreams: z.array(z.string()),
  activeWorkstreams: z.array(z.string()),
  deliverables: z.array(z.string()),
  /** Paths from the run folder. */
  artifacts: z.array(z.string()),
  verification: Verification,
  review: z.object({ tree: z.string(), approved: z.boolean(), issues: z.array(z.string()) }).nullable(),
  /** The assistant's account of the run. */
  summary: z.string().nullable(),
  pullRequest: PullRequest.nullable(),

  recoveryState: z.object({
    /** Code and state may disagree: reconcile comes next. `all` rechecks every done task, `touched` only edited ones. */
    reconcile: z.enum(["all", "touched"]).nullable(),
    /** The edits that it will find were made in a run driven by hand, so they are work. */
    handedOver: z.boolean().optional(),
    /** Work was accepted before `--commit` or `--pr` was given, and has no commits yet. */
    owesCommits: z.boolean().optional(),
    waitUntil: z.string().nullable(),
    waitingFor: z.string().nullable(),
    waitingSaid: Words.optional(),
    holds: z.array(Hold),
    /** The provider failures since the last good session: how many, and since when. */
    failures: z.number(),
    failingSince: z.string().nullable(),
    /** When a watch last ran its checks. */
    lastBeat: z.string().nullable(),
  }),
  usage: Usage,
  /** For each agent, its models in the order of trying. */
  models: z.record(z.string(), z.array(z.string())),
  selectedModel: z.string(),
  modelControlMode: z.enum(["launcher-enforced", "session-inherited"]),

  /** The open session that works on a hosted run, and how often it has been sent back since its last accepted task. */
  host: z.object({ session: z.string(), sentBack: z.number() }).nullable(),
  /** What the user has said since the start. With `question`, it is the answer to that. */
  steering: z.array(
    z.object({
      text: z.string(),
      task: z.string().optional(),
      at: z.string().optional(),
      question: z.string().optional(),
    }),
  ),
  /** Drift warnings for the next brief, and how many looks in a row found drift. */
  drift: z.object({ warnings: z.array(z.string()), inARow: z.number() }),
  /** How much of `journal.jsonl` this state accounts for. */
  journal: z.object({ entries: z.number(), bytes: z.number() }),

  tasks: z.array(Task),
  /** Tasks that were taken out of the run, as they were then. */
  dropped: z.array(Task).optional(),
  notes: z.array(Note),
  remarks: z.array(Remark),
  sources: z.array(Source),
  checkpoints: z.array(Checkpoint),
});
export type RunState = z.infer<typeof RunState>;

export type RunStatus = RunState & { supervisorAlive: boolean };
