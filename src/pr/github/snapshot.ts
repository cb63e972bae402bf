import type * as z from "zod";
import { type Ci, ciOf, type Job, jobsOf } from "./ci.js";
import type { GitHub } from "./client.js";
import { isGitHubError } from "./errors.js";
import { unavailable } from "./gh.js";
import { allNodes, nextCursor } from "./pages.js";
import type { Repository } from "./remotes.js";
import { classifyReview, type ReviewReading } from "./review-body.js";
import * as wire from "./wire.js";

export interface PullRequestRef extends Repository {
  number: number;
}

export interface Thread extends Omit<z.infer<typeof wire.ThreadNode>, "comments" | "originalLine"> {
  /** All that were submitted, oldest first. */
  comments: (wire.Comment & { reviewId: string | undefined })[];
}

export interface CopilotReview extends ReviewReading {
  id: string;
  url: string;
  state: string;
  body: string;
  submittedAt: string | null;
  commitOid: string | null;
  commentCount: number;
}

export interface PullRequest extends z.infer<typeof wire.About> {
  ref: PullRequestRef;
  headOid: string;
  /** The tip of the head branch, which `headOid` trails for a while after a push. */
  branchOid: string | null;
  /** Null when the fork was deleted. */
  headRepository: (Repository & { url: string; sshUrl: string }) | null;
  /** False when GitHub is sure to refuse our push. */
  mayPush: boolean;
  hasDraftReview: boolean;
  copilotPending: boolean;
  /** Oldest first. */
  copilotReviews: CopilotReview[];
  /** Someone other than Copilot and the user has reviewed it. */
  hasOtherReview: boolean;
  threads: Thread[];
  /** The conversation, outside any thread. */
  comments: wire.Comment[];
  jobs: Job[];
  ci: Ci;
}

export const COPILOT = "copilot-pull-request-reviewer";

/** Other bots also show as "Copilot", and a person can pick a login that starts like it. */
export function isCopilot(author: wire.Author): boolean {
  return author?.__typename === "Bot" && (author.login === COPILOT || author.login === `${COPILOT}[bot]`);
}

/** The newest commit that GitHub shows on the head branch. */
export function tipOf({ branchOid, headOid }: PullRequest): string {
  return branchOid ?? headOid;
}

/** Everything about a pull request, all of it read at one head. */
export async function readPullRequest(github: GitHub, ref: PullRequestRef): Promise<PullRequest> {
  for (let attempt = 1; attempt <= 3; attempt++) {
    const pages = await readPages(github, ref, wire.LISTS).catch((error) => {
      // A fine-grained token may read the checks' joint state, but not their list.
      if (!isGitHubError(error, "forbidden") || !error.reply?.path.includes("contexts")) throw error;
      const others = wire.LISTS.filter((list) => list !== "contexts");
      return readPages(github, ref, others);
    });
    const threads: Thread[] = [];
    const nodes = pages.flatMap((page) => page.reviewThreads?.nodes ?? []);
    for (const node of nodes) threads.push(await wholeThread(github, node));
    const tookOneRequest = pages.length === 1 && !nodes.some((node) => node.comments.pageInfo.hasNextPage);
    const last = (tookOneRequest && pages[0]) || (await readPage(github, ref, {}));
    if (pages.every((page) => page.headRefOid === last.headRefOid)) return assemble(ref, last, pages, threads);
  }
  throw unavailable(github.host, "the pull request's head kept moving while it was read");
}

/** One thread as it is now, and the pull request that it belongs to. */
export async function readThread(
  github: GitHub,
  id: string,
): Promise<{ thread: Thread; pullRequestUrl: string; hasDraftReview: boolean }> {
  const { pullRequest, ...node } = (await github.read(wire.THREAD_QUERY, { id }, wire.ThreadReply)).node;
  const thread = await wholeThread(github, node);
  return { thread, pullRequestUrl: pullRequest.url, hasDraftReview: pullRequest.drafts };
}

