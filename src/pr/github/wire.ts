import * as z from "zod";

/** What GitHub is asked for, each selection beside the shape that its answer must have. */

export const PAGE = "pageInfo { hasNextPage endCursor }";
export function pageOf<T>(node: z.ZodType<T>): z.ZodType<Page<T>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
  return z.object({ pageInfo, nodes: z.array(node) });
}
export interface Page<T> {
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
  nodes: T[];
}

export const RepositoryName = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }).transform(({ login }) => login),
});

/** Null for a deleted account. */
export const Author = z.object({ __typename: z.string(), login: z.string().optional() }).nullable();
export type Author = z.infer<typeof Author>;
const Oid = z.object({ oid: z.string() }).transform(({ oid }) => oid);

const COMMENT = "id body url createdAt viewerDidAuthor author { __typename login }";
const Comment = z.object({
  id: z.string(),
  body: z.string(),
  url: z.string(),
  createdAt: z.string(),
  viewerDidAuthor: z.boolean(),
  author: Author,
});
export type Comment = z.infer<typeof Comment>;

const threadFields = (after: string) => `id isResolved isOutdated path line originalLine viewerCanReply viewerCanResolve
  comments(first: 100, after: ${after}) { ${PAGE} nodes { ${COMMENT} state pullRequestReview { id } } }`;
export const ThreadNode = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  isOutdated: z.boolean(),
  path: z.string(),
  line: z.number().nullable(),
  originalLine: z.number().nullable(),
  viewerCanReply: z.boolean(),
  viewerCanResolve: z.boolean(),
  comments: pageOf(Comment.extend({ state: z.string(), pullRequestReview: z.object({ id: z.string() }).nullable() })),
});

const DRAFTS = "drafts: reviews(first: 5, states: [PENDING]) { nodes { viewerDidAuthor } }";
const HasDraft = z
  .object({ nodes: z.array(z.object({ viewerDidAuthor: z.boolean() })) })
  .transform(({ nodes }) => nodes.some((draft) => draft.viewerDidAuthor));

export const THREAD_QUERY = `query Thread($id: ID!, $after: String) { node(id: $id) {
  ... on PullRequestReviewThread { ${threadFields("$after")} pullRequest { url ${DRAFTS} } } } }`;
export const ThreadReply = z.object({
  node: ThreadNode.extend({ pullRequest: z.object({ url: z.string(), drafts: HasDraft }) }),
});

/** The lists are paged side by side, so a snapshot costs as many requests as its longest list has pages. */
export const LISTS = ["reviews", "reviewThreads", "comments", "reviewRequests", "contexts"] as const;
const paged = (list: (typeof LISTS)[number], size: string, fields: string) =>
  `${list}(first: ${size}, after: $${list}After) @include(if: $${list}) { ${PAGE} nodes { ${fields} } }`;

export const CHECK = `... on StatusContext { name: context state }
  ... on CheckRun { databaseId name conclusion startedAt completedAt
    checkSuite { app { id } workflowRun { event workflow { name } } } }`;
export const Check = z.object({
  name: z.string(),
  state: z.string().optional(),
  conclusion: z.string().nullish(),
  startedAt: z.string().nullish(),
  completedAt: z.string().nullish(),
  databaseId: z.number().nullish(),
  checkSuite: z
    .looseObject({ workflowRun: z.looseObject({ workflow: z.object({ name: z.string() }) }).nullish() })
    .optional(),
});
export type Check = z.infer<typeof Check>;

export const SNAPSHOT_QUERY = `query Snapshot($owner: String!, $name: String!, $number: Int!, $size: Int!, $threads: Int!,
  ${LISTS.map((list) => `$${list}: Boolean = false, $${list}After: String`).join(", ")}) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    id url title body state headRefOid headRefName baseRefOid maintainerCanModify
    headRef { target { oid } } headRepository { name owner { login } url sshUrl viewerPermission }
    ${DRAFTS}
    ${paged("reviews", "$size", "id url state body submittedAt viewerDidAuthor commit { oid } author { __typename login } comments(first: 1) { totalCount }")}
    ${paged("reviewThreads", "$threads", threadFields("null"))}
    ${paged("comments", "$size", COMMENT)}
    ${paged("reviewRequests", "$size", "requestedReviewer { __typename ... on Bot { login } }")}
    statusCheckRollup { state ${paged("contexts", "$size", CHECK)} }
  } } }`;

const Review = z.object({
  id: z.string(),
  url: z.string(),
  state: z.string(),
  body: z.string(),
  submittedAt: z.string().nullable(),
  viewerDidAuthor: z.boolean(),
  commit: Oid.nullable(),
  author: Author,
  comments: z.object({ totalCount: z.number() }),
});
export type Review = z.infer<typeof Review>;

export const About = z.object({
  id: z.string(),
  url: z.string(),
  title: z.string(),
  body: z.string(),
  state: z.enum(["OPEN", "CLOSED", "MERGED"]),
  headRefName: z.string(),
  baseRefOid: z.string(),
});

const SnapshotPage = About.extend({
  headRefOid: z.string(),
  maintainerCanModify: z.boolean(),
  headRef: z.object({ target: Oid.nullable() }).nullable(),
  headRepository: RepositoryName.extend({
    url: z.string(),
    sshUrl: z.string(),
    viewerPermission: z.string().nullable(),
  }).nullable(),
  drafts: HasDraft,
  reviews: pageOf(Review).optional(),
  reviewThreads: pageOf(ThreadNode).optional(),
  comments: pageOf(Comment).optional(),
  reviewRequests: pageOf(z.object({ requestedReviewer: Author })).optional(),
  statusCheckRollup: z.object({ state: z.string(), contexts: pageOf(Check).optional() }).nullable(),
});
export type SnapshotPage = z.infer<typeof SnapshotPage>;
export const SnapshotReply = z.object({ repository: z.object({ pullRequest: SnapshotPage }) });
