import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bodies, hasGh } from "../support/fake-github.mjs";
import { until } from "../support/test-project.js";
import { fix, repliesIn, setUp, subjectsOf } from "./setup.js";

describe.skipIf(!hasGh("the endings of a review"))("the loop", () => {
  test("takes no failed or unknown review for clean, and red CI for not ready", async () => {
    const reviews = [bodies.error, bodies.quota, "Looks like something new."].map((body) => ({ body }));
    const { github, pull, review, resume, outcome } = await setUp({ reviews: [...reviews, {}] });
    expect(await review({})).toMatchObject({ code: 3, stdout: expect.stringContaining("quota limit") });
    expect(outcome()).toMatchObject({ code: "review-failed", reviewedOid: null });
    expect(await resume()).toMatchObject({ code: 3, stdout: expect.stringContaining("something new") });

    pull.checks = [{ name: "e2e", conclusion: "FAILURE" }];
    expect(await resume()).toMatchObject({ code: 3, stdout: expect.stringMatching(/but not ready.*CI fails \(e2e\)/) });
    pull.checks[0].conclusion = "SUCCESS";
    expect((await resume()).code).toBe(0);
    expect(outcome()).toMatchObject({ code: "converged", ready: true });
    expect(github.count("RequestReview")).toBe(4);
  });

  test("takes in what the user pushed while it stood still, changed tests too", async () => {
    const files = { value: "1\n", "check.sh": "grep -q 1 value\n", "task-list.md": "- [ ] Some other day\n" };
    const { github, pull, project, reviewer, resume } = await setUp({ files, refusal: "NO_QUOTA_REMAINING" });
    expect((await project.longrun("pr", "--foreground", "--check", "sh check.sh", ...reviewer({}))).code).toBe(3);
    github.refusal = undefined;
    project.write({ value: "2\n", "check.sh": "grep -q 2 value\n" });
    project.git("commit", "--all", "--message", "Mine");
    expect(await resume()).toMatchObject({ code: 4, stdout: expect.stringContaining("Push your commits") });
    project.git("push");
    expect((await resume()).code).toBe(0);
    expect([project.state().tasks, pull.reviews.at(-1).oid]).toEqual([[], project.git("rev-parse", "HEAD")]);
  });

  test("suggests --single-iteration when refused, which makes one pass", async () => {
    const { github, pull, review, resume, outcome } = await setUp({ refusal: "ACTOR_INELIGIBLE" });
    const thread = pull.addThread({ body: "half wrong", isOutdated: true });
    const findings = [
      { ...fix("half wrong", "echo 1 > a.txt"), verdict: "partial", rest: "The parser, as it is old." },
    ];
    const refused = await review({ findings });
    expect(refused).toMatchObject({ code: 3, stdout: expect.stringMatching(/ACTOR_INELIGIBLE.*--single-iteration/) });
    expect((await resume("--single-iteration")).code).toBe(0);
    expect(outcome()).toMatchObject({ code: "single-iteration", headOid: pull.tip(), ready: false });
    expect(repliesIn(thread)).toEqual([expect.stringMatching(/Partly fixed in .*Left as it is: The parser/)]);
    expect([thread.isResolved, github.count("RequestReview")]).toEqual([true, 1]);
  });

  test("counts rounds across restarts, up to the cap, the recap and its revert", async () => {
    const reviews = [
      ({ round }) => ({
        comments: [{ body: `more ${round}` }],
        missed: round === 1 ? [{ path: "b.txt", body: "unthreaded" }] : [],
      }),
    ];
    const { github, pull, project, reviewer, review, resume, outcome } = await setUp({ reviews });
    const findings = [
      fix("unthreaded", "echo b > b.txt"),
      ...[1, 2, 3].map((round) => fix(`more ${round}`, `echo ${round} > ${round}.txt`)),
    ];
    const script = (choice) => ({ findings, recap: { recap: choice, reason: "It has grown.", revert: [1] } });
    const recap = (choice) => reviewer(script(choice));
    expect((await review(script("CONTINUE"), "--max-rounds", "2", "--recap-every", "1")).code).toBe(3);
    expect([outcome().code, project.state().pullRequest.recapped]).toEqual(["max-rounds", 1]);
    expect((await resume("--max-rounds", "5", ...recap("HAND-OFF"))).code).toBe(3);
    expect(outcome()).toMatchObject({ code: "hand-off", message: expect.stringContaining("It has grown") });
    const asked = readdirSync(project.outside).filter((name) => name.startsWith("planner-recap-"));
    expect(readFileSync(join(project.outside, asked.sort().at(-1)!), "utf8")).toMatch(
      /Adds a widget.*Round 1.*Round 2.*src\/a\.js.*2\.txt/s,
    );

    expect((await resume(...recap("REVERT-AND-SHIP"))).code).toBe(0);
    expect(outcome()).toMatchObject({ code: "reverted", headOid: pull.tip(), ready: false });
    expect(subjectsOf(pull).slice(3)).toEqual(["Address the findings of review round 3", "Revert review round 1"]);
    expect(pull.git("ls-tree", "--name-only", "feature")).toBe("2.txt\n3.txt\nREADME.md\nsrc");
    const reverted = project.state().pullRequest.rounds[0].commit;
    expect(repliesIn(pull.threads[0])[1]).toContain(`Correction: the fix in ${reverted} was reverted`);
    expect(pull.threads.map(({ isResolved }) => isResolved)).toEqual([false, true, true]);
    expect(pull.comments.map(({ body }) => /Fixed|Correction/.exec(body)![0])).toEqual(["Fixed", "Correction"]);
    expect(outcome().handOff).toEqual([pull.threads[0].comments[0].url, pull.reviews[0].url]);
    expect([github.count("RequestReview"), project.git("status", "--porcelain")]).toEqual([3, ""]);
  });

  test.each([
    ["reviews that end in an error", () => ({ body: bodies.error })],
    ["reviews that another's push overtakes", ({ pull, round }) => void pull.push({ "b.txt": `${round}\n` })],
  ])("counts %s toward --max-rounds", async (_, script) => {
    const { github, review, outcome } = await setUp({ reviews: [script], reviewDelay: 0 });
    expect((await review({}, "--max-rounds", "2")).code).toBe(3);
    expect([outcome().code, github.count("RequestReview")]).toEqual(["max-rounds", 2]);
  });

  test("hands off what people write during its one pass", async () => {
    const { github, pull, review, outcome } = await setUp();
    const thread = pull.addThread({ body: "Add a cache" });
    github.after("Resolve", () => {
      pull.addThread({ author: "maintainer", body: "One more thing" });
      pull.reply(thread, "maintainer", "I disagree");
      pull.addComment("maintainer", "Please rebase");
    });
    await review({ findings: [{ about: "cache", verdict: "decline", reason: "It runs once." }] }, "--single-iteration");
    expect(outcome().handOff).toEqual([pull.threads[1].comments[0].url, thread.comments[2].url, pull.comments[0].url]);
  });

  test("takes the test command from the base branch's documents, and with none is not ready", async () => {
    const files = { "AGENTS.md": "Test with `node --check src/a.js`.\n" };
    const open = (github) =>
      github.openPullRequest({ files: { "src/a.js": "1;\n", "AGENTS.md": "Test with `touch ran`.\n" } });
    const { pull, project, reviewer, outcome } = await setUp(
      { files, reviews: [{ comments: [{ body: "wrong" }] }, {}] },
      open,
    );
    const findings = [fix("wrong", "echo '(' > src/a.js")];
    const run = (checks) =>
      project.longrun("pr", "--foreground", "--max-retries", "0", ...reviewer({ findings, checks }));
    const { stdout } = await run(["node --check src/a.js", "touch ran"]);
    expect([project.state().projectCommands, subjectsOf(pull).length], stdout).toEqual([["node --check src/a.js"], 1]);
    expect(repliesIn(pull.threads[0])).toEqual([expect.stringContaining("pushed no fix")]);
    expect(stdout).toContain("0/1");

    expect((await run([])).code).toBe(5);
    expect(outcome()).toMatchObject({
      code: "converged",
      ready: false,
      message: expect.stringContaining("no test command"),
    });
  });

  test("can be stopped in its wait, keeps to its budget, and sees the pull request closed", async () => {
    const { github, pull, project, reviewer, resume, outcome } = await setUp({ reviewDelay: Infinity });
    await project.longrun("pr", ...reviewer({}));
    await until(() => project.state().pullRequest.step === "wait");
    expect((await project.longrun("status")).stdout).toContain("round 1 (waiting for Copilot)");
    expect((await project.longrun("stop", "--json")).json().state).toBe("paused");
    expect((await resume("--max-time", "1ms")).code).toBe(4);
    expect(project.state().reason.code).toBe("budget");
    pull.state = "MERGED";
    expect((await resume("--max-time", "1h")).code).toBe(3);
    expect([outcome().code, github.count("RequestReview")]).toEqual(["closed", 1]);
  });
});
