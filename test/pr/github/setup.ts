import { onTestFinished } from "vitest";
import { GitHub } from "../../../src/pr/github/client.js";
import { readPullRequest } from "../../../src/pr/github/snapshot.js";
import { HOST, startFakeGitHub } from "../../support/fake-github.mjs";

export const SECRET = "s3cr3t-value";

/** The loopback GitHub with one open pull request, and a client whose clock only moves when it sleeps. */
export async function setUp(settings = {}) {
  const fake = await startFakeGitHub(settings);
  onTestFinished(() => fake.close());
  const pull = fake.openPullRequest();
  const sleeps: number[] = [];
  const clock = {
    now: () => sleeps.reduce((sum, ms) => sum + ms, 1_800_000_000_000),
    async sleep(ms, signal) {
      if (!signal?.aborted) sleeps.push(ms);
    },
  };
  const options = { clock, env: fake.env, redact: (text) => text.replaceAll(SECRET, "[redacted]") };
  const connect = (changes = {}) => new GitHub(HOST, { ...options, ...changes });
  const github = connect();
  const ref = { host: HOST, owner: "acme", name: "widgets", number: pull.number };
  return { fake, pull, github, connect, options, ref, clock, sleeps, read: () => readPullRequest(github, ref) };
}
