import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFailed, test, vi } from "vitest";
import { Campaign } from "../faults/kill-campaign.js";
import { hasGh } from "../support/fake-github.mjs";
import { fuzzing } from "../support/fuzzing.mjs";
import { dice } from "../support/killer.mjs";
import { fix, repliesIn, setUp, subjectsOf } from "./setup.js";

vi.setConfig({ testTimeout: fuzzing(300_000).numRuns });

/** From an issue through a repair of CI and a fix, which the recap then reverts and corrects. */
async function story() {
  const reviews = [{ comments: [{ path: "a.txt", body: "wrong" }] }];
  const world = await setUp({ jobs: { lint: "! grep bad new.txt" }, reviews, reviewDelay: 0 }, () => undefined);
  const { github, project, reviewer } = world;
  github.addIssue({ title: "Add a file" });
  const script = {
    mission: "echo bad > new.txt",
    ci: "echo good > new.txt",
    findings: [fix("wrong", "echo right > a.txt")],
    recap: { recap: "REVERT-AND-SHIP", reason: "It has grown.", revert: [2] },
  };
  const terms = ["--no-plan", "--check", "test -e new.txt", "--recap-every", "2", "--max-iterations", "1000"];
  const expectEachOnce = () => {
    const [pull] = github.pulls;
    const later = ["Repair CI in round 1", "Address the findings of review round 2", "Revert review round 2"];
    expect(subjectsOf(pull).slice(1)).toEqual(later);
    expect(repliesIn(pull.threads[0]).map((text) => /Fixed|Correction/.exec(text)![0])).toEqual([
      "Fixed",
      "Correction",
    ]);
    expect(["Open", "RequestReview", "Resolve", "Reopen"].map((write) => github.count(write))).toEqual([1, 1, 1, 1]);
    expect([pull.threads[0].isResolved, pull.body.match(/^Closes.*/gm)]).toEqual([false, ["Closes #1"]]);
    expect(project.state().pullRequest).toMatchObject({
      requests: 1,
      outcome: { code: "reverted", ci: { state: "passing" } },
    });
    expect([project.git("rev-parse", "HEAD"), project.git("status", "--porcelain")]).toEqual([pull.tip(), ""]);
  };
  return { ...world, start: ["run", "--issue", "1", "--pr", ...terms, ...reviewer(script)], expectEachOnce };
}

describe.skipIf(!hasGh("kills between an issue and its pull request"))("nothing is posted or pushed twice", () => {
  test("after a kill at each request that the new steps make", async () => {
    const { github, project, start, expectEachOnce } = await story();
    let [command, kills]: [any, number] = [undefined, 0];
    const kill = () => command.child.kill("SIGKILL") && command.done;
    for (const operation of ["Open", "Log", "RequestReview", "Reopen"]) github.after(operation, kill);
    github.after("Reply", kill, { skip: 1 });
    for (let args = start; ; args = ["resume"], kills++) {
      command = project.start([...args, "--foreground"]);
      if ((await command.done).code !== null) break;
    }
    expect([kills, (await command.done).code], command.output.stdout).toEqual([5, 0]);
    expectEachOnce();
  });

  test("after kills at any moment", async () => {
    const budget = { roll: dice(19), wanted: fuzzing(6).numRuns, count: () => budget.wanted-- };
    while (budget.wanted > 0) {
      const { github, project, start, expectEachOnce } = await story();
      const campaign = new Campaign(project, budget);
      onTestFailed(() => console.log(campaign.story.slice(-3).join("\n")));
      const { path } = github.repository("acme/widgets");
      await campaign.seeThrough(start, 300, () => {
        // Here the server's git is LongRun's child. The real one would not die with it.
        const refs = existsSync(join(path, "refs/heads/longrun")) ? readdirSync(join(path, "refs/heads/longrun")) : [];
        for (const name of ["HEAD.lock", ...refs.map((ref) => `refs/heads/longrun/${ref}`)])
          if (name.endsWith(".lock")) rmSync(join(path, name), { force: true });
      });
      expectEachOnce();
    }
  });
});
