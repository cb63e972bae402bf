import * as z from "zod";
import type { GitHub } from "./client.js";
import { openFromBranch, readRepository } from "./find.js";
import { publishable } from "./marker.js";
import type { Repository } from "./remotes.js";
import type { PullRequestRef } from "./snapshot.js";

export interface NewPullRequest {
  base: Repository;
  /** Default: the base repository's default branch. */
  baseBranch?: string;
  /** The repository that `branch` has been pushed to. */
  head: Repository;
  branch: string;
  title: string;
  body: string;
}

/** Opens a pull request, or returns the one that is already open from this branch. */
export async function openPullRequest(
  github: GitHub,
  wanted: NewPullRequest,
): Promise<PullRequestRef & { url: string }> {
  const mutation = `mutation Open($input: CreatePullRequestInput!) {
    result: createPullRequest(input: $input) { pullRequest { number url } } }`;
  const Opened = z.object({ result: z.object({ pullRequest: z.object({ number: z.number(), url: z.string() }) }) });
  const base = await readRepository(github, wanted.base);
  const head = await readRepository(github, wanted.head);
  const { redact } = github.options;
  const input = {
    repositoryId: base.id,
    baseRefName: wanted.baseBranch ?? base.defaultBranch,
    headRefName: head.id === base.id ? wanted.branch : `${head.owner}:${wanted.branch}`,
    title: publishable(wanted.title, redact, 256).replace(/\s+/g, " "),
    body: publishable(wanted.body, redact),
  };
  return github.untilCertain(async () => {
    const existing = await openFromBranch(github, base, [head], wanted.branch);
    if (existing) return existing;
    const { pullRequest } = (await github.write(mutation, { input }, Opened)).result;
    return { host: base.host, owner: base.owner, name: base.name, ...pullRequest };
  });
}

/** It posts `body` as it is. Sending it twice does no harm. */
export async function setDescription(github: GitHub, id: string, body: string): Promise<void> {
  const mutation = `mutation Describe($id: ID!, $body: String!) {
    updatePullRequest(input: { pullRequestId: $id, body: $body }) { pullRequest { id } } }`;
  await github.untilCertain(() => github.write(mutation, { id, body }, z.unknown()));
}
