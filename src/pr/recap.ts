import * as z from "zod";
import type { Triaged } from "../core/pull-request.js";
import { words } from "../core/words/index.js";
import { diffFor } from "../engine/assistant.js";
import { checkoutOf, gitOf } from "../engine/checkout.js";
import template from "../roles/prompts/recap.md?raw";
import type { Form } from "../roles/verdict.js";
import type { Run } from "../store/run.js";
import { layOver, rebase, undoing, workBetween } from "./branch.js";
import type { GitHub } from "./github/client.js";
import { fixedIn } from "./github/findings.js";
import { advance, end, pullOf } from "./progress.js";
import { ownCommit } from "./push.js";
import { lookAt } from "./review.js";
import { about, askReader, historyOf, shortText } from "./triage.js";

const CHOICES = ["HAND-OFF", "REVERT-AND-SHIP", "CONTINUE"] as const;
const Verdict = z.object({
  recap: z.string().toUpperCase().pipe(z.enum(CHOICES)),
  reason: shortText,
  revert: z.array(z.coerce.number()).catch([]),
});
const Recap: Form<z.infer<typeof Verdict>> = {
  key: "recap",
  schema: Verdict,
  worth: (verdict) => CHOICES.indexOf(verdict.recap),
};

/** Weighs all rounds against the pull request's first purpose. A revert that cannot be made cleanly is handed off. */
export async function recap(run: Run, github: GitHub): Promise<void> {
  const pr = await lookAt(run, github);
  if (!pr) return;
  const { firstHead, head, rounds } = pullOf(run);
  const fork = await gitOf(run).try(["merge-base", pr.baseRefOid, firstHead]);
  const diff = async (heading: string, base: string, tree: string) => [
    { heading, text: (await diffFor(run, { base, tree })).text },
  ];
  const verdict = await askReader(run, "recap", Recap, template, [
    ...historyOf(run),
    // The base branch may have commits that were never fetched.
    ...(fork.exitCode === 0 ? await diff("Its first diff", fork.stdout.toString().trim(), firstHead) : []),
    ...(await diff("What has changed in review", firstHead, head)),
  ]);
  if (!verdict) return;
  const { reason, revert } = verdict;
  const seen = { recapped: rounds.length, step: "begin" as const };
  if (verdict.recap === "CONTINUE") return advance(run, words("pr.recap.continue", { reason }), seen);
  if (verdict.recap === "HAND-OFF") return end(run, pr, "hand-off", { message: reason }, seen);

  const drifted = rounds.filter(({ round, commit }) => commit && revert.includes(round));
  const own = await Promise.all(drifted.map(({ commit }) => ownCommit(run, commit!)));
  const unpushed = undoing(
    await Promise.all(own.flatMap((one) => (one ? workBetween(run, one.parent, one.commit) : []))),
  );
  const now = await checkoutOf(run).snapshot();
  const after = await layOver(run, now, unpushed);
  if (own.length === 0 || own.includes(undefined) || "conflicts" in after)
    return end(run, pr, "hand-off", words("pr.recap.tangled", { reason }), seen);
  const reverting = { rounds: drifted.map(({ round }) => round), reason };
  const triaged = drifted.flatMap(({ commit }) =>
    fixedIn(pr, commit!).map((finding): Triaged => ({ ...about(finding), kind: "escalate", reason, reverted: commit })),
  );
  const changes = { ...seen, step: "push" as const, unpushed, reverting, triaged };
  await rebase(run, { base: now, tree: after.tree }, words("pr.recap.revert", reverting), changes);
}
