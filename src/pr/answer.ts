import type { Triaged } from "../core/pull-request.js";
import { placeOf, replyTo, withRoundOver } from "../core/pull-request-rules.js";
import { runWideChecks, taskOf } from "../core/queries.js";
import { remarkMade } from "../core/records.js";
import { words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { type GitHub, SETTLE_MS } from "./github/client.js";
import { isGitHubError } from "./github/errors.js";
import { awaitingAnswer } from "./github/findings.js";
import { answerBodyFindings, type Reply, replyToThread } from "./github/reply.js";
import { reopenThread, resolveThread } from "./github/resolve.js";
import { readPullRequest } from "./github/snapshot.js";
import { advance, inRound, moveOn, pullOf } from "./progress.js";

/** Answers one thread a call; then the findings that have none, together; and with that the round is over. */
export async function reply(run: Run, github: GitHub): Promise<void> {
  const { triaged, ref, commit } = pullOf(run);
  const { language } = run.state.naming;
  const checks = runWideChecks(run.state).map(({ name }) => name);
  const replyFor = (finding: Triaged): Reply => ({
    id: finding.id,
    ...replyTo(finding, taskOf(run.state, finding.task ?? ""), commit, checks, language),
    isCorrection: finding.reverted !== undefined,
  });
  const answered = (finding: Triaged): Triaged => ({ ...finding, kind: replyFor(finding).kind, isAnswered: true });

  const due = triaged.find(isDueThread);
  if (due) {
    await answerThread(run, github, replyFor(due), due);
    return moveOn(run, { triaged: triaged.map((one) => (one === due ? answered(one) : one)) });
  }
  await answerBodyFindings(github, ref, triaged.filter(({ isThread }) => !isThread).map(replyFor), language);
  const after = withRoundOver({ ...pullOf(run), triaged: triaged.map(answered) });
  // What a partial fix leaves undone is kept in the report, so that it is not forgotten with its thread.
  const deferred = triaged.flatMap(({ rest, ...finding }) =>
    rest ? remarkMade("notice", words("pr.left-as-is", { place: placeOf(finding), rest })) : [],
  );
  const { summary: message, line } = after.rounds.at(-1)!;
  await advance(run, inRound(run, { message, line }), after, ...deferred);
}

/** A reply that was on its way when the last supervisor ended may yet land, so it is not sent again at once. */
export async function awaitLateReply(run: Run, github: GitHub): Promise<void> {
  const { triaged, ref } = pullOf(run);
  const due = triaged.find(isDueThread) ?? triaged.findLast(({ isThread }) => !isThread);
  const awaiting = awaitingAnswer(await readPullRequest(github, ref), run.state.options.trust);
  if (due?.reverted || awaiting.some(({ id }) => id === due?.id)) await github.sleep(SETTLE_MS);
}

function isDueThread({ isThread, isAnswered }: Triaged): boolean {
  return isThread && !isAnswered;
}

/** A thread that cannot be resolved stays open, and is listed in the hand-off. */
async function answerThread(run: Run, github: GitHub, text: Reply, { id, lastCommentId }: Triaged): Promise<void> {
  const { trust } = run.state.options;
  let hasReply = false;
  try {
    if (text.isCorrection) await reopenThread(github, id);
    hasReply = "url" in (await replyToThread(github, { ...text, lastCommentId }, trust));
    if (hasReply && text.kind !== "escalate") await resolveThread(github, id, { trust });
  } catch (error) {
    const isDeleted = isGitHubError(error, "not-found");
    if (!isDeleted && !(hasReply && isGitHubError(error, "forbidden", "rejected"))) throw error;
  }
}
