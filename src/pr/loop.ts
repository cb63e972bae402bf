import type { PullRequest } from "../core/pull-request.js";
import { formatDuration } from "../core/time.js";
import type { Run } from "../store/run.js";
import { headOf } from "../git/git.js";
import { gitOf } from "../engine/checkout.js";
import { awaitLateReply, reply, settle } from "./answer.js";
import { GitHub } from "./github/client.js";
import { GitHubError } from "./github/errors.js";
import { readCheckout } from "./github/remotes.js";
import { open } from "./open.js";
import { advance, pause, pullOf } from "./progress.js";
import { commitOfThisRound, push } from "./push.js";
import { recap } from "./recap.js";
import { begin, lookAt, request, wait } from "./review.js";
import { triage } from "./triage.js";

type Step = (run: Run, github: GitHub) => Promise<unknown>;

/** A round, in order. Between `triage` and `push`, the supervisor does the fixes as it does any task. */
const STEPS: Record<PullRequest["step"], Step> = { begin, request, wait, triage, push, reply, settle, recap };

/** One connection a run, so that writes are paced from one step to the next. */
const connections = new WeakMap<Run, GitHub>();

/** Takes the pull request one step further. All the run's tasks are done, and its files are verified. */
export async function advancePullRequest(run: Run): Promise<void> {
  const { pullRequest, options } = run.state;
  const step = pullRequest?.step;
  const skipsReview = options.singleIteration && (step === "request" || step === "wait");
  await take(run, step ? STEPS[skipsReview ? "begin" : step] : open);
}

/** What the user committed while the run stood still is taken in before any check, or the guard would fight it. */
export async function catchUp(run: Run): Promise<void> {
  const hasMoved = run.state.start && (await headOf(gitOf(run))) !== pullOf(run).head;
  if (hasMoved && !(await commitOfThisRound(run))) await take(run, lookAt);
}

async function take(run: Run, step: Step): Promise<void> {
  try {
    if (!connections.has(run)) connections.set(run, await connect(run));
    await step(run, connections.get(run)!);
  } catch (error) {
    run.signal.throwIfAborted();
    if (!(error instanceof GitHubError)) throw error;
    await pause(run, `github-${error.kind}`, `${error.message.replaceAll("\n", " ")} Then: longrun resume`);
  }
}

async function connect(run: Run): Promise<GitHub> {
  const { root, env } = run.folder.workspace;
  const host = run.state.pullRequest?.ref.host ?? (await readCheckout(root, env)).base.fetch.host;
  const onRateLimit = (waitMs: number): void => {
    const message = `GitHub's rate limit is reached; waiting ${formatDuration(waitMs)}`;
    if (run.state.pullRequest) advance(run, message).catch(() => {});
  };
  const github = new GitHub(host, { env, clock: run.clock, redact: run.redact, signal: run.signal, onRateLimit });
  if (run.state.pullRequest?.step === "reply") await awaitLateReply(run, github);
  return github;
}
