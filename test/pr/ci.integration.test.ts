import { describe, expect, test } from "vitest";
import { hasGh } from "../support/fake-github.mjs";
import { jobLog } from "../support/fake-github-actions.mjs";
import { setUp, subjectsOf } from "./setup.js";

const LINT = { lint: "! grep -rn debugger src" };
const withDebugger = (github) => github.openPullRequest({ files: { "src/a.js": "debugger;\n" } });

describe.skipIf(!hasGh("the repair of CI"))("red CI", () => {
  test("is waited for, repaired from its log, and the repair is reviewed", async () => {
    const files = { "src/b.js": "1;\n" };
    const settings = { files, jobs: LINT, ciDelay: { unlisted: 0, running: 12 } };
    const { github, pull, project, review, outcome } = await setUp(settings, withDebugger);
    const { code, stdout } = await review({ ci: "echo '1;' > src/a.js" });
    expect(code, stdout).toBe(0);
    expect(stdout).toContain("Waiting for CI");
    expect(project.brief("ci-1")).toMatch(
      /count for nothing.*The log of CI \/ lint, cut from \S+\n\$ ! grep -rn debugger src\nsrc\/a\.js:1:debugger;/s,
    );
    expect(project.runFile("ci-logs/ci-1.1.log")).toMatch(/^Current runner.*debugger.*orphan processes$/s);
    expect(subjectsOf(pull).slice(1)).toEqual(["Repair CI in round 2"]);
    expect(outcome()).toMatchObject({ ready: true, reviewedOid: pull.tip(), ci: { state: "passing" } });
    expect([github.count("RequestReview"), github.count("Log")]).toEqual([2, 1]);
  });

  test("is only reported if it is red on the base too, has no log or was cancelled", async () => {
    const red = (name, more = {}) => ({ name, conclusion: "FAILURE", ...more });
    const { github, pull, project, review, outcome } = await setUp({ baseChecks: [red("old")] });
    github.logs
      .set(1, jobLog("make", "boom", 1))
      .set(2, 410)
      .set(3, 403);
    pull.checks = [
      red("old", { databaseId: 1 }),
      red("expired", { databaseId: 2 }),
      red("hidden", { databaseId: 3 }),
      { context: "elsewhere", state: "FAILURE" },
      red("stopped", { conclusion: "CANCELLED", databaseId: 1 }),
    ];
    expect((await review({})).code).toBe(3);
    expect(outcome().message).toMatch(
      /base branch too: CI \/ old\..*no log.*: CI \/ expired, CI \/ hidden, elsewhere\..*cancelled.*: CI \/ stopped\./,
    );
    expect([project.state().tasks, github.count("Log")]).toEqual([[], 2]);
  });

  test.each([
    [["--max-retries", "2"], "converged", 1],
    [["--max-rounds", "2"], "max-rounds", 0],
  ])("that stays red ends the repairs at %j", async (flags, code, reviews) => {
    const { github, pull, review, outcome } = await setUp({ files: { "src/b.js": "" }, jobs: LINT }, withDebugger);
    expect((await review({ ci: "echo '1;' >> src/a.js" }, ...flags)).code).toBe(3);
    expect(subjectsOf(pull).slice(1)).toEqual(["Repair CI in round 1", "Repair CI in round 2"]);
    expect(outcome()).toMatchObject({ code, ready: false, message: expect.stringContaining(`as ${flags[0]} allows`) });
    expect(github.count("RequestReview")).toBe(reviews);
  });

  test("is not made green by an edit of its configuration", async () => {
    const files = {
      "src/b.js": "",
      ".github/workflows/ci.yml": "jobs:\n  lint:\n    steps:\n      - run: '! grep -rn debugger src'\n",
    };
    const { pull, review, outcome } = await setUp({ files, jobs: LINT }, withDebugger);
    const ci = "echo '    continue-on-error: true' >> .github/workflows/ci.yml";
    expect((await review({ ci }, "--max-retries", "1")).code).toBe(3);
    expect(subjectsOf(pull)).toHaveLength(1);
    expect(outcome().message).toContain("found no repair for: CI / lint");
  });

  test("that never ends is waited for no longer than a check", async () => {
    const { pull, review, resume, outcome } = await setUp();
    pull.checks = [{ name: "slow", conclusion: null }];
    expect((await review({}, "--check-timeout", "2s")).code).toBe(3);
    expect(outcome()).toMatchObject({ code: "converged", ready: false, ci: { state: "pending" } });
    pull.checks[0].conclusion = "SUCCESS";
    expect([(await resume()).code, outcome().ready]).toEqual([0, true]);
  });
});
