import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { faults, hasGh } from "../../support/fake-github.mjs";
import { setUp } from "./setup.js";

const Viewer = z.object({ viewer: z.object({ login: z.string() }) });
const whoAmI = (github) => github.read("query Viewer { viewer { login } }", {}, Viewer);
const COMMENT =
  'mutation Comment($body: String!) { addComment(input: { subjectId: "PR_1", body: $body }) { subject { id } } }';
const comment = (github, body = "Hello") => github.write(COMMENT, { body }, z.unknown());

describe.skipIf(!hasGh("the GitHub transport tests"))("the transport", () => {
  test("carries text unchanged, whatever the terminal settings, and paces writes", async () => {
    const { fake, pull, connect, sleeps } = await setUp();
    const github = connect({ env: { ...fake.env, CLICOLOR_FORCE: "1", GH_FORCE_TTY: "80" } });
    const texts = ["true", '@file {owner} $(id) `id` "é" 好\r\n\r\n\'', "123"];
    await Promise.all(texts.map((text) => comment(github, text)));
    expect(pull.comments.map(({ body }) => body)).toEqual(texts);
    expect(sleeps).toEqual([1000, 1000]);
  });

  test.each([
    [{ GH_BIN: "/nowhere/gh" }, "gh-missing", /cli\.github\.com.*gh auth login/],
    [{ GH_TOKEN: "" }, "logged-out", /gh auth login --hostname github\.localhost/],
    [{ GH_TOKEN: "expired" }, "logged-out", /gh auth login --hostname github\.localhost/],
  ])("%j gives one message with the fix, and no retry", async (env, kind, fix) => {
    const { fake, connect, sleeps } = await setUp();
    const failure = whoAmI(connect({ env: { ...fake.env, ...env } }));
    await expect(failure).rejects.toMatchObject({ kind, name: "LongRunError", message: expect.stringMatching(fix) });
    expect(sleeps).toEqual([]);
  });

  test.each([
    ["a 502", faults.badGateway],
    ["a lost connection", faults.droppedAfterWrite],
    ["partial data", faults.partialData],
    ["a reply of the wrong shape", { body: { data: { viewer: null } } }],
    ["a proxy's page", { body: "<html>Sign in</html>" }],
  ])("reads again after %s, but not for ever", async (_name, fault) => {
    const { fake, github, sleeps } = await setUp();
    fake.fault("Viewer", fault, { times: 5 });
    await expect(whoAmI(github)).rejects.toMatchObject({ kind: "unavailable" });
    expect(await whoAmI(github)).toEqual({ viewer: { login: "author" } });
    expect(sleeps).toEqual([2000, 4000, 8000, 2000]);
  });

  test("does not repeat a write that may have happened", async () => {
    const { fake, pull, github } = await setUp();
    fake.fault("Comment", faults.badGatewayAfterWrite);
    await expect(comment(github)).rejects.toMatchObject({ kind: "unavailable" });
    expect(pull.comments).toHaveLength(1);
  });

  test("waits as long as each kind of rate limit asks, then gives up", async () => {
    const { fake, pull, github, clock, sleeps } = await setUp();
    fake.fault("Comment", faults.primaryLimit(clock.now() + 900_000));
    fake.fault("Comment", faults.secondaryLimit(7), { skip: 1 });
    await github.untilCertain(() => comment(github));
    expect(sleeps).toEqual([901_000, 7000]);
    expect(pull.comments).toHaveLength(1);
    fake.fault("Viewer", faults.secondaryLimit(), { times: Infinity });
    await expect(github.untilCertain(() => whoAmI(github))).rejects.toMatchObject({ kind: "rate-limited" });
    expect(sleeps.slice(2)).toEqual([1000, 60_000, 120_000, 240_000]);
  });

  test("gives an enterprise token only to the host that it is for", async () => {
    const { fake, connect } = await setUp();
    const GH_BIN = join(fake.dir, "gh");
    const answer = '{"data": {"viewer": {"login": "%s"}}}';
    writeFileSync(GH_BIN, `#!/bin/sh\nprintf 'HTTP/1.1 200 OK\\n\\n${answer}' "$GH_ENTERPRISE_TOKEN"`, { mode: 0o755 });
    const tokenWith = async (GH_HOST) =>
      (await whoAmI(connect({ env: { GH_BIN, GH_HOST, GH_ENTERPRISE_TOKEN: "theirs" } }))).viewer.login;
    expect([await tokenWith(fake.env.GH_HOST), await tokenWith(undefined)]).toEqual(["theirs", ""]);
  });

  test("ends a request that hangs", async () => {
    const { fake, connect } = await setUp();
    fake.fault("Comment", faults.hang);
    await expect(comment(connect({ timeoutMs: 200 }))).rejects.toThrow("no answer in 0.2s");
  });

  test("a stop ends a request and a wait", async () => {
    const { fake, connect, sleeps } = await setUp();
    const [inRequest, inWait] = [new AbortController(), new AbortController()];
    fake.fault("Viewer", faults.hang);
    fake.before("Viewer", () => inRequest.abort(new Error("stopped")));
    await expect(whoAmI(connect({ signal: inRequest.signal }))).rejects.toThrow("stopped");
    fake.fault("Viewer", faults.secondaryLimit(3600));
    const onRateLimit = () => inWait.abort(new Error("stopped"));
    await expect(whoAmI(connect({ signal: inWait.signal, onRateLimit }))).rejects.toThrow("stopped");
    expect(sleeps).toEqual([]);
  });

  test.each([
    ["nodes { id }", "(first: 101)", /limit of 100/],
    ["nodes { id }", "", /must provide/],
    ["nodes { invented }", "(first: 1)", /Cannot query field/],
  ])("the loopback GitHub refuses { %s } with %j", async (fields, args, message) => {
    const { github } = await setUp();
    const query = `{ repository(owner: "acme", name: "widgets") { pullRequest(number: 1) { reviews${args} { ${fields} } } } }`;
    await expect(github.read(query, {}, z.unknown())).rejects.toThrow(message);
  });
});
