import type { RunEvent } from "../core/events.js";
import type { Outcome, PullRequest } from "../core/pull-request.js";
import { outcomeOf, type Proof } from "../core/pull-request-outcome.js";
import type { ReasonCode } from "../core/reason-code.js";
import { type Say, speaker, type Words, words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { leftForUser } from "./github/findings.js";
import type { PullRequest as Snapshot } from "./github/snapshot.js";
import { latestReview } from "./github/status.js";

export function pullOf(run: Run): PullRequest {
  return run.state.pullRequest!;
}

/** For what is posted, or becomes a task. */
export function sayIn({ state }: Run): Say {
  return speaker(state.naming.language);
}

export function inRound(run: Run, summary: Words): Words {
  return words("pr.round", { round: pullOf(run).rounds.length + 1, summary });
}

/** Records where the loop stands now, in one change with `events`. */
export async function advance(
  run: Run,
  said: Words = { message: "" },
  changes: Partial<PullRequest> = {},
  ...events: RunEvent[]
): Promise<void> {
  await run.update(({ pullRequest }) => [
    ...events,
    { type: "pr.advanced", ...said, pullRequest: { ...pullRequest!, ...changes } },
  ]);
}

/** The same, with nothing to tell the user. */
export function moveOn(run: Run, changes: Partial<PullRequest>, ...events: RunEvent[]): Promise<void> {
  return advance(run, undefined, changes, ...events);
}

export async function pause(run: Run, code: ReasonCode, said: Words): Promise<void> {
  await run.record({ type: "run.paused", reason: { code, ...said } });
}

/** Ends the loop. `changes` say where a `resume` would take it up, and that gives red CI another chance. */
export function end(
  run: Run,
  pr: Snapshot,
  code: Outcome["code"],
  detail?: Words,
  changes: Partial<PullRequest> = {},
): Promise<void> {
  const { verification, createdAt } = run.state;
  const proof = { ...proofOf(pr), handOff: leftForUser(pr, createdAt) };
  const outcome = outcomeOf(code, proof, {
    detail,
    isChecked: verification.state === "passed",
    hasOtherReview: pr.hasOtherReview,
    unrepaired: pullOf(run).unrepaired?.filter(({ head }) => head === pr.headOid),
  });
  return moveOn(run, { ...changes, outcome, ending: undefined, repairs: undefined, unrepaired: undefined });
}

export function proofOf(pr: Snapshot): Proof {
  const review = latestReview(pr);
  const reviewed = review?.verdict === "failed" ? undefined : review;
  return {
    headOid: pr.headOid,
    reviewedOid: reviewed?.commitOid ?? null,
    reviewedAt: reviewed?.submittedAt ?? null,
    ci: pr.ci,
  };
}
