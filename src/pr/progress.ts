import type { RunEvent } from "../core/events.js";
import type { Outcome, PullRequest } from "../core/pull-request.js";
import { outcomeOf, type Proof } from "../core/pull-request-rules.js";
import type { ReasonCode } from "../core/reason-code.js";
import type { Run } from "../store/run.js";
import { latestReview, statusOf } from "./github/status.js";
import type { PullRequest as Snapshot } from "./github/snapshot.js";

export function pullOf(run: Run): PullRequest {
  return run.state.pullRequest!;
}

/** Records where the loop stands now, in one change with `events`. An empty message is shown to nobody. */
export async function advance(
  run: Run,
  message: string,
  changes: Partial<PullRequest> = {},
  ...events: RunEvent[]
): Promise<void> {
  await run.update(({ pullRequest }) => [
    ...events,
    { type: "pr.advanced", message, pullRequest: { ...pullRequest!, ...changes } },
  ]);
}

export async function pause(run: Run, code: ReasonCode, message: string): Promise<void> {
  await run.record({ type: "run.paused", reason: { code, message } });
}

/** Ends the loop. `changes` say where a `resume` would take it up. */
export function end(
  run: Run,
  pr: Snapshot,
  code: Outcome["code"],
  detail = "",
  changes: Partial<PullRequest> = {},
): Promise<void> {
  return advance(run, "", { ...changes, outcome: outcomeOf(code, proofOf(pr), detail) });
}

export function proofOf(pr: Snapshot): Proof {
  const review = latestReview(pr);
  const reviewed = review?.verdict === "failed" ? undefined : review;
  return {
    headOid: pr.headOid,
    reviewedOid: reviewed?.commitOid ?? null,
    reviewedAt: reviewed?.submittedAt ?? null,
    ci: pr.ci,
    handOff: statusOf(pr).handOff.map(({ url }) => url),
  };
}