async function readPages(github: GitHub, ref: PullRequestRef, lists: readonly string[]): Promise<wire.SnapshotPage[]> {
  const pages: wire.SnapshotPage[] = [];
  const seen = new Set<string>();
  let wanted: Record<string, unknown> = Object.fromEntries(lists.map((list) => [list, true]));
  while (Object.keys(wanted).length > 0) {
    const page = await readPage(github, ref, wanted);
    pages.push(page);
    const asked = wire.LISTS.filter((list) => wanted[list]);
    wanted = {};
    for (const list of asked) {
      if (list === "contexts" && !page.statusCheckRollup) continue;
      const after = nextCursor(github, list, list === "contexts" ? page.statusCheckRollup?.contexts : page[list], seen);
      if (after) Object.assign(wanted, { [list]: true, [`${list}After`]: after });
    }
  }
  return pages;
}

async function readPage(github: GitHub, ref: PullRequestRef, lists: object): Promise<wire.SnapshotPage> {
  const { owner, name, number } = ref;
  // GitHub ends a query that takes too long or too much, and would end the same one again.
  const variables = (attempt: number) => ({
    owner,
    name,
    number,
    ...lists,
    size: 200 >> attempt,
    threads: 100 >> attempt,
  });
  return (await github.read(wire.SNAPSHOT_QUERY, variables, wire.SnapshotReply)).repository.pullRequest;
}

async function wholeThread(github: GitHub, node: z.infer<typeof wire.ThreadNode>): Promise<Thread> {
  const { comments: firstPage, originalLine, ...thread } = node;
  const read = async (after: string) =>
    (await github.read(wire.THREAD_QUERY, { id: node.id, after }, wire.ThreadReply)).node.comments;
  const all = await allNodes(github, "comments", firstPage, read);
  const comments = all.flatMap(({ state, pullRequestReview, ...comment }) =>
    state === "SUBMITTED" ? [{ ...comment, reviewId: pullRequestReview?.id }] : [],
  );
  return { ...thread, line: thread.line ?? originalLine, comments };
}

function assemble(ref: PullRequestRef, last: wire.SnapshotPage, pages: wire.SnapshotPage[], threads: Thread[]) {
  const head = last.headRepository;
  // The permission is null for an app's token, which may well be able to push.
  const isReadOnly = head?.viewerPermission === "READ" || head?.viewerPermission === "TRIAGE";
  const requests = pages.flatMap((page) => page.reviewRequests?.nodes ?? []);
  const reviews = pages.flatMap((page) => page.reviews?.nodes ?? []).filter(({ state }) => state !== "PENDING");
  const jobs = jobsOf(checksIn(pages));
  return {
    ref,
    ...wire.About.parse(last),
    headOid: last.headRefOid,
    branchOid: last.headRef?.target ?? null,
    headRepository: head && { host: ref.host, owner: head.owner, name: head.name, url: head.url, sshUrl: head.sshUrl },
    mayPush: head !== null && (!isReadOnly || last.maintainerCanModify),
    hasDraftReview: last.drafts,
    copilotPending: requests.some(({ requestedReviewer }) => isCopilot(requestedReviewer)),
    copilotReviews: reviews.filter(({ author }) => isCopilot(author)).map(copilotReview),
    hasOtherReview: reviews.some(({ author, viewerDidAuthor }) => !viewerDidAuthor && !isCopilot(author)),
    threads: threads.filter((thread) => thread.comments.length > 0),
    comments: pages.flatMap((page) => page.comments?.nodes ?? []),
    jobs,
    ci: ciOf(jobs),
  } satisfies PullRequest;
}

function copilotReview({ id, url, state, body, submittedAt, commit, comments }: wire.Review): CopilotReview {
  const commentCount = comments.totalCount;
  return { id, url, state, body, submittedAt, commitOid: commit, commentCount, ...classifyReview(body, commentCount) };
}

/** Copilot's own check turns red when a review fails, which says nothing about the code. */
function checksIn(pages: wire.SnapshotPage[]): wire.Check[] {
  const rollup = pages[0]?.statusCheckRollup;
  if (rollup && !rollup.contexts) return [{ name: "a check that this token may not see", state: rollup.state }];
  return pages.flatMap((page) => page.statusCheckRollup?.contexts?.nodes ?? []).filter(({ name }) => name !== COPILOT);
}
