import type { Activity } from "../core/session.js";
import type { Words } from "../core/words/index.js";
import type { AttemptOutcome } from "../engine/places/place.js";
import type { SandboxOptions } from "../engine/sandbox.js";
import type { Order } from "../roles/session.js";
import type { Denial } from "../system/sandbox/sandbox.js";

// All that passes through Temporal. The workflow's sandbox loads this file, so it imports only types.

export const WORKFLOW = "longrunAttempt";
/** A worker that is silent for this long counts as dead. */
export const SILENCE_MS = 10_000;
export const BEAT_MS = 1_000;

export interface Job {
  /** The supervisor's LongRun. Every version must be able to read this field. */
  version: string;
  order: Order;
  sandbox?: SandboxOptions;
  remote: string;
  /** The commit to start from, a ref that holds it, and its tree. */
  start: { ref: string; commit: string; tree: string };
  /** Each worker that takes the job answers on a ref of its own that begins like this. */
  resultRefs: string;
  /** The run folder, as the brief names it. */
  runDir: string;
  setup?: string;
  /** The run answers review comments. */
  pr: boolean;
  checkTimeoutMs: number;
  backoffMs: number[];
  /** How often the agent may be started before the job goes back to the supervisor. */
  mostStarts: number;
}

/** A heartbeat. Temporal hands the last one to whoever takes the job next. */
export interface Progress {
  /** Which taking of the job this is, and how many of them have started the agent. */
  take: number;
  starts: number;
  worker: string;
  doing: Words;
  /** Why the finished work cannot be pushed. */
  stuck?: string;
  /** The latest few of the agent's `actions`. */
  recent: Activity[];
  actions: number;
}

export interface JobResult extends Pick<Progress, "worker" | "starts"> {
  outcome: AttemptOutcome;
  /** Holds the outcome's tree and, as its message, a `Parcel`. Missing when the job came back untouched. */
  result?: { ref: string; commit: string };
  setupFailure?: string;
  denials?: Denial[];
}

/** Markdown files of the run folder, by their paths in it. */
export type Notes = Record<string, string>;

/** What a result's commit says, so that it needs no room in Temporal. */
export interface Parcel {
  answer: JobResult;
  notes: Notes;
  log: string;
}

/** The type of a failure that no other worker would be spared. */
export const SETUP_FAILED = "SetupFailed";
/** The type of a failure that only passes a job on. */
export const NOT_NOW = "NotNow";

export const CUT_SHORT: AttemptOutcome = {
  ending: { kind: "stopped" },
  reply: "",
  spend: { credits: null, costUsd: null, tokens: null },
  report: { status: "done", summary: undefined, question: undefined, decisions: [], failedApproaches: [] },
};
