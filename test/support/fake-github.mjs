import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import which from "which";
import { FakeActions } from "./fake-github-actions.mjs";
import { FakePullRequest, HOST } from "./fake-github-pull.mjs";
import { execute } from "./fake-github-schema.mjs";

export { COPILOT, HOST } from "./fake-github-pull.mjs";
export { bodies } from "./fake-github-reviews.mjs";

const TOKEN = "dummy-github-token";

/** Whether tests that need the real `gh` can run. In CI its absence is a failure. */
export function hasGh(what) {
  if (which.sync("gh", { nothrow: true })) return true;
  if (process.env.CI) throw new Error(`gh is not on PATH, and CI must not skip ${what}.`);
  process.stderr.write(`Skipped, as gh is not on PATH: ${what}.\n`);
  return false;
}

/** Answers for `github.fault()`. */
export const faults = {
  badGateway: { status: 502, body: "<html>Bad gateway</html>" },
  badGatewayAfterWrite: { status: 502, body: "<html>Bad gateway</html>", execute: true },
  droppedAfterWrite: { drop: true, execute: true },
  hang: { hang: true },
  forbidden: { body: { data: null, errors: [{ type: "FORBIDDEN", message: "Resource not accessible" }] } },
  partialData: { execute: true, errors: [{ message: "Something went wrong while executing your query." }] },
  secondaryLimit: (seconds) => ({
    status: 403,
    headers: seconds ? { "retry-after": seconds } : {},
    body: { message: "You have exceeded a secondary rate limit." },
  }),
  primaryLimit: (resetAtMs) => ({
    headers: { "x-ratelimit-remaining": 0, "x-ratelimit-reset": Math.ceil(resetAtMs / 1000) },
    body: { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded." }] },
  }),
};

/** A GitHub on loopback, for the real `gh` and `git`. It starts with the repository acme/widgets. */
export async function startFakeGitHub(settings = {}) {
  const github = new FakeGitHub(settings);
  await github.listen();
  github.createRepository("acme/widgets", { files: settings.files });
  return github;
}

class FakeGitHub {
  viewer = "author";
  /** Copilot's reviews, one a request, the last repeating: `{body?, comments?, missed?}` or a function giving one. */
  reviews = [{}];
  /** How many looks at the pull request show a requested review as pending. */
  reviewDelay = 1;
  /** A `failureReason` for every review request, or "IGNORED" to accept it and do nothing. */
  refusal = undefined;
  /** Without `requestCopilotCodeReview`. */
  olderServer = false;
  /** Such a token may not read check runs. */
  fineGrainedToken = false;
  /** CI, as `{name: command}`, and for how many looks a new head shows no job, and then running ones. */
  jobs = {};
  ciDelay = { unlisted: 0, running: 0 };
  actions = new FakeActions(this);
  /** Further checks of every base commit, in the form of `pull.checks`. */
  baseChecks = [];
  /** By the job's id. A number in place of a log is the HTTP status to answer with. */
  logs = new Map();
  /** By login. Anyone else may only read. */
  permissions = { maintainer: "write", author: "admin" };
  issues = [];
  /** `{operation, variables, query, isWrite}` for each request, oldest first. */
  requests = [];
  repositories = [];
  pulls = [];
  dir = realpathSync(mkdtempSync(join(tmpdir(), "longrun-github-")));
  #hooks = [];
  #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => response.writeHead(500).end(String(error.stack)));
  });

  constructor(settings) {
    Object.assign(this, settings);
  }

  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    const proxy = `http://127.0.0.1:${this.#server.address().port}`;
    const prefixes = [`http://${HOST}/`, `https://${HOST}/`, `git@${HOST}:`].map((url) => `\tinsteadOf = ${url}\n`);
    const identity = "[user]\n\tname = Test\n\temail = test@example.invalid\n[init]\n\tdefaultBranch = main\n";
    mkdirSync(join(this.dir, "home"));
    writeFileSync(join(this.dir, "home/.gitconfig"), `${identity}[url "${this.dir}/remotes/"]\n${prefixes.join("")}`);
    /** A whole environment. Both proxies lead here, so no request can leave the machine. */
    this.env = {
      PATH: process.env.PATH,
      HOME: join(this.dir, "home"),
      GIT_CONFIG_NOSYSTEM: "1",
      GH_HOST: HOST,
      GH_TOKEN: TOKEN,
      HTTP_PROXY: proxy,
      HTTPS_PROXY: proxy,
      GH_NO_UPDATE_NOTIFIER: "1",
      GH_TELEMETRY: "false",
      DO_NOT_TRACK: "1",
    };
  }

  async close() {
    this.#server.closeAllConnections();
    await once(this.#server.close(), "close");
    rmSync(this.dir, { recursive: true, force: true });
  }

  git(cwd, ...args) {
    return execFileSync("git", args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** A bare repository with one commit on main or, given `parent`, a fork. */
  createRepository(fullName, { files = { "README.md": "# Widgets\n" }, parent, permission = "WRITE" } = {}) {
    const [owner, name] = fullName.split("/");
    const path = join(this.dir, "remotes", `${fullName}.git`);
    const repository = { id: `R_${this.repositories.length}`, fullName, owner, name, path, parent, permission };
    this.repositories.push(repository);
    if (parent) this.git(this.dir, "clone", "--bare", this.repository(parent).path, path);
    else {
      this.git(this.dir, "init", "--bare", path);
      this.commit(this.clone(fullName), files, { message: "Start", push: true });
    }
    return repository;
  }

  repository(fullName) {
    return this.repositories.find((one) => one.fullName.toLowerCase() === fullName.toLowerCase());
  }

  /** A new checkout, whose origin looks like a GitHub URL and leads to the bare repository. */
  clone(fullName = "acme/widgets", branch) {
    const path = mkdtempSync(join(this.dir, "clone-"));
    this.git(path, "clone", ...(branch ? ["--branch", branch] : []), `https://${HOST}/${fullName}.git`, ".");
    return path;
  }

  commit(checkout, files, { message = "Change", push = false } = {}) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(checkout, name)), { recursive: true });
      writeFileSync(join(checkout, name), text);
    }
    this.git(checkout, "add", "--all");
    this.git(checkout, "commit", "--message", message);
    if (push) this.git(checkout, "push", "--set-upstream", "origin", "HEAD");
    return this.git(checkout, "rev-parse", "HEAD");
  }

  /** Pushes a branch and opens its pull request. `pull.checkout` is a clone at its head. */
  openPullRequest({ files = { "src/a.js": "export const a = 1;\n" }, branch = "feature", ...fields } = {}) {
    const checkout = this.clone(fields.head ?? fields.base);
    this.git(checkout, "switch", "--create", branch);
    this.commit(checkout, files, { push: true });
    return this.addPullRequest({ branch, checkout, ...fields });
  }

  addPullRequest(fields) {
    this.pulls.push(new FakePullRequest(this, { number: this.pulls.length + this.issues.length + 1, ...fields }));
    return this.pulls.at(-1);
  }

  /** Its labels were put on on 2 January 2026. `comments` are `{author, body}`. */
  addIssue({ repository = "acme/widgets", ...fields }) {
    const number = this.pulls.length + this.issues.length + 1;
    const place = { repository, number, url: `https://${HOST}/${repository}/issues/${number}` };
    const people = { author: "reporter", labelledBy: "maintainer", createdAt: "2026-01-01T00:00:00Z" };
    this.issues.push({ ...place, ...people, state: "OPEN", body: "", labels: [], comments: [], ...fields });
    return this.issues.at(-1);
  }

  /** Awaits `act(request)` before an operation runs. `skip` lets that many pass first; `times` may be Infinity. */
  before(operation, act, when) {
    this.#hooks.push({ operation, before: act, skip: 0, times: 1, ...when });
  }

  /** The same once it has run, but before the answer is sent: the place to kill the caller. */
  after(operation, act, when) {
    this.#hooks.push({ operation, after: act, skip: 0, times: 1, ...when });
  }

  fault(operation, fault, when) {
    this.#hooks.push({ operation, fault, skip: 0, times: 1, ...when });
  }

  count(operation) {
    return this.requests.filter((request) => request.operation === operation).length;
  }

  async #serve(incoming, response) {
    const send = ({ status = 200, headers, body }) => {
      const isText = typeof body === "string";
      response.writeHead(status, { "content-type": isText ? "text/html" : "application/json", ...headers });
      response.end(isText ? body : JSON.stringify(body));
    };
    const [, stored] = new RegExp(`^http://logs.${HOST}/(\\d+)$`).exec(incoming.url) ?? [];
    if (stored) return send({ body: this.logs.get(Number(stored)), headers: { "content-type": "text/plain" } });
    if (incoming.headers.authorization !== `token ${TOKEN}`)
      return send({ status: 401, body: { message: "Bad credentials" } });
    const rest = incoming.url === `http://api.${HOST}/graphql` ? undefined : this.#rest(incoming.url);
    const { query, variables } = rest ? {} : await json(incoming);
    const [, kind, operation = rest?.operation] = /^\s*(query|mutation) (\w+)/.exec(query) ?? [];
    const request = { operation, variables, query, isWrite: kind === "mutation" };
    this.requests.push(request);
    const hooks = this.#hooks.filter((hook) => hook.operation === operation && hook.skip-- <= 0 && hook.times-- > 0);
    const fault = hooks.find((hook) => hook.fault)?.fault;
    for (const hook of hooks) await hook.before?.(request);
    const result = !rest && (!fault || fault.execute) ? await execute(this, query, variables) : undefined;
    for (const hook of hooks) await hook.after?.(request, result);
    if (fault?.drop) response.destroy();
    else if (!fault?.hang)
      send({ body: fault?.errors ? { ...result, errors: fault.errors } : result, ...rest, ...fault });
  }

  #rest(url) {
    const [, repository, path] = new RegExp(`^http://api.${HOST}/repos/([^/]+/[^/]+)/(.*)`).exec(url) ?? [];
    const [, job] = /^actions\/jobs\/(\d+)\/logs$/.exec(path) ?? [];
    const [, login] = /^collaborators\/([^/]+)\/permission$/.exec(path) ?? [];
    const refusal = (operation, status, message) => ({ operation, status, body: { message } });
    if (job) {
      const log = this.logs.get(Number(job)) ?? 404;
      if (typeof log === "number") return refusal("Log", log, "No log");
      return { operation: "Log", status: 302, headers: { location: `http://logs.${HOST}/${job}` }, body: "" };
    }
    if (!login) return refusal(undefined, 404, "Not Found");
    if (this.repository(repository).permission === "READ")
      return refusal("Permission", 403, "Must have push access to view collaborator permission.");
    return { operation: "Permission", body: { permission: this.permissions[login] ?? "read" } };
  }
}
