import type { PullRequest } from "../core/pull-request.js";
import { sentences } from "../core/pull-request-rules.js";
import { formatDuration } from "../core/time.js";
import { words } from "../core/words/index.js";
import { gitOf } from "../engine/checkout.js";
import { headOf } from "../git/git.js";
import type { Run } from "../store/run.js";
import { awaitLateReply, reply } from "./answer.js";
import { findChecks } from "./find-checks.js";
import { GitHub } from "./github/client.js";
import { GitHubError } from "./github/errors.js";
import { readCheckout } from "./github/remotes.js";
import { open } from "./open.js";
import { advance, pause, pullOf } from "./progress.js";
import { commitOfThisRound, push } from "./push.js";
import { recap } from "./recap.js";
import { begin, lookAt, request, wait } from "./review.js";
import { settle } from "./settle.js";
import { triage } from "./triage.js";

type Step = (run: Run, github: GitHub) => Promise<unknown>;

/** A round, in order. Between `triage` and `push`, the supervisor does the fixes as it does any task. */
const STEPS: Record<PullRequest["step"], Step> = { begin, request, wait, triage, push, reply, settle, recap };

/** One connection a run, so that writes are paced from one step to the next. */
const connections = new WeakMap<Run, GitHub>();

/** Takes the pull request one step further. Its checks are found before any work; for every other step, all tasks are done and the files are verified. */
export async function advancePullRequest(run: Run): Promise<void> {
  const { pullRequest, options, start } = run.state;
  if (!start) return take(run, findChecks);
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
    await pause(run, `github-${error.kind}`, sentences(error.words, words("pr.then-resume")));
  }
}

async function connect(run: Run): Promise<GitHub> {
  const { root, env } = run.folder.workspace;
  const host = run.state.pullRequest?.ref.host ?? (await readCheckout(root, env)).base.host;
  const onRateLimit = (waitMs: number): void => {
    const said = words("pr.rate-limit", { wait: formatDuration(waitMs) });
    if (run.state.pullRequest) advance(run, said).catch(() => {});
  };
  const github = new GitHub(host, { env, clock: run.clock, redact: run.redact, signal: run.signal, onRateLimit });
  if (run.state.pullRequest?.step === "reply") await awaitLateReply(run, github);
  return github;
}
