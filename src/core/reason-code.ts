import * as z from "zod";
import { Outcome } from "./pull-request.js";
import { AgentFailure } from "./session.js";

const BY_A_PERSON = [
  "stopped",
  "hosted",
  "plan-approval",
  "checkpoint",
  "answered",
  "rewound",
  "reopened",
  "declared",
] as const;
const BY_THE_WORK = ["no-plan", "task-blocked", "verification-failed", "review-failed", "deadline"] as const;
const BY_AN_AGENT = ["no-agent", "agent-failed", "max-wait", "judge-unavailable", "assistant-unavailable"] as const;
const BY_THE_MACHINE = [
  "terminated",
  "supervisor-died",
  "branch-switched",
  "moved",
  "fleet-lost",
  "disk",
  "fault",
] as const;
const BY_AN_ERROR = [
  "bad-input",
  "not-found",
  "missing-prerequisite",
  "busy",
  "forbidden",
  "damaged",
  "too-new",
] as const;
const BY_A_REVIEW = ["head-lagging", "review-timeout", "no-triage", "no-recap"] as const;
const BY_GITHUB = [
  "github-gh-missing",
  "github-logged-out",
  "github-unsupported",
  "github-not-found",
  "github-forbidden",
  "github-rejected",
  "github-not-open",
  "github-draft-review",
  "github-rate-limited",
  "github-unavailable",
] as const;

/** Why a run is paused or blocked. Scripts branch on these, and stored runs hold them, so none is ever removed. */
export const ReasonCode = z.enum([
  ...BY_A_PERSON,
  ...BY_THE_WORK,
  ...BY_AN_AGENT,
  ...AgentFailure.shape.class.exclude(["unknown", "too-long"]).options,
  ...BY_THE_MACHINE,
  ...BY_AN_ERROR,
  ...BY_A_REVIEW,
  ...Outcome.shape.code.options,
  ...BY_GITHUB,
]);
export type ReasonCode = z.infer<typeof ReasonCode>;
