import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findPullRequest, preflight } from "../../../src/pr/github/find.js";
import { openPullRequest } from "../../../src/pr/github/open.js";
import { readCheckout, remoteFor } from "../../../src/pr/github/remotes.js";
import { readPullRequest } from "../../../src/pr/github/snapshot.js";
import { faults, HOST, hasGh } from "../../support/fake-github.mjs";
import { SECRET, setUp } from "./setup.js";

const urlOf = (repository) => `https://${HOST}/${repository}.git`;

test("reads remotes in every form that git takes", async () => {
  const { fake, pull } = await setUp();
  fake.git(pull.checkout, "config", "url.https://github.com/.insteadOf", "gh:");
  mkdirSync(join(fake.dir, "bin"));
  const ssh = '#!/bin/sh\n[ "$3" = work ] && echo "hostname github.com" || echo "hostname $3"\n';
  writeFileSync(join(fake.dir, "bin/ssh"), ssh, { mode: 0o755 });
  const env = { ...fake.env, PATH: `${fake.dir}/bin:${fake.env.PATH}` };
  for (const [url, host] of [
    ["https://github.com/acme/my.app", "github.com"],
    ["https://me:token@www.GitHub.com/acme/my.app.git/", "github.com"],
    ["git@github.com:acme/my.app.git", "github.com"],
    ["ssh://git@ssh.github.com:443/acme/my.app.git", "github.com"],
    ["gh:acme/my.app", "github.com"],
    ["git@work:acme/my.app.git", "github.com"],
    ["https://git.example.invalid:8443/acme/my.app.git", "git.example.invalid:8443"],
    [`git@${HOST}:acme/my.app.git`, HOST],
  ]) {
    fake.git(pull.checkout, "remote", "set-url", "origin", url);
    expect((await readCheckout(pull.checkout, env)).base, url).toEqual({ host, owner: "acme", name: "my.app" });
  }
  fake.git(pull.checkout, "remote", "set-url", "origin", "/srv/app.git");
  await expect(readCheckout(pull.checkout, env)).rejects.toThrow("no git remote on GitHub");
});

test("reads remotes with no git that lies in the checkout", async () => {
  const { fake, pull } = await setUp();
  const bin = join(pull.checkout, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "git"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const { base } = await readCheckout(pull.checkout, { ...fake.env, PATH: `${bin}:${fake.env.PATH}` });
  expect(base).toMatchObject({ owner: "acme", name: "widgets" });
});

describe.skipIf(!hasGh("the tests of finding and opening a pull request"))("a pull request", () => {
  test("is found by number, URL and branch, from any subfolder", async () => {
    const { fake, pull, options, ref } = await setUp();
    for (const target of ["1", " #1", pull.url, `${pull.url}/files?w=1#diff`, `${HOST}/acme/widgets/pull/1`, undefined])
      expect((await findPullRequest(join(pull.checkout, "src"), target, options)).ref).toEqual(ref);
    expect((await findPullRequest(fake.dir, pull.url, options)).ref).toEqual(ref);
    fake.git(pull.checkout, "branch", "--move", "my-name-for-it");
    expect((await findPullRequest(pull.checkout, undefined, options)).ref).toEqual(ref);
    fake.git(pull.checkout, "config", "branch.my-name-for-it.merge", "refs/pull/1/head");
    expect((await findPullRequest(pull.checkout, undefined, options)).ref).toEqual(ref);
  });

  test("that cannot be found is explained", async () => {
    const { fake, pull, options } = await setUp();
    const find = (target) => findPullRequest(pull.checkout, target, options);
    for (const target of ["", "0", "1e3", "99999999999", `https://${HOST}/acme/widgets/issues/1`])
      await expect(find(target)).rejects.toThrow("is not a pull request");
    await expect(find("9")).rejects.toMatchObject({ kind: "not-found" });
    fake.git(pull.checkout, "switch", "--create", "other", "origin/main");
    await expect(find(undefined)).rejects.toThrow("The branch other has no open pull request");
    fake.git(pull.checkout, "switch", "--detach");
    await expect(find(undefined)).rejects.toThrow("No branch is checked out");
  });

  test("from a fork is told from others with its branch name, and is pushed to the fork", async () => {
    const { fake, pull: other, options } = await setUp();
    fake.createRepository("author/widgets", { parent: "acme/widgets" });
    const pull = fake.openPullRequest({ head: "author/widgets", branch: "topic" });
    fake.createRepository("stranger/widgets", { parent: "acme/widgets" });
    fake.pulls.unshift(
      fake.pulls.splice(fake.openPullRequest({ head: "stranger/widgets", branch: "topic" }).number - 1)[0],
    );
    const find = (target) => findPullRequest(pull.checkout, target, options);
    for (const target of [undefined, "2"]) expect((await find(target)).ref).toMatchObject({ owner: "acme", number: 2 });
    fake.git(pull.checkout, "remote", "add", "upstream", urlOf("acme/widgets"));
    const { github, ref } = await find(undefined);
    const { headRepository } = await readPullRequest(github, ref);
    expect(headRepository).toMatchObject({ owner: "author" });
    expect(remoteFor(await readCheckout(pull.checkout, fake.env), headRepository)).toBe("origin");
    // A maintainer's clone has no remote for the fork.
    const remote = remoteFor(await readCheckout(other.checkout, fake.env), headRepository);
    expect(remote).toBe(urlOf("author/widgets"));
    expect(fake.git(other.checkout, "ls-remote", remote, "topic")).toContain(pull.tip());
  });

  test("must be open, checked out and free of our draft review", async () => {
    const { pull, read } = await setUp();
    pull.addReview({ author: "reviewer", state: "PENDING" });
    const pr = await read();
    preflight(pr, pull.tip());
    expect(() => preflight(pr, "0".repeat(40))).toThrow("gh pr checkout 1");
    expect(() => preflight({ ...pr, state: "MERGED" })).toThrow("is merged");
    pull.startDraft();
    await expect(read().then(preflight)).rejects.toThrow("Submit or discard it");
  });

  test.each(["acme/widgets", "author/widgets"])("is opened once from %s, despite a lost answer", async (head) => {
    const { fake, github } = await setUp();
    fake.createRepository("author/widgets", { parent: "acme/widgets" });
    const cwd = fake.clone(head);
    fake.git(cwd, "remote", "add", "upstream", urlOf("acme/widgets"));
    fake.git(cwd, "switch", "--create", "mission");
    fake.commit(cwd, { "b.js": "b" }, { push: true });
    const { base, pushRemote } = await readCheckout(cwd, fake.env);
    const text = { title: `Two\nlines ${"x".repeat(300)}`, body: `@copilot ${SECRET}` };
    const wanted = { base, head: pushRemote.repository, branch: "mission", ...text };
    fake.fault("Open", faults.badGatewayAfterWrite);
    expect(await openPullRequest(github, wanted)).toMatchObject({ owner: "acme", number: 2 });
    expect(await openPullRequest(github, wanted)).toMatchObject({ owner: "acme", number: 2 });
    expect(fake.count("Open")).toBe(1);
    expect(fake.pulls[1]).toMatchObject({ head, baseBranch: "main", body: "copilot [redacted]" });
    expect(fake.pulls[1].title).toMatch(/^Two lines x+…$/);
  });
});
