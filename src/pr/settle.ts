import { afterRound } from "../core/pull-request-rules.js";
import type { Run } from "../store/run.js";
import { pickUp } from "./branch.js";
import { startRepair, waitForCi } from "./ci.js";
import { updateDescription } from "./description.js";
import type { GitHub } from "./github/client.js";
import { cleanUpOutdated } from "./github/resolve.js";
import { readPullRequest, type PullRequest as Snapshot, tipOf } from "./github/snapshot.js";
import { statusOf } from "./github/status.js";
import { end, moveOn, pullOf } from "./progress.js";

/** Decides, from what GitHub shows now, whether the loop is over. It is not while CI runs, or can be repaired. */
export async function settle(run: Run, github: GitHub): Promise<void> {
  const { ref, head, reverting, ending } = pullOf(run);
  const first = await readPullRequest(github, ref);
  await updateDescription(run, github, first);
  const atFirst = whatNext(run, first);
  let pr = "end" in atFirst && atFirst.end !== "closed" ? await waitForCi(run, github, first) : first;
  if (!pr) return;
  const then = whatNext(run, pr);
  if ("step" in then) return moveOn(run, then);
  if (then.end === "closed") return end(run, pr, "closed");
  if ((tipOf(pr) !== head && (await pickUp(run, pr))) || (await startRepair(run, github, pr))) return;
  if (then.end === "converged") {
    const cleaned = await cleanUpOutdated(github, pr);
    const gone = new Set(cleaned.flatMap(({ id, outcome }) => (outcome.endsWith("resolved") ? id : [])));
    pr = { ...pr, threads: pr.threads.filter(({ id }) => !gone.has(id)) };
  }
  if (ending?.head === head) return end(run, pr, then.end, ending.detail, { step: "begin" });
  const step = then.end === "single-iteration" ? "begin" : "settle";
  await end(run, pr, then.end, reverting && { message: reverting.reason }, { step });
}

function whatNext(run: Run, pr: Snapshot): ReturnType<typeof afterRound> {
  const [pull, { options }] = [pullOf(run), run.state];
  const obstacles = statusOf(pr, { trust: options.trust }).whyNotConverged.map(({ code }) => code);
  return afterRound(pull, options, pr.headOid === pull.head ? obstacles : [...obstacles, "head-lagging"]);
}
