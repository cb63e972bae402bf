import { createRequire } from "node:module";
import { COPILOT, HOST } from "./fake-github-pull.mjs";

// Required, so that every test runner loads one and the same build of graphql.
const require = createRequire(import.meta.url);
const { buildClientSchema, graphql } = require("graphql");
let schema;

/** Runs a query against GitHub's published schema. */
export async function execute(github, source, variableValues) {
  schema ??= buildClientSchema((await import("@octokit/graphql-schema")).schema.json);
  if (github.olderServer && source.includes("requestCopilotCodeReview"))
    return { errors: [{ message: "Field 'requestCopilotCodeReview' doesn't exist on type 'Mutation'" }] };
  const rootValue = { ...queries(github), ...mutations(github) };
  const { data, errors } = await graphql({ schema, source, variableValues, rootValue });
  return {
    data,
    errors: errors?.map(({ message, path, originalError }) => ({ type: originalError?.type, message, path })),
  };
}

function queries(github) {
  return {
    viewer: { login: github.viewer },
    repository: ({ owner, name }) =>
      repositoryView(
        github,
        github.repository(`${owner}/${name}`) ?? notFound(`a Repository named '${owner}/${name}'`),
      ),
    node: ({ id }) => threadView(github, ...findThread(github, id)),
  };
}

function mutations(github) {
  const pullWithId = (id) => github.pulls.find((pull) => pull.id === id) ?? notFound(`a node with the id '${id}'`);
  const toReview = (id) => {
    const pull = pullWithId(id);
    if (github.repository(pull.base).permission !== "READ") return pull;
    return fail("FORBIDDEN", `${github.viewer} does not have the correct permissions to request a review`);
  };
  return {
    requestCopilotCodeReview({ input }) {
      const pull = toReview(input.pullRequestId);
      if (github.refusal === "IGNORED") return {};
      const failureReason = github.refusal ?? (pull.reviewers.includes(COPILOT) ? "REQUEST_CONFLICT" : null);
      if (!failureReason) pull.requestCopilot();
      return { success: !failureReason, failureReason };
    },
    requestReviewsByLogin({ input }) {
      const pull = toReview(input.pullRequestId);
      if (!input.union) pull.reviewers = [];
      if (input.botLogins?.includes(COPILOT) && !github.refusal) pull.requestCopilot();
      return { pullRequest: pullView(github, pull) };
    },
    addPullRequestReviewThreadReply({ input }) {
      const [pull, thread] = findThread(github, input.pullRequestReviewThreadId);
      if (thread.viewerCanReply === false) fail("FORBIDDEN", "The conversation is locked");
      return { comment: commentView(github, pull.reply(thread, github.viewer, bounded(input.body))) };
    },
    resolveReviewThread({ input }) {
      const [pull, thread] = findThread(github, input.threadId);
      if (thread.viewerCanResolve === false) fail("FORBIDDEN", "Resource not accessible");
      thread.isResolved = true;
      return { thread: threadView(github, pull, thread) };
    },
    unresolveReviewThread({ input }) {
      const [pull, thread] = findThread(github, input.threadId);
      thread.isResolved = false;
      return { thread: threadView(github, pull, thread) };
    },
    addComment({ input }) {
      pullWithId(input.subjectId).addComment(github.viewer, bounded(input.body));
      return { subject: { __typename: "PullRequest", id: input.subjectId } };
    },
    updatePullRequest({ input }) {
      const pull = Object.assign(pullWithId(input.pullRequestId), { body: bounded(input.body) });
      return { pullRequest: pullView(github, pull) };
    },
    createPullRequest({ input }) {
      const base = github.repositories.find(({ id }) => id === input.repositoryId) ?? notFound("a Repository");
      const [branch, owner = base.owner] = input.headRefName.split(":").reverse();
      const head = github.repositories.find(
        (one) => one.owner === owner && (one === base || one.parent === base.fullName),
      );
      if (!head || !github.git(head.path, "branch", "--list", branch))
        fail("UNPROCESSABLE", "Head ref must be a branch");
      if (github.pulls.some((pull) => pull.state === "OPEN" && pull.head === head.fullName && pull.branch === branch))
        fail("UNPROCESSABLE", `A pull request already exists for ${owner}:${branch}.`);
      const text = { title: bounded(input.title, 256), body: bounded(input.body ?? "") };
      const place = { base: base.fullName, baseBranch: input.baseRefName, head: head.fullName, branch };
      return { pullRequest: pullView(github, github.addPullRequest({ ...text, ...place })) };
    },
  };
}

function repositoryView(github, { id, fullName, owner, name, parent, permission }) {
  const pulls = github.pulls.filter((pull) => pull.base === fullName);
  const issues = github.issues.filter((issue) => issue.repository === fullName);
  return {
    id,
    name,
    owner: { __typename: "User", login: owner },
    url: `https://${HOST}/${fullName}`,
    sshUrl: `git@${HOST}:${fullName}.git`,
    viewerPermission: permission,
    defaultBranchRef: { name: "main" },
    parent: () => parent && repositoryView(github, github.repository(parent)),
    pullRequest({ number }) {
      const pull = pulls.find((one) => one.number === number) ?? notFound(`a PullRequest with the number of ${number}`);
      pull.look();
      return pullView(github, pull);
    },
    object: ({ oid }) => ({
      __typename: "Commit",
      statusCheckRollup: rollupView(github, [...github.baseChecks, ...github.actions.checksOf(fullName, oid)]),
    }),
    issue: ({ number }) =>
      issueView(
        github,
        issues.find((one) => one.number === number) ?? notFound(`an Issue with the number of ${number}`),
      ),
    issues({ labels, states, orderBy, ...args }) {
      const hasLabel = (issue) =>
        issue.labels.some((label) => labels.some((one) => one.toLowerCase() === label.toLowerCase()));
      const found = issues.filter((issue) => hasLabel(issue) && states.includes(issue.state));
      return page(orderBy?.direction === "ASC" ? found : found.toReversed(), args, (issue) => issueView(github, issue));
    },
    pullRequests(args) {
      const matches = (pull) => pull.branch === args.headRefName && args.states.includes(pull.state);
      return page(pulls.filter(matches), args, (pull) => pullView(github, pull));
    },
  };
}

