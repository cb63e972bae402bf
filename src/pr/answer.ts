import type { Triaged } from "../core/pull-request.js";
import { afterRound, placeOf, replyTo, withRoundOver } from "../core/pull-request-rules.js";
import { runWideChecks, taskOf } from "../core/queries.js";
import type { Run } from "../store/run.js";
import { type GitHub, SETTLE_MS } from "./github/client.js";
import { isGitHubError } from "./github/errors.js";
import { awaitingAnswer } from "./github/findings.js";
import { answerBodyFindings, type Reply, replyToThread } from "./github/reply.js";
import { cleanUpOutdated, resolveThread } from "./github/resolve.js";
import { readPullRequest } from "./github/snapshot.js";
import { statusOf } from "./github/status.js";
import { waitForHead } from "./github/wait.js";
import { advance, end, pullOf } from "./progress.js";

/** Answers one thread a call; then the findings that have none, together; and with that the round is over. */
export async function reply(run: Run, github: GitHub): Promise<void> {
  const { triaged, ref, commit } = pullOf(run);
  const checks = runWideChecks(run.state).map(({ name }) => name);
  const replyFor = (finding: Triaged): Reply => ({
    id: finding.id,
    ...replyTo(finding, taskOf(run.state, finding.task ?? ""), commit, checks),
  });
  const answered = (finding: Triaged): Triaged => ({ ...finding, kind: replyFor(finding).kind, isAnswered: true });

  const due = triaged.find(isDueThread);
  if (due) {
    await answerThread(run, github, replyFor(due), due);
    return advance(run, "", { triaged: triaged.map((one) => (one === due ? answered(one) : one)) });
  }
  await answerBodyFindings(github, ref, triaged.filter(({ isThread }) => !isThread).map(replyFor));
  const after = withRoundOver({ ...pullOf(run), triaged: triaged.map(answered) });
  // What a partial fix leaves undone is kept in the report, so that it is not forgotten with its thread.
  const deferred = triaged.flatMap(({ rest, ...finding }) => {
    const remark = { kind: "notice" as const, message: `Left as it is in ${placeOf(finding)}: ${rest}` };
    return rest ? { type: "remark.made" as const, remark } : [];
  });
  await advance(run, `Round ${after.rounds.length}: ${after.rounds.at(-1)!.summary}`, after, ...deferred);
}

/** A reply that was on its way when the last supervisor ended may yet land, so it is not sent again at once. */
export async function awaitLateReply(run: Run, github: GitHub): Promise<void> {
  const { triaged, ref } = pullOf(run);
  const due = triaged.find(isDueThread) ?? triaged.findLast(({ isThread }) => !isThread);
  if (awaitingAnswer(await readPullRequest(github, ref)).some(({ id }) => id === due?.id))
    await github.sleep(SETTLE_MS);
}

/** Decides, from what GitHub shows now, whether the loop is over. */
export async function settle(run: Run, github: GitHub): Promise<void> {
  const { ref, head, rounds, reverting } = pullOf(run);
  const { options } = run.state;
  let pr = await readPullRequest(github, ref);
  const pushed = rounds.at(-1)?.commit;
  // The proof of a last pass is to be of its own push.
  if (pushed && pr.headOid !== head && (options.singleIteration || reverting))
    ({ pr } = await waitForHead(github, ref, { headOid: head, previousOid: pr.headOid, timeoutMs: 60_000 }));
  const obstacles = statusOf(pr).whyNotConverged.map(({ code }) => code);
  const then = afterRound(pullOf(run), options, pr.headOid === head ? obstacles : [...obstacles, "head-lagging"]);
  if ("step" in then) return advance(run, "", then);
  if (then.end === "converged") {
    const cleaned = await cleanUpOutdated(github, pr);
    const gone = new Set(cleaned.flatMap(({ id, outcome }) => (outcome.endsWith("resolved") ? id : [])));
    pr = { ...pr, threads: pr.threads.filter(({ id }) => !gone.has(id)) };
  }
  await end(run, pr, then.end, then.end === "reverted" ? reverting?.reason : "");
}

function isDueThread({ isThread, isAnswered }: Triaged): boolean {
  return isThread && !isAnswered;
}

/** A thread that cannot be resolved stays open, and is listed in the hand-off. */
async function answerThread(run: Run, github: GitHub, text: Reply, { id, lastCommentId }: Triaged): Promise<void> {
  let hasReply = false;
  try {
    hasReply = "url" in (await replyToThread(github, { ...text, lastCommentId }));
    if (hasReply && text.kind !== "escalate") await resolveThread(github, id, { trust: run.state.options.trust });
  } catch (error) {
    const isDeleted = isGitHubError(error, "not-found");
    if (!isDeleted && !(hasReply && isGitHubError(error, "forbidden", "rejected"))) throw error;
  }
}
