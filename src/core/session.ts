import * as z from "zod";
import { Words } from "./words/schema.js";

export const Role = z.enum(["worker", "planner", "judge", "final-judge", "assistant"]);
export type Role = z.infer<typeof Role>;

/** What a session cost. `null` means that the agent did not say, which is not the same as 0. */
export const Spend = z.object({
  credits: z.number().nullable(),
  costUsd: z.number().nullable(),
  tokens: z.number().nullable(),
});
export type Spend = z.infer<typeof Spend>;

export const AgentFailure = z.object({
  class: z.enum([
    "limit",
    "account-limit",
    "model-limit",
    "model-unavailable",
    "quota",
    "budget",
    "auth",
    "account-refused",
    "missing",
    "transient",
    "too-long",
    "unknown",
  ]),
  /** The agent's own words or, with a `line`, LongRun's. */
  ...Words.shape,
  /** When the agent said that the limit lifts, in ISO form. */
  resetAt: z.string().optional(),
  /** Copilot's limit does not count for its model `auto`. */
  offersAuto: z.boolean().optional(),
  /** Set when the session did no work at all: how many of this agent's have now ended so, in a row. */
  inARow: z.number().optional(),
  /** What a person can do about it, such as the login command. */
  fix: z.string().optional(),
  /** The same as a line of the catalogue. */
  fixLine: Words.shape.line,
  /** The flags that `resume` needs, where a plain one would fail again. */
  resumeWith: z.array(z.string()).optional(),
  /** The fleet worker whose login or programs are at fault. It rests, and the run is not held. */
  worker: z.string().optional(),
});
export type AgentFailure = z.infer<typeof AgentFailure>;

/** How a session ended. `finished` says only that the agent left without an error. */
export type Ending =
  | { kind: "finished" }
  | { kind: "failed"; failure: AgentFailure }
  | { kind: "timed-out" }
  | { kind: "idle" }
  | { kind: "stopped" };

/** What an agent does during a session. `error` is the provider's, never a tool's; `denied` is a refused tool call. */
export type Activity =
  | { type: "tool"; name: string; detail: string }
  | { type: "tool-error"; name: string; detail: string; denied: boolean }
  | { type: "text"; text: string }
  | { type: "error"; message: string };
