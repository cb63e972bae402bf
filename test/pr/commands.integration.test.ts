import { describe, expect, test } from "vitest";
import { hasGh } from "../support/fake-github.mjs";
import { repliesIn, setUp } from "./setup.js";

describe.skipIf(!hasGh("the pr commands"))("longrun pr", () => {
  test("refuses once with the fix, and a dry run changes nothing", async () => {
    const { github, pull, project, reviewer } = await setUp();
    const refusal = async (env = {}, target = "1") => {
      const { code, stderr } = await project.start(["pr", target, ...reviewer({})], { env }).done;
      expect(code).toBe(2);
      return stderr;
    };
    pull.addThread({ body: "A finding" });
    const dry = await project.longrun("pr", "--dry-run", "--json");
    expect(dry.json()).toMatchObject({ dryRun: true, converged: false, findings: [{ text: "A finding" }] });

    expect(await refusal({ GH_BIN: "/nowhere/gh" })).toContain("cli.github.com");
    expect(await refusal({ GH_TOKEN: "" })).toContain("gh auth login");
    expect(await refusal({ LONGRUN_ROLE: "worker" })).toContain("may not start a run");
    expect(await refusal({}, "stauts")).toContain("is not a pull request");
    pull.push({ "b.txt": "b\n" });
    expect(await refusal()).toContain("gh pr checkout 1");
    pull.startDraft();
    expect(await refusal()).toContain("unsubmitted review");
    pull.state = "CLOSED";
    expect(await refusal()).toContain("is closed");
    expect(github.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
    expect(project.has(".longrun")).toBe(false);
  });

  test("has steps that make a round with no agent and no run", async () => {
    const comments = [{ body: "One\n\u001b[31mred" }, { body: "Old", isOutdated: true }];
    const reviews = [{ comments, missed: [{ path: "a.txt", body: "Unthreaded" }] }];
    const { pull, project } = await setUp({ reviews, reviewDelay: 0 });
    const pr = async (...args) => (await project.longrun("pr", ...args, "--json")).json();
    expect(await pr("request", "--wait")).toMatchObject({ status: "requested", review: "findings" });
    expect(await pr("status", "1")).toMatchObject({
      converged: false,
      headOid: pull.tip(),
      latestCopilotReview: { commitOid: pull.tip() },
      reviewAtHead: true,
      openThreadsAwaitingReply: 2,
      copilotPending: false,
      round: 1,
      whyNotConverged: [{ code: "review-findings" }, { code: "awaiting-reply" }],
    });
    const [one, old, unthreaded] = (await pr("threads")).findings;
    expect((await project.longrun("pr", "threads")).stdout).toContain("reviewer: One\n  ^[[31mred");

    const reply = (id, ...more) => pr("reply", "1", id, "--kind", "decline", "--text", "It cannot happen.", ...more);
    expect(await reply(one.id, "--after", "an-older-comment")).toMatchObject({ status: "changed" });
    expect(await reply(one.id)).toMatchObject({ status: "posted", thread: "resolved" });
    expect(await reply(one.id)).toMatchObject({ status: "already-posted" });
    expect(repliesIn(pull.threads[0])).toHaveLength(1);
    expect(await reply(unthreaded.id)).toMatchObject({ status: "posted", url: pull.comments[0].url });
    expect((await reply("PRRT_none")).error.code).toBe("not-found");

    expect((await pr("cleanup", "--force", "--dry-run")).threads).toMatchObject([
      { id: old.id, outcome: "would-resolve" },
    ]);
    expect((await pr("cleanup", "--force")).threads).toMatchObject([{ outcome: "resolved" }]);
    expect((await pr("status", "--single-iteration")).converged).toBe(true);
    expect(project.has(".longrun")).toBe(false);
  });

  test("cleans up an outdated thread that the user answered by hand, and none that a colleague is in", async () => {
    const { pull, project } = await setUp();
    for (const login of ["author", "colleague"])
      pull.reply(pull.addThread({ body: "Old", isOutdated: true }), login, "Done.");
    const { threads } = (await project.longrun("pr", "cleanup", "--json")).json();
    expect(threads).toMatchObject([{ outcome: "resolved" }, { outcome: "not-ours" }]);
  });

  test("uses the repository that `gh repo set-default` names, though no remote leads there", async () => {
    const { github, pull, project } = await setUp();
    github.createRepository("other/tools");
    const theirs = github.openPullRequest({ base: "other/tools", number: pull.number });
    project.git("config", "remote.origin.gh-resolved", "other/tools");
    expect((await project.longrun("pr", "status", "1", "--json")).json().url).toBe(theirs.url);
  });

  test("checks the status of 500 threads in at most 15 requests", async () => {
    const { github, pull, project } = await setUp();
    const { threads } = pull.addReview({ comments: Array.from({ length: 500 }, (_, line) => ({ body: "x", line })) });
    for (const thread of threads) pull.reply(thread, "someone", "y");
    expect((await project.longrun("pr", "status", "1", "--json")).json().openThreadsAwaitingReply).toBe(500);
    expect(github.requests.length).toBeLessThanOrEqual(15);
  });
});
