import { bodies } from "./fake-github-reviews.mjs";

export const HOST = "github.localhost";
export const COPILOT = "copilot-pull-request-reviewer[bot]";

/** A pull request's state, which tests read and change directly. An author is a login, `name[bot]` or null. */
export class FakePullRequest {
  base = "acme/widgets";
  baseBranch = "main";
  title = "Add a widget";
  body = "Adds a widget.";
  state = "OPEN";
  maintainerCanModify = false;
  /** Logins whose review is requested. */
  reviewers = [];
  reviews = [];
  threads = [];
  comments = [];
  /** `{name, conclusion, startedAt?, workflow?}` for a check run (null while it runs); `{context, state}` for a status. One with a `databaseId` has its log in `github.logs`. */
  checks = [];
  /** While set, it is shown as the head, whatever has been pushed. */
  staleHead = undefined;
  #github;
  #ids = 0;
  #requested;
  #rounds = 0;

  constructor(github, fields) {
    this.#github = github;
    Object.assign(this, { author: github.viewer }, fields);
    this.head ??= this.base;
    this.id = `PR_${this.number}`;
    this.url = `https://${HOST}/${this.base}/pull/${this.number}`;
  }

  /** Runs git in the bare repository that holds the head branch. */
  git(...args) {
    return this.#github.git(this.#github.repository(this.head).path, ...args);
  }

  tip() {
    return this.git("rev-parse", `refs/heads/${this.branch}`);
  }

  /** Someone else's push. */
  push(files, message = "Change by someone else") {
    return this.#github.commit(this.#github.clone(this.head, this.branch), files, { message, push: true });
  }

  /** A submitted review, by default Copilot's and of the head. With no comments and nothing missed, it is clean. */
  addReview({ author = COPILOT, oid = this.tip(), state = "COMMENTED", comments = [], missed, body } = {}) {
    body ??= author === COPILOT ? bodies.current({ open: comments.length, missed }) : "";
    const review = { ...this.#record("PRR", "pullrequestreview-"), author, oid, state, body, threads: [], size: 0 };
    this.reviews.push(review);
    for (const { body: text, path = "src/a.js", line = 1, ...flags } of comments) {
      const { id } = this.#record("PRRT");
      const thread = { id, path, line, isResolved: false, isOutdated: false, comments: [], ...flags };
      this.#addToThread(thread, review, text);
      review.threads.push(thread);
      this.threads.push(thread);
    }
    return review;
  }

  /** Flags: `isOutdated`, `isResolved`, `viewerCanReply`, `viewerCanResolve`, and `hidden` for one that lags. */
  addThread({ author, ...comment }) {
    return this.addReview({ author, comments: [comment] }).threads[0];
  }

  /** As on GitHub, a reply makes a review of its own, or vanishes into its author's draft. */
  reply(thread, author, body) {
    const draft = this.reviews.find((review) => review.state === "PENDING" && review.author === author);
    return this.#addToThread(thread, draft ?? this.addReview({ author, oid: thread.comments[0].review.oid }), body);
  }

  addComment(author, body) {
    this.comments.push({ ...this.#record("IC", "issuecomment-"), author, body });
  }

  startDraft() {
    return this.addReview({ author: this.#github.viewer, state: "PENDING" });
  }

  requestCopilot() {
    if (this.reviewers.includes(COPILOT)) return;
    this.reviewers.push(COPILOT);
    this.#requested = { oid: this.staleHead ?? this.tip(), looksLeft: this.#github.reviewDelay };
  }

  /** Reviews arrive after a number of looks, not of seconds, so that no test has to wait. */
  look() {
    if (!this.#requested || this.#requested.looksLeft-- > 0) return;
    const { oid } = this.#requested;
    const { reviews } = this.#github;
    const script = reviews[Math.min(this.#rounds++, reviews.length - 1)];
    const facts = { oid, round: this.#rounds, pull: this, read: (path) => this.git("show", [oid, path].join(":")) };
    this.addReview({ oid, ...(typeof script === "function" ? script(facts) : script) });
    this.reviewers = this.reviewers.filter((login) => login !== COPILOT);
    this.#requested = undefined;
  }

  #addToThread(thread, review, body) {
    review.size++;
    thread.comments.push({ ...this.#record("PRRC", "discussion_r"), author: review.author, body, review });
    return thread.comments.at(-1);
  }

  #record(prefix, anchor = "") {
    const serial = this.number * 1_000_000 + ++this.#ids;
    return { id: `${prefix}_${serial}`, url: `${this.url}#${anchor}${serial}`, createdAt: new Date().toISOString() };
  }
}
