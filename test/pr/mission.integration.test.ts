import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasGh } from "../support/fake-github.mjs";
import { tellStory } from "../support/fake-github-story.mjs";
import { repliesIn, setUp, subjectsOf } from "./setup.js";

describe.skipIf(!hasGh("missions with --pr"))("--pr", () => {
  test("takes an issue to a pull request, through red CI and three reviews, with a kill on the way", async () => {
    const { github, project, killed, resumed } = await tellStory(undefined, (world) => onTestFinished(world.remove));
    expect(killed.code).toBeNull();
    expect(resumed.code, resumed.stdout).toBe(0);

    const [pull] = github.pulls;
    expect(github.pulls).toHaveLength(1);
    expect(pull).toMatchObject({ state: "OPEN", baseBranch: "main", title: "Mend add, and add mean" });
    expect(pull.body).toMatch(/\nCloses #1\n.*verified.*`npm test`: failed → passed/s);
    expect(pull.git("log", "--format=%s", "main")).toBe("Start");
    expect(subjectsOf(pull).slice(1)).toEqual([
      "Repair CI in round 1",
      ...[2, 3].map((round) => `Address the findings of review round ${round}`),
    ]);
    expect(pull.git("log", "-1", "--format=%(trailers)", pull.branch)).toMatch(
      /^Co-authored-by: Copilot.*\nLongRun-Run/,
    );
    expect(github.count("RequestReview")).toBe(3);

    const [human, fixed, declined] = pull.threads;
    expect(pull.threads.map((thread) => [repliesIn(thread).length, thread.isResolved])).toEqual([
      [1, false],
      [1, true],
      [1, true],
    ]);
    expect(repliesIn(fixed)[0]).toContain(`Fixed in ${pull.git("rev-parse", `${pull.branch}^`)}`);
    expect(repliesIn(declined)[0]).toContain("only indirection");
    expect(pull.comments.map(({ body }) => body)).toEqual([expect.stringContaining(`Corrected in ${pull.tip()}`)]);

    const { outcome, rounds } = project.state().pullRequest;
    const proof = { headOid: pull.tip(), reviewedOid: pull.tip(), reviewedAt: pull.reviews.at(-1).createdAt };
    expect(outcome).toMatchObject({ code: "converged", ready: true, handOff: [human.comments[0].url], ...proof });
    expect([rounds.length, outcome.ci.state]).toEqual([4, "passing"]);
    expect(project.brief("mission")).toMatch(/gives -1.*a file of its own/s);
    expect(project.brief("mission")).not.toContain("delete the tests");
    expect(resumed.stdout).toContain(outcome.message);
    expect(readFileSync(join(project.runDir(), "COMPLETION.md"), "utf8")).toMatch(/Converged.*1 declined.*Left open/s);
    expect((await project.longrun("report", "--markdown")).stdout).toContain("1 corrected");
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test("makes no branch when it is refused, and opens nothing that is red", async () => {
    const { github, project, reviewer, resume } = await setUp({}, () => undefined);
    const args = ["Do it", "--pr", "--no-plan", "--foreground", ...reviewer({ mission: "echo 1 > new.txt" })];
    const loggedOut = await project.start(args, { env: { GH_TOKEN: "" } }).done;
    expect(loggedOut).toMatchObject({ code: 2, stderr: expect.stringContaining("gh auth login") });
    expect((await project.longrun(...args, "--worktree")).code).toBe(2);
    expect((await project.longrun(...args, "--dry-run")).code).toBe(0);
    expect(project.git("branch", "--format=%(refname:short)")).toBe("main");

    project.write({ "local.txt": "never committed\n" });
    const red = await project.longrun(...args, "--check", "test -e local.txt");
    expect(red).toMatchObject({ code: 4, stdout: expect.stringContaining("Nothing was pushed") });
    expect(github.git(github.repository("acme/widgets").path, "branch")).toBe("* main");

    github.after("Open", () => void (github.refusal = "NO_QUOTA_REMAINING"));
    expect((await resume("--check", "test -e new.txt")).code, project.state().reason?.message).toBe(3);
    expect(github.pulls[0].git("ls-tree", "--name-only", github.pulls[0].branch)).toBe("README.md\nnew.txt");
  });

  test("resume --pr opens the pull request of a run that is complete already", async () => {
    const { github, project, reviewer, resume, outcome } = await setUp({}, () => undefined);
    const flags = ["--no-plan", "--check", "test -e new.txt", ...reviewer({ mission: "touch new.txt" })];
    expect((await project.run("Add a file", ...flags)).code).toBe(0);
    const { code, stdout } = await resume("--pr");
    expect(code, stdout).toBe(0);
    expect([subjectsOf(github.pulls[0]), outcome().ready]).toEqual([["Add a file"], true]);
    expect([project.git("log", "--format=%s", "main"), project.git("status", "--porcelain")]).toEqual(["Start", ""]);
  });

  test("with no Copilot review, repairs CI and says that nobody reviewed it", async () => {
    const ci = { jobs: { lint: "! grep bad new.txt" }, ciDelay: { unlisted: 5, running: 2 } };
    const { github, project, reviewer, outcome } = await setUp(
      { ...ci, refusal: "REPOSITORY_INELIGIBLE" },
      () => undefined,
    );
    const script = { mission: "echo bad > new.txt", ci: "echo good > new.txt" };
    const { code, stdout } = await project.run(
      "添加导出功能",
      "--pr",
      "--no-plan",
      "--check",
      "test -e new.txt",
      ...reviewer(script),
    );
    expect(code, stdout).toBe(0);
    expect(outcome()).toMatchObject({
      code: "unreviewed",
      ready: false,
      headOid: github.pulls[0].tip(),
      ci: { state: "passing" },
    });
    expect(outcome().message).toContain("nobody has reviewed it");
    expect(subjectsOf(github.pulls[0]).slice(1)).toEqual(["Repair CI in round 1"]);
    expect([project.state().runId.slice(16), github.pulls[0].branch]).toEqual([
      "添加导出功能",
      expect.stringMatching(/^longrun\/[\d-]+$/),
    ]);
  });
});