function issueView(github, { labels, labelledBy, renamedBy, ...issue }) {
  const event = (__typename, by, createdAt, more) => ({ __typename, actor: actor(by), createdAt, ...more });
  const events = [
    ...labels.map((name) => event("LabeledEvent", labelledBy, "2026-01-02T00:00:00Z", { label: { name } })),
    ...(renamedBy ? [event("RenamedTitleEvent", renamedBy, "2026-01-03T00:00:00Z")] : []),
  ];
  return {
    ...commentView(github, issue),
    state: issue.state,
    editor: actor(issue.editor),
    comments: (args) => page(issue.comments, args, (comment) => commentView(github, comment)),
    timelineItems: ({ last }) => page(events.slice(-last), { first: last }, (one) => one),
  };
}

function pullView(github, pull) {
  let knownTip;
  const tip = () => (knownTip ??= pull.tip());
  const isVisible = (review) => review.state !== "PENDING" || review.author === github.viewer;
  return {
    ...Object.fromEntries(Object.entries(pull)),
    headRefName: pull.branch,
    headRefOid: () => pull.staleHead ?? tip(),
    headRef: () => ({ target: { __typename: "Commit", oid: tip() } }),
    headRepository: () => repositoryView(github, github.repository(pull.head)),
    baseRefOid: () => github.git(github.repository(pull.base).path, "rev-parse", `refs/heads/${pull.baseBranch}`),
    reviews(args) {
      const matches = (review) => isVisible(review) && (args.states?.includes(review.state) ?? true);
      return page(pull.reviews.filter(matches), args, (review) => reviewView(github, review));
    },
    reviewThreads(args) {
      const shown = pull.threads.filter((thread) => !thread.hidden);
      return page(shown, args, (thread) => threadView(github, pull, thread));
    },
    comments: (args) => page(pull.comments, args, (comment) => commentView(github, comment)),
    reviewRequests: (args) => page(pull.reviewers, args, (login) => ({ requestedReviewer: actor(login) })),
    statusCheckRollup: () =>
      rollupView(github, [...pull.checks, ...github.actions.look(pull.head, pull.staleHead ?? tip())]),
  };
}

function rollupView(github, checks) {
  if (checks.length === 0) return null;
  const checkView = ({ workflow = "CI", ...check }) => {
    if (check.context) return { __typename: "StatusContext", ...check };
    if (github.fineGrainedToken) return failure("FORBIDDEN", "Resource not accessible by personal access token");
    const checkSuite = { workflowRun: workflow && { event: "pull_request", workflow: { name: workflow } } };
    return { __typename: "CheckRun", checkSuite, ...check };
  };
  return {
    state: checks.every(({ conclusion, state }) => (conclusion ?? state) === "SUCCESS") ? "SUCCESS" : "FAILURE",
    contexts: (args) => page(checks, args, checkView),
  };
}

function reviewView(github, review) {
  return {
    ...commentView(github, review),
    state: review.state,
    submittedAt: review.state === "PENDING" ? null : review.createdAt,
    commit: review.oid && { oid: review.oid },
    comments: (args) => page(Array.from({ length: review.size }), args, () => ({})),
  };
}

function threadView(github, pull, thread) {
  return {
    __typename: "PullRequestReviewThread",
    viewerCanReply: true,
    viewerCanResolve: !thread.isResolved,
    ...thread,
    line: thread.isOutdated ? null : thread.line,
    originalLine: thread.line,
    pullRequest: () => pullView(github, pull),
    comments: (args) => page(thread.comments, args, (comment) => commentView(github, comment)),
  };
}

function commentView(github, comment) {
  return {
    ...comment,
    author: actor(comment.author),
    viewerDidAuthor: comment.author === github.viewer,
    state: comment.review?.state === "PENDING" ? "PENDING" : "SUBMITTED",
    pullRequestReview: comment.review,
  };
}

function actor(login) {
  return login && { __typename: login.endsWith("[bot]") ? "Bot" : "User", login: login.replace("[bot]", "") };
}

/** The schema does not state the page limits, so they are enforced here. */
function page(items, { first, after }, view) {
  if (first === undefined) fail("MISSING_PAGINATION_BOUNDARIES", "You must provide a `first` value.");
  if (first < 1 || first > 100) fail("EXCESSIVE_PAGINATION", `Requesting ${first} records exceeds the limit of 100.`);
  const start = after ? Number(atob(after)) : 0;
  const end = Math.min(start + first, items.length);
  const pageInfo = { hasNextPage: end < items.length, endCursor: end > start ? btoa(end) : null };
  return { totalCount: items.length, pageInfo, nodes: items.slice(start, end).map(view) };
}

function findThread(github, id) {
  for (const pull of github.pulls) {
    const thread = pull.threads.find((one) => one.id === id);
    if (thread) return [pull, thread];
  }
  return notFound(`a node with the global id of '${id}'`);
}

function bounded(text, limit = 65_536) {
  return text.length <= limit ? text : fail("UNPROCESSABLE", `Body is too long (maximum is ${limit} characters)`);
}

function notFound(what) {
  return fail("NOT_FOUND", `Could not resolve to ${what}.`);
}

function fail(type, message) {
  throw failure(type, message);
}

function failure(type, message) {
  return Object.assign(new Error(message), { type });
}
