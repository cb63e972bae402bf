import * as z from "zod";
import { Work } from "./task.js";
import { Words } from "./words/schema.js";

export const ANSWER_KINDS = ["fix", "decline", "drift", "partial", "escalate"] as const;
export type AnswerKind = (typeof ANSWER_KINDS)[number];

/** What triage made of one finding. It is kept until the round ends, so a restart neither asks nor posts again. */
export const Triaged = z.object({
  id: z.string(),
  /** The comment that the reply answers. If someone speaks after it, the finding is triaged again. */
  lastCommentId: z.string(),
  isThread: z.boolean(),
  path: z.string().nullable(),
  line: z.number().nullable(),
  quote: z.string(),
  kind: z.enum(ANSWER_KINDS),
  reason: z.string(),
  /** What to change, and with `partial` what is left as it is. */
  change: z.string().optional(),
  rest: z.string().optional(),
  task: z.string().optional(),
  /** Replied to and resolved. If the thread is open after that, someone has reopened it. */
  isAnswered: z.boolean().optional(),
  /** Our answer named this commit, which a recap reverts. The finding gets a correction. */
  reverted: z.string().optional(),
});
export type Triaged = z.infer<typeof Triaged>;

const Round = z.object({
  round: z.number(),
  summary: z.string(),
  /** The summary, as a line of the catalogue. */
  line: Words.shape.line,
  /** It was spent on red CI, and had no review. */
  isRepair: z.boolean().optional(),
  commit: z.string().optional(),
  answers: z.array(z.object({ kind: z.enum(ANSWER_KINDS), about: z.string() })),
});

/** A red CI job of the commit `head` that LongRun leaves red. */
const Unrepaired = z.object({
  head: z.string(),
  job: z.string(),
  why: z.enum(["red-on-base", "no-log", "not-run", "no-fix", "max-retries", "max-rounds"]),
});
export type Unrepaired = z.infer<typeof Unrepaired>;

export const Outcome = z.object({
  code: z.enum([
    "converged",
    "all-declined",
    "nothing-to-fix",
    "single-iteration",
    "reverted",
    "needs-human",
    "hand-off",
    "max-rounds",
    "closed",
    "request-refused",
    "review-failed",
    "review-unknown",
    "unreviewed",
  ]),
  /** The ending, its proof and the way on. */
  ...Words.shape,
  /** The run ends blocked, as a person has to decide. */
  blocks: z.boolean(),
  /** Converged and checked, with CI neither red nor running. */
  ready: z.boolean(),
  headOid: z.string(),
  reviewedOid: z.string().nullable(),
  reviewedAt: z.string().nullable(),
  ci: z.object({ state: z.enum(["passing", "failing", "pending", "none"]), failing: z.array(z.string()) }),
  /** The addresses of the findings and comments that are left for the user. */
  handOff: z.array(z.string()),
});
export type Outcome = z.infer<typeof Outcome>;

/** Where the review of a pull request stands. */
export const PullRequest = z.object({
  url: z.string(),
  ref: z.object({ host: z.string(), owner: z.string(), name: z.string(), number: z.number() }),
  /** Its title and description when the loop began, and its head then. */
  purpose: z.string(),
  firstHead: z.string(),
  /** The pushed commit that the checkout is at. */
  head: z.string(),
  /** What comes next. Any step can be repeated after a kill. */
  step: z.enum(["begin", "request", "wait", "triage", "push", "reply", "settle", "recap"]),
  /** Copilot's reviews before this round's request; only a later one answers it. */
  reviewsBefore: z.number(),
  /** The reviews asked for, each of which is billed; and whether that holds this round's request yet. */
  requests: z.number().optional(),
  isCounted: z.boolean().optional(),
  /** Failed reviews in a row. */
  failedReviews: z.number(),
  triaged: z.array(Triaged),
  /** Accepted work, in order, for the round's one commit. */
  unpushed: z.array(Work.extend({ task: z.string().optional() })),
  /** The round's commit, once it is pushed. */
  commit: z.string().optional(),
  rounds: z.array(Round),
  /** How many rounds the last recap saw. */
  recapped: z.number(),
  /** Set when a recap has chosen to revert these rounds and ship. */
  reverting: z.object({ rounds: z.array(z.number()), reason: z.string() }).optional(),
  /** Set while the round is a repair of CI. */
  repair: z.object({ task: z.string(), jobs: z.array(z.string()) }).optional(),
  /** The repairs since the loop last ended. */
  repairs: z.number().optional(),
  unrepaired: z.array(Unrepaired).optional(),
  /** There is no usable review of this head. The loop ends so, once CI has been seen to. */
  ending: z.object({ head: z.string(), code: Outcome.shape.code, detail: Words }).optional(),
  /** Set when the review loop is over. */
  outcome: Outcome.optional(),
});
export type PullRequest = z.infer<typeof PullRequest>;
