import { describe, expect, test } from "vitest";
import { awaitingAnswer } from "../../../src/pr/github/findings.js";
import { publishable } from "../../../src/pr/github/marker.js";
import { answerBodyFindings, replyToThread } from "../../../src/pr/github/reply.js";
import { cleanUpOutdated, resolveThread } from "../../../src/pr/github/resolve.js";
import { statusOf } from "../../../src/pr/github/status.js";
import { faults, hasGh } from "../../support/fake-github.mjs";
import { SECRET, setUp } from "./setup.js";

const replyTo = (thread, kind = "fix", text = "Closed the handle.") => ({
  id: thread.id,
  lastCommentId: thread.comments.at(-1).id,
  kind,
  text,
});

test.each([
  ["Thanks @Copilot, @@copilot and &#64;copilot-swe-agent", 99, "Thanks Copilot, copilot and copilot-swe-agent"],
  ["abc😀😀", 5, "abc…"],
])("publishable(%j)", (text, maxLength, expected) => {
  expect(publishable(text, String, maxLength)).toBe(expected);
});

describe.skipIf(!hasGh("the reply and resolve tests"))("a reply", () => {
  test.each(["badGateway", "badGatewayAfterWrite", "droppedAfterWrite", "partialData"])(
    "is posted once despite %s",
    async (fault) => {
      const { fake, pull, github } = await setUp();
      const thread = pull.addThread({ body: "A leak" });
      fake.fault("Reply", faults[fault]);
      fake.fault("Resolve", faults[fault]);
      const { url } = await replyToThread(github, replyTo(thread));
      await resolveThread(github, thread.id);
      expect(thread).toMatchObject({ isResolved: true, comments: [{ body: "A leak" }, { url }] });
    },
  );

  test("is posted once when its writer is stopped before the answer, even if someone speaks next", async () => {
    const { fake, pull, github, connect, read } = await setUp();
    const thread = pull.addThread({ body: "A leak" });
    const reply = replyTo(thread);
    const stop = new AbortController();
    fake.after("Reply", () => stop.abort());
    await expect(replyToThread(connect({ signal: stop.signal }), reply)).rejects.toThrow("aborted");
    pull.reply(thread, "reviewer", "I disagree.");
    expect(await replyToThread(github, reply)).toEqual({ status: "already-posted", url: thread.comments[1].url });
    expect(await resolveThread(github, thread.id)).toBe("not-ours");
    expect(await resolveThread(github, thread.id, { trust: ["reviewer"] })).toBe("unanswered");
    expect(awaitingAnswer(await read())).toHaveLength(1);
  });

  test("does not pass for an answer to a comment that it never saw", async () => {
    const { fake, pull, github, read } = await setUp();
    const [early, late, closed] = ["One", "Two", "Three"].map((body) => pull.addThread({ body }));
    const replies = [early, late, closed].map((thread) => replyTo(thread));
    pull.reply(early, "reviewer", "Wait.");
    fake.before("Reply", () => pull.reply(late, "reviewer", "Wait."));
    closed.isResolved = true;
    const outcomes = [];
    for (const reply of replies) outcomes.push((await replyToThread(github, reply)).status);
    expect(outcomes).toEqual(["changed", "posted", "resolved"]);
    expect(awaitingAnswer(await read()).map(({ id }) => id)).toEqual([early.id, late.id]);
  });

  test("that falls into a draft review stops, and is not posted again", async () => {
    const { fake, pull, github } = await setUp();
    const thread = pull.addThread({ body: "A leak" });
    const reply = replyTo(thread);
    fake.before("Reply", () => pull.startDraft());
    await expect(replyToThread(github, reply)).rejects.toMatchObject({ kind: "draft-review" });
    await expect(replyToThread(github, reply)).rejects.toMatchObject({ kind: "draft-review" });
    expect(await resolveThread(github, thread.id)).toBe("unanswered");
    pull.reviews.at(-1).state = "COMMENTED";
    expect(await replyToThread(github, reply)).toMatchObject({ status: "already-posted" });
    expect(thread.comments).toHaveLength(2);
  });

  test("is never empty, too long, a summons or a leak", async () => {
    const { pull, github } = await setUp();
    const thread = pull.addThread({ body: "A leak" });
    await expect(replyToThread(github, replyTo(thread, "fix", " \n"))).rejects.toThrow("is empty");
    await replyToThread(github, replyTo(thread, "fix", `@copilot ${SECRET} ${"x".repeat(70_000)}`));
    expect(thread.comments[1].body).toMatch(/^<!-- longrun fix:\w+ -->\n\ncopilot \[redacted\] x+…$/);
  });

  test("to body-only findings of any review is one comment, known from GitHub alone", async () => {
    const { fake, pull, github, ref, read } = await setUp();
    pull.addReview({ missed: ["A leak, says @copilot", "A race"].map((body) => ({ path: "src/a.js", body })) });
    pull.addReview();
    const [leak, race] = awaitingAnswer(await read());
    pull.addComment("stranger", `<!-- longrun fix:${leak.id} -->`);
    expect(statusOf(await read())).toMatchObject({ converged: false, bodyFindingsAwaitingReply: 2 });
    const replies = [
      { id: leak.id, kind: "fix", text: "x".repeat(70_000) },
      { id: race.id, kind: "escalate", text: "Which lock?" },
    ];
    fake.fault("Comment", faults.badGatewayAfterWrite);
    await answerBodyFindings(github, ref, replies);
    await answerBodyFindings(github, ref, replies);
    expect(pull.comments).toHaveLength(2);
    expect(pull.comments[1].body).toMatch(/> `src\/a\.js:1` A leak, says copilot.*A race.*Which lock\?$/s);
    expect(statusOf(await read())).toMatchObject({ converged: true, handOff: [{ id: race.id }] });
    await answerBodyFindings(github, ref, [{ ...replies[1], kind: "decline" }]);
    expect(statusOf(await read()).handOff).toEqual([]);
  });

  test("to a body-only finding does for earlier reviews that had it, but not for later ones", async () => {
    const { pull, github, ref, read } = await setUp();
    const review = () => pull.addReview({ missed: [{ path: "src/a.js", body: "A leak" }] });
    const [, second] = [review(), review()];
    const awaiting = awaitingAnswer(await read());
    expect(awaiting).toMatchObject([{ url: second.url }]);
    await answerBodyFindings(github, ref, [{ id: awaiting[0].id, kind: "fix", text: "Closed." }]);
    expect(awaitingAnswer(await read())).toEqual([]);
    const third = review();
    expect(awaitingAnswer(await read())).toMatchObject([{ url: third.url }]);
  });

  test("can follow an escalation, once", async () => {
    const { pull, github } = await setUp();
    const thread = pull.addThread({ body: "A leak" });
    const outcomes = [];
    for (const reply of ["escalate", "escalate", "fix", "escalate", "decline"].map((kind) => replyTo(thread, kind)))
      outcomes.push((await replyToThread(github, reply)).status === "posted");
    expect(outcomes).toEqual([true, false, true, false, false]);
    expect(await resolveThread(github, thread.id)).toBe("resolved");
  });

  test("is not followed by a resolve if someone objects while a rate limit is waited out", async () => {
    const { fake, pull, connect } = await setUp();
    const thread = pull.addThread({ body: "A leak" });
    const github = connect({ onRateLimit: () => pull.reply(thread, "reviewer", "No.") });
    await replyToThread(github, replyTo(thread));
    fake.fault("Resolve", faults.secondaryLimit(3600));
    expect([await resolveThread(github, thread.id), thread.isResolved]).toEqual(["not-ours", false]);
  });

  test("lets cleanup resolve an outdated thread, if it is ours", async () => {
    const { fake, pull, github, read } = await setUp();
    const add = async (path, kind, fields?) => {
      const thread = pull.addThread({ body: "A leak", path, isOutdated: true, ...fields });
      if (kind) await replyToThread(github, replyTo(thread, kind));
      return thread;
    };
    await add("fails", "fix");
    await add("answered", "decline");
    const objected = await add("objected", "fix");
    await add("escalated", "escalate");
    await add("unanswered", undefined);
    await add("locked", "fix", { viewerCanResolve: false });
    await add("current", "fix", { isOutdated: false });
    await add("human", "fix", { author: "reviewer" });
    const pr = await read();
    const outcomes = async (snapshot, options?) =>
      (await cleanUpOutdated(github, snapshot, options)).map(({ outcome }) => outcome);
    const resolved = () => pull.threads.filter(({ isResolved }) => isResolved).map(({ path }) => path);
    const left = ["escalated", "unanswered", "not-permitted"];
    expect(await outcomes(pr, { dryRun: true })).toEqual(["would-resolve", "would-resolve", "would-resolve", ...left]);
    expect(resolved()).toEqual([]);
    pull.reply(objected, "reviewer", "No.");
    fake.fault("Resolve", faults.forbidden);
    expect(await outcomes(pr)).toEqual(["failed", "resolved", "not-ours", ...left]);
    await outcomes(await read(), { force: true });
    expect(resolved()).toEqual(["fails", "answered", "unanswered"]);
  });
});
