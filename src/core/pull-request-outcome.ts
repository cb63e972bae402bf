import type { Outcome, Unrepaired } from "./pull-request.js";
import { aboutUnrepaired, sentences } from "./pull-request-rules.js";
import { oneLine } from "./text.js";
import { type Words, words } from "./words/index.js";

export type Proof = Pick<Outcome, "headOid" | "reviewedOid" | "reviewedAt" | "ci">;

interface Circumstances {
  detail?: Words;
  /** LongRun had a check to run on the code, and it passed. */
  isChecked: boolean;
  hasOtherReview?: boolean;
  unrepaired?: Unrepaired[];
}

/** The endings after which a person has to decide. */
const BLOCKING = [
  "needs-human",
  "hand-off",
  "max-rounds",
  "closed",
  "request-refused",
  "review-failed",
  "review-unknown",
] as const;

export function outcomeOf(
  code: Outcome["code"],
  proof: Proof & { handOff: string[] },
  circumstances: Circumstances,
): Outcome {
  const { detail, isChecked, hasOtherReview, unrepaired = [] } = circumstances;
  const { ci, handOff } = proof;
  const byCi = ci.state === "failing" || ci.state === "pending" ? (`ci-${ci.state}` as const) : undefined;
  const obstacle = BLOCKING.find((one) => one === code) ?? byCi;
  const ready = code === "converged" && !obstacle && isChecked;
  const said = sentences(
    words(`pr.end.${ready ? "ready" : code === "unreviewed" && hasOtherReview ? "people-only" : code}`),
    detail,
    proofLine(proof),
    ...(ci.state === "failing" ? aboutUnrepaired(unrepaired) : []),
    !isChecked && words("pr.end.unchecked"),
    handOff.length > 0 && words("pr.end.left", { urls: handOff }),
    obstacle && words(`pr.next.${obstacle}`),
  );
  return { code, ...said, blocks: obstacle !== undefined, ready, ...proof };
}

export function proofLine({ headOid, reviewedOid, reviewedAt, ci }: Proof): Words {
  const jobs = ci.failing.map((name) => oneLine(name, 60));
  return words("pr.proof", {
    head: headOid.slice(0, 7),
    review: reviewedOid
      ? words("pr.proof.reviewed", { commit: reviewedOid.slice(0, 7), at: String(reviewedAt) })
      : words("pr.proof.no-review"),
    ci: ci.state === "failing" ? words("pr.proof.failing", { jobs }) : words(`pr.proof.${ci.state}`),
  });
}
