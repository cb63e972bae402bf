import { describe, expect, test } from "vitest";
import { allFindings, awaitingAnswer, earlierDecline } from "../../../src/pr/github/findings.js";
import { markerFor } from "../../../src/pr/github/marker.js";
import { statusOf } from "../../../src/pr/github/status.js";
import { bodies, COPILOT, faults, hasGh } from "../../support/fake-github.mjs";
import { setUp } from "./setup.js";

const answer = (pull, thread, kind, author = "author") =>
  pull.reply(thread, author, `${markerFor([[thread.comments.at(-1).id, kind]])}\n\nDone.`);
const obstacles = (pr, options?) => statusOf(pr, options).whyNotConverged.map(({ code }) => code);

describe.skipIf(!hasGh("the pull request status tests"))("the status", () => {
  test("converges only on a clean review of the head by Copilot itself", async () => {
    const { pull, read } = await setUp({ reviewDelay: Infinity });
    const after = async (change) => obstacles(await (change(), read()));
    for (const author of [
      "copilot-pull-request-reviewer",
      "copilot-swe-agent[bot]",
      `${COPILOT.slice(0, -5)}2[bot]`,
      null,
    ])
      pull.addReview({ author, body: bodies.current() });
    expect(obstacles(await read())).toEqual(["no-review"]);
    expect(obstacles(await read(), { singleIteration: true })).toEqual([]);
    expect(await after(() => pull.addReview({ body: bodies.quota }))).toEqual(["review-failed"]);
    expect(await after(() => pull.addReview({ body: "A new form" }))).toEqual(["review-unknown"]);
    expect(await after(() => pull.addReview({ body: bodies.needsHuman }))).toEqual(["review-needs-human"]);
    const { oid, createdAt } = pull.addReview();
    expect(statusOf(await read())).toMatchObject({
      converged: true,
      ready: true,
      headOid: oid,
      reviewAtHead: true,
      round: 3,
      latestCopilotReview: { commitOid: oid, submittedAt: createdAt, verdict: "clean" },
    });
    pull.staleHead = oid;
    expect(await after(() => pull.push({ "b.js": "b" }))).toEqual(["head-lagging"]);
    expect(await after(() => (pull.staleHead = undefined))).toEqual(["review-stale"]);
    pull.addReview();
    expect(await after(() => pull.requestCopilot())).toEqual(["review-pending"]);
    pull.state = "CLOSED";
    expect(obstacles(await read(), { singleIteration: true })).toEqual(["not-open"]);
  });

  test("is not ready on red CI, however far down the list, and ignores Copilot's own check", async () => {
    const { pull, read } = await setUp();
    pull.addReview();
    const green = Array.from({ length: 120 }, (_, n) => ({ name: `job ${n}`, conclusion: n ? "SUCCESS" : "SKIPPED" }));
    for (const [check, state, failing] of [
      [{ name: "copilot-pull-request-reviewer", conclusion: "FAILURE" }, "passing", []],
      [{ name: "test", conclusion: null }, "pending", []],
      [{ name: "test", conclusion: "TIMED_OUT" }, "failing", ["test"]],
      [{ context: "deploy", state: "ERROR" }, "failing", ["deploy"]],
    ]) {
      pull.checks = [...green, check];
      expect(statusOf(await read())).toMatchObject({
        converged: true,
        ready: state === "passing",
        ci: { state, failing },
      });
    }
  });

  test("counts only the latest run of each check, and what it can of checks that the token may not list", async () => {
    const { fake, pull, read } = await setUp();
    const ci = async (...checks) => ((pull.checks = checks), (await read()).ci.state);
    const run = (hour, conclusion) => ({ name: "test", conclusion, startedAt: hour && `2026-01-01T${hour}:00:00Z` });
    expect(await ci(run(11, "SUCCESS"), run(10, "CANCELLED"))).toBe("passing");
    expect(await ci(run(11, "FAILURE"), run(10, "SUCCESS"))).toBe("failing");
    expect(await ci(run(null, null), run(10, "FAILURE"))).toBe("pending");
    expect(await ci(run(11, "SUCCESS"), { ...run(10, "FAILURE"), workflow: "Nightly" })).toBe("failing");
    fake.fineGrainedToken = true;
    expect([await ci(run(10, "SUCCESS")), await ci(run(10, "FAILURE"))]).toEqual(["passing", "failing"]);
  });

  test("asks for smaller pages after a time-out", async () => {
    const { fake, pull, read } = await setUp();
    pull.addReview({ comments: Array.from({ length: 30 }, () => ({ body: "x" })) });
    fake.fault("Snapshot", faults.badGateway);
    expect((await read()).threads).toHaveLength(30);
    expect(fake.requests.slice(0, 2).map(({ variables }) => variables.threads)).toEqual([50, 25]);
  });

  test("of 500 answered threads takes 11 requests", async () => {
    const { fake, pull, read } = await setUp();
    const { threads } = pull.addReview({ comments: Array.from({ length: 500 }, (_, n) => ({ body: `Finding ${n}` })) });
    for (const thread of threads) answer(pull, thread, "fix");
    pull.reply(threads[499], "reviewer", "Not yet.");
    pull.addReview();
    expect(statusOf(await read())).toMatchObject({ openThreadCount: 500, openThreadsAwaitingReply: 1, round: 2 });
    expect(fake.requests).toHaveLength(11);
  });

  test("reads a long thread whole, and starts again when the head moves meanwhile", async () => {
    const { fake, pull, read } = await setUp();
    const thread = pull.addThread({ body: "A leak" });
    for (let n = 0; n < 210; n++) pull.reply(thread, n < 209 ? COPILOT : "reviewer", "More");
    pull.addReview();
    fake.before("Thread", () => pull.push({ "b.js": "b" }));
    const pr = await read();
    expect(pr.headOid).toBe(pull.tip());
    expect(fake.count("Thread")).toBe(4);
    expect(pr.threads[0].comments).toHaveLength(211);
    expect(awaitingAnswer(pr)).toMatchObject([{ owned: false }]);
  });

  test("is never made from a list that breaks off", async () => {
    const { fake, read } = await setUp();
    const stuck = { hasNextPage: true, endCursor: btoa("0") };
    const stick = (_request, { data }) => (data.repository.pullRequest.reviewThreads.pageInfo = stuck);
    fake.after("Snapshot", stick, { times: Infinity });
    await expect(read()).rejects.toThrow("its list of reviewThreads broke off");
  });

  test("knows whose a thread is, and whether it awaits us", async () => {
    const { pull, read } = await setUp();
    const add = (body, author?, flags?) => pull.addThread({ body, author, ...flags });
    add("outdated", COPILOT, { isOutdated: true, line: 9 });
    add("resolved", COPILOT, { isResolved: true });
    add("human", "Reviewer");
    add("bot", "scanner[bot]");
    add("deleted", null);
    pull.reply(add("the user spoke"), "author", "I will look.");
    answer(pull, add("forged"), "fix", "stranger");
    answer(pull, add("answered"), "decline");
    answer(pull, add("escalated", "reviewer"), "escalate");
    const reopened = add("spoken to since");
    answer(pull, reopened, "escalate");
    pull.reply(reopened, "reviewer", "Please fix it.");
    pull.startDraft();
    answer(pull, add("answered in a draft"), "fix");
    const pr = await read();
    const owners = (trust) => Object.fromEntries(awaitingAnswer(pr, trust).map(({ text, owned }) => [text, owned]));
    const others = { human: false, bot: false, deleted: false, "the user spoke": false, forged: false };
    const untrusted = { ...others, outdated: true, "spoken to since": false, "answered in a draft": true };
    expect(owners([])).toEqual(untrusted);
    expect(owners(["reviewer[bot]", ""])).toEqual(untrusted);
    expect(owners(["@reviewer", "scanner[bot]"])).toEqual({
      ...untrusted,
      escalated: true,
      human: true,
      bot: true,
      "spoken to since": true,
    });
    expect(awaitingAnswer(pr)[0].line).toBe(9);
    expect(statusOf(pr).handOff).toHaveLength(2);
  });

  test("links a repeat to the earlier decline, and nothing else", async () => {
    const { pull, read } = await setUp();
    const body = "Consider caching this lookup, because it runs on every call.";
    const decline = answer(pull, pull.addThread({ body, isResolved: true }), "decline");
    answer(pull, pull.addThread({ body: "The handle leaks." }), "fix");
    const comments = [
      { body: "Consider caching this lookup, since it runs on every call!", line: 30 },
      { body, path: "other.js" },
      { body: "Consider validating this input." },
      { body: "The handle leaks." },
      { body: "Consider caching this `otherLookup`, because it runs on every call." },
    ];
    pull.addReview({ comments, missed: [{ path: "src/a.js", body }] });
    const pr = await read();
    const links = awaitingAnswer(pr).map((finding) => earlierDecline(allFindings(pr), finding)?.url);
    expect(links).toEqual([decline.url, undefined, undefined, undefined, undefined, decline.url]);
  });
});
