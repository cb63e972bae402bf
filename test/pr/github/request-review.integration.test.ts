import { describe, expect, test } from "vitest";
import { requestReview } from "../../../src/pr/github/request-review.js";
import { waitForHead, waitForReview } from "../../../src/pr/github/wait.js";
import { COPILOT, faults, hasGh } from "../../support/fake-github.mjs";
import { setUp } from "./setup.js";

const total = (sleeps) => sleeps.reduce((sum, ms) => sum + ms, 0);

describe.skipIf(!hasGh("the review request tests"))("a review", () => {
  test.each([false, true])("is requested once and keeps the humans (older server: %s)", async (olderServer) => {
    const { fake, pull, github, ref } = await setUp({ olderServer, reviewDelay: Infinity });
    pull.reviewers.push("reviewer");
    expect(await requestReview(github, ref)).toEqual({ status: "requested", headOid: pull.tip(), reviewsBefore: 0 });
    expect(await requestReview(github, ref)).toMatchObject({ status: "in-flight" });
    expect(pull.reviewers).toEqual(["reviewer", COPILOT]);
    expect([fake.count("RequestReview"), fake.count("RequestReviewByLogin")]).toEqual([1, Number(olderServer)]);
  });

  test.each([
    [faults.badGatewayAfterWrite, 1],
    [faults.badGateway, 2],
  ])("is requested again only if the lost request did nothing", async (fault, sent) => {
    const { fake, pull, github, ref } = await setUp({ reviewDelay: 0 });
    fake.fault("RequestReview", fault);
    const request = await requestReview(github, ref, { pollMs: 45_000 });
    expect(await waitForReview(github, ref, request)).toMatchObject({ status: "ready" });
    expect([fake.count("RequestReview"), pull.reviews.length]).toEqual([sent, 1]);
  });

  test("that is refused gives GitHub's reason", async () => {
    const { fake, github, ref } = await setUp();
    const refused = (reason) => ({ status: "refused", reason, message: expect.stringContaining(reason) });
    fake.refusal = "NO_QUOTA_REMAINING";
    expect(await requestReview(github, ref)).toMatchObject(refused("NO_QUOTA_REMAINING"));
    fake.refusal = "REQUEST_CONFLICT";
    expect(await requestReview(github, ref)).toMatchObject({ status: "in-flight" });
    fake.refusal = "IGNORED";
    expect(await requestReview(github, ref, { pollMs: 45_000 })).toMatchObject(refused("NOT_STARTED"));
    fake.repository("acme/widgets").permission = "READ";
    expect((await requestReview(github, ref)).message).toContain("does not have the correct permissions");
  });

  test("is awaited past an earlier one of the same head, until its threads show", async () => {
    const reviews = [({ read }) => ({ comments: [{ body: `Why "${read("src/a.js")}"?`, hidden: true }] })];
    const { fake, pull, github, ref, sleeps } = await setUp({ reviews });
    pull.addReview();
    const request = await requestReview(github, ref);
    fake.before("Snapshot", () => (pull.threads[0].hidden = false), { skip: 3 });
    const { status, review, pr } = await waitForReview(github, ref, { ...request, pollMs: 7 });
    expect([status, review.verdict, sleeps]).toEqual(["ready", "findings", [7, 7, 7]]);
    expect(pr.threads[0].comments[0].body).toBe('Why "export const a = 1;"?');
  });

  test("is awaited for twenty minutes, through an outage", async () => {
    const { fake, github, ref, sleeps } = await setUp({ reviewDelay: Infinity });
    const request = await requestReview(github, ref);
    fake.fault("Snapshot", faults.badGateway, { times: 5 });
    expect(await waitForReview(github, ref, { ...request, pollMs: 420_000 })).toMatchObject({ status: "timed-out" });
    expect(total(sleeps)).toBe(20 * 60_000);
  });

  test("of another commit, someone's push and a closing each end the wait", async () => {
    const { pull, github, ref } = await setUp();
    pull.requestCopilot();
    pull.push({ "b.js": "b" });
    const request = await requestReview(github, ref);
    expect(await waitForReview(github, ref, request)).toMatchObject({ status: "stale" });
    pull.push({ "c.js": "c" });
    expect(await waitForReview(github, ref, request)).toMatchObject({ status: "head-moved" });
    pull.state = "MERGED";
    expect(await waitForReview(github, ref, request)).toMatchObject({ status: "closed" });
    await expect(requestReview(github, ref)).rejects.toMatchObject({ kind: "not-open" });
  });

  test("waits for a lagging head", async () => {
    const { fake, pull, github, ref, sleeps } = await setUp();
    pull.staleHead = pull.tip();
    const wait = { previousOid: pull.staleHead, headOid: fake.commit(pull.checkout, { "b.js": "b" }, { push: true }) };
    fake.before("Snapshot", () => (pull.staleHead = undefined), { skip: 2 });
    expect(await waitForHead(github, ref, wait)).toMatchObject({ status: "ready", pr: { headOid: wait.headOid } });
    expect(sleeps).toHaveLength(2);
  });
});
