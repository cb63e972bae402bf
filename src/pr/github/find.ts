import * as z from "zod";
import { LongRunError } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import { words } from "../../core/words/index.js";
import { GitHub, type GitHubOptions } from "./client.js";
import { GitHubError, isGitHubError } from "./errors.js";
import { type Checkout, canonicalHost, isSame, type Repository, readCheckout } from "./remotes.js";
import { type PullRequest, type PullRequestRef, tipOf } from "./snapshot.js";
import { RepositoryName } from "./wire.js";

/** Finds a pull request from `7`, `#7`, a URL or, with no target, the current branch. */
export async function findPullRequest(
  cwd: string,
  target: string | undefined,
  options: GitHubOptions,
): Promise<{ github: GitHub; ref: PullRequestRef }> {
  const named = target === undefined ? undefined : parseTarget(target, "pull");
  if (typeof named === "object") return { github: new GitHub(named.host, options), ref: named };
  const checkout = await readCheckout(cwd, options.env);
  const github = new GitHub(checkout.base.host, options);
  const checkedOut = /^refs\/pull\/(\d+)\/head$/.exec(checkout.upstreamRef ?? "")?.[1];
  const number = named ?? (checkedOut ? Number(checkedOut) : undefined);
  const ref = await (number ? byNumber(github, checkout.base, number) : byBranch(github, checkout));
  return { github, ref };
}

/** Throws unless the loop may write to this pull request. `checkoutOid` is the local HEAD. */
export function preflight(pr: PullRequest, checkoutOid?: string): void {
  if (pr.state !== "OPEN")
    throw new GitHubError(
      "not-open",
      words(pr.state === "MERGED" ? "github.merged" : "github.closed", { url: pr.url }),
    );
  if (pr.hasDraftReview) throw draftReviewError(pr.url);
  const head = tipOf(pr);
  if (checkoutOid !== undefined && checkoutOid !== head) {
    const places = { local: checkoutOid.slice(0, 7), head: head.slice(0, 7), url: pr.url, number: pr.ref.number };
    throw new LongRunError("bad-input", words("github.behind", places));
  }
}

export function draftReviewError(url: string): GitHubError {
  return new GitHubError("draft-review", words("github.draft-review", { url }));
}

export async function readRepository(github: GitHub, { owner, name }: Repository): Promise<RepositoryFacts> {
  const query = `query Repository($owner: String!, $name: String!) { repository(owner: $owner, name: $name) {
    id name owner { login } defaultBranchRef { name } parent { name owner { login } } } }`;
  const { repository } = await github.read(query, { owner, name }, z.object({ repository: Facts }));
  const { host } = github;
  const { id, parent, defaultBranchRef } = repository;
  const current = { host, owner: repository.owner, name: repository.name };
  return { ...current, id, defaultBranch: defaultBranchRef?.name, parent: parent && { host, ...parent } };
}

/** The open pull request in `base` from this branch of one of `heads`. Strangers' forks reuse branch names. */
export async function openFromBranch(
  github: GitHub,
  base: Repository,
  heads: Repository[],
  branch: string,
): Promise<(PullRequestRef & { url: string }) | undefined> {
  const query = `query ByBranch($owner: String!, $name: String!, $branch: String!) {
    repository(owner: $owner, name: $name) {
      pullRequests(headRefName: $branch, states: [OPEN], first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
        nodes { number url headRepository { name owner { login } } } } } }`;
  const { host, owner, name } = base;
  const { nodes } = (await github.read(query, { owner, name, branch }, ByBranch)).repository.pullRequests;
  const [found] = heads.flatMap((head) =>
    nodes.filter(({ headRepository }) => isSame(headRepository && { host, ...headRepository }, head)),
  );
  return found && { host, owner, name, number: found.number, url: found.url };
}

interface RepositoryFacts extends Repository {
  id: string;
  defaultBranch: string | undefined;
  parent: Repository | null;
}

const Facts = RepositoryName.extend({
  id: z.string(),
  defaultBranchRef: z.object({ name: z.string() }).nullable(),
  parent: RepositoryName.nullable(),
});
const Candidate = z.object({ number: z.number(), url: z.string(), headRepository: RepositoryName.nullable() });
const ByBranch = z.object({ repository: z.object({ pullRequests: z.object({ nodes: z.array(Candidate) }) }) });

/** `7`, `#7`, or the URL of a pull request or an issue. */
export function parseTarget(target: string, kind: "pull" | "issues"): PullRequestRef | number {
  const text = target.trim();
  if (/^#?[1-9]\d{0,8}$/.test(text)) return Number(text.replace("#", ""));
  const address = /^(?:https?:\/\/)?([\w.:-]+)\/([\w.-]+)\/([\w.-]+)\/(\w+)\/([1-9]\d{0,8})(?:[/?#].*)?$/i;
  const [, host, owner, name, page, number] = address.exec(text) ?? [];
  if (host && owner && name && page?.toLowerCase() === kind)
    return { host: canonicalHost(host), owner, name, number: Number(number) };
  throw new LongRunError("bad-input", words(`github.bad-${kind}`, { target: oneLine(target, 200) }));
}

/** A clone of a fork may have no remote for the repository that its pull requests go to. */
async function byNumber(github: GitHub, repository: Repository, number: number): Promise<PullRequestRef> {
  const query = `query ByNumber($owner: String!, $name: String!, $number: Int!) {
    repository(owner: $owner, name: $name) { pullRequest(number: $number) { id } } }`;
  try {
    await github.read(query, { owner: repository.owner, name: repository.name, number }, z.unknown());
    return { ...repository, number };
  } catch (error) {
    const parent = isGitHubError(error, "not-found") && (await readRepository(github, repository)).parent;
    if (!parent) throw error;
    return byNumber(github, parent, number);
  }
}

async function byBranch(github: GitHub, checkout: Checkout): Promise<PullRequestRef> {
  const { branch, upstreamRef, remotes, pushRemote } = checkout;
  if (!branch) throw new LongRunError("bad-input", words("github.detached"));
  const base = await readRepository(github, checkout.base);
  // `base` is there under its present name, which a remote of a renamed repository lacks.
  const heads = [pushRemote.repository, ...remotes.map(({ fetch }) => fetch), base];
  const followed = upstreamRef?.replace("refs/heads/", "");
  for (const name of new Set([branch, followed && followed !== base.defaultBranch ? followed : branch])) {
    for (const repository of base.parent ? [base, base.parent] : [base]) {
      const found = await openFromBranch(github, repository, heads, name);
      if (found) return { host: found.host, owner: found.owner, name: found.name, number: found.number };
    }
  }
  throw new LongRunError("not-found", words("github.no-pull", { branch }));
}
