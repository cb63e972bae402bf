import * as z from "zod";
import type { GitHub } from "./client.js";
import { isGitHubError } from "./errors.js";
import { isTrusted } from "./findings.js";
import { allNodes } from "./pages.js";
import type { Repository } from "./remotes.js";
import { Author, PAGE, pageOf } from "./wire.js";

const LOGIN = "{ __typename login }";
const commentsAfter = (cursor: string): string =>
  `comments(first: 100, after: ${cursor}) { ${PAGE} nodes { body author ${LOGIN} } }`;
const ISSUE = `number url state title body createdAt lastEditedAt viewerDidAuthor author ${LOGIN} editor ${LOGIN}
  ${commentsAfter("$comments")}
  timelineItems(last: 100, itemTypes: [LABELED_EVENT, RENAMED_TITLE_EVENT]) { nodes {
    ... on LabeledEvent { createdAt actor ${LOGIN} label { name } }
    ... on RenamedTitleEvent { createdAt actor ${LOGIN} } } }`;

const Comment = z.object({ body: z.string(), author: Author });
/** A label that was put on or, with no label, a new title. */
const Change = z.object({ createdAt: z.string(), actor: Author, label: z.object({ name: z.string() }).optional() });
const IssueNode = z.object({
  number: z.number(),
  url: z.string(),
  state: z.string(),
  title: z.string(),
  body: z.string(),
  createdAt: z.string(),
  lastEditedAt: z.string().nullable(),
  viewerDidAuthor: z.boolean(),
  author: Author,
  editor: Author,
  comments: pageOf(Comment),
  timelineItems: z.object({ nodes: z.array(Change) }),
});
type IssueNode = z.infer<typeof IssueNode>;

export type Issue = Omit<IssueNode, "comments"> & { comments: z.infer<typeof Comment>[] };
export type Trusts = (author: Author) => Promise<boolean>;

export async function readIssue(github: GitHub, repository: Repository, number: number): Promise<Issue> {
  return withAllComments(github, repository, await readNode(github, repository, number));
}

/** The open issues that have this label, oldest first. */
export async function readLabelled(github: GitHub, repository: Repository, label: string): Promise<Issue[]> {
  const query = `query Issues($owner: String!, $name: String!, $label: String!, $size: Int!, $after: String,
    $comments: String) { repository(owner: $owner, name: $name) {
      issues(labels: [$label], states: [OPEN], orderBy: { field: CREATED_AT, direction: ASC }, first: $size,
        after: $after) { ${PAGE} nodes { ${ISSUE} } } } }`;
  const Reply = z.object({ repository: z.object({ issues: pageOf(IssueNode) }) });
  const { owner, name } = repository;
  const read = async (after?: string) =>
    (await github.read(query, (attempt) => ({ owner, name, label, after, size: 100 >> attempt }), Reply)).repository
      .issues;
  const nodes = await allNodes(github, "issues", await read(), read);
  return Promise.all(nodes.map((node) => withAllComments(github, repository, node)));
}

/**
 * Whether someone has write access, or is named in `trust`. A comment's own `authorAssociation` cannot tell: a member
 * or a collaborator may have read access only. GitHub answers only those who can push; others know just the owner.
 */
export function trustIn(github: GitHub, { owner, name }: Repository, trust: readonly string[]): Trusts {
  const known = new Map<string, boolean>();
  let mayAsk = true;
  const ask = async (login: string): Promise<boolean> => {
    try {
      const { permission } = JSON.parse(await github.get(`repos/${owner}/${name}/collaborators/${login}/permission`));
      return permission === "admin" || permission === "write";
    } catch (error) {
      if (!isGitHubError(error, "forbidden", "not-found")) throw error;
      mayAsk = error.kind !== "forbidden";
      return false;
    }
  };
  return async (author) => {
    if (isTrusted(author, trust)) return true;
    if (author?.__typename !== "User" || !author.login) return false;
    const login = author.login.toLowerCase();
    if (!known.has(login)) known.set(login, login === owner.toLowerCase() || (mayAsk && (await ask(login))));
    return known.get(login)!;
  };
}

async function readNode(github: GitHub, where: Repository, number: number, comments?: string): Promise<IssueNode> {
  const query = `query Issue($owner: String!, $name: String!, $number: Int!, $comments: String) {
    repository(owner: $owner, name: $name) { issue(number: $number) { ${ISSUE} } } }`;
  const Reply = z.object({ repository: z.object({ issue: IssueNode }) });
  return (await github.read(query, { owner: where.owner, name: where.name, number, comments }, Reply)).repository.issue;
}

async function withAllComments(github: GitHub, repository: Repository, node: IssueNode): Promise<Issue> {
  const read = async (after: string) => (await readNode(github, repository, node.number, after)).comments;
  return { ...node, comments: await allNodes(github, "comments", node.comments, read) };
}
