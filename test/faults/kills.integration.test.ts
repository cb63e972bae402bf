import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFailed, test, vi } from "vitest";
import { fix, repliesIn, setUp, subjectsOf } from "../pr/setup.js";
import { hasGh } from "../support/fake-github.mjs";
import { fuzzing } from "../support/fuzzing.mjs";
import { dice, momentFrom, runUntil } from "../support/killer.mjs";
import { testProject } from "../support/test-project.js";
import { Campaign } from "./kill-campaign.js";

vi.setConfig({ testTimeout: fuzzing(240_000).numRuns });

const IDS = ["a", "b", "c", "d", "e"];
const TASKS = IDS.map((id) => `- [ ] Create ${id}\n  - check: \`grep -q whole ${id}.txt\`\n`).join("");
// It leaves a process behind, and its file is half written for a while.
const WORKER = `sleep 600 > /dev/null 2>&1 &
id=$(echo "$LONGRUN_TASK_ID" | tr -d t | tr 1-5 a-e); echo half > $id.txt; sleep 0.02; echo whole > $id.txt`;
// A session that a kill cuts short counts toward this bound.
const UNBOUNDED = ["--max-iterations", "1000"];

/** Plays new rounds until so many kills have hit a live process. The long form makes 1,000 in all. */
function killing(name, kills, round) {
  test(name, async () => {
    const hits = {};
    const budget = {
      roll: dice(name.length),
      wanted: fuzzing(kills).numRuns,
      count({ reach }) {
        budget.wanted -= 1;
        hits[reach] = (hits[reach] ?? 0) + 1;
      },
    };
    let rounds = 0;
    for (; budget.wanted > 0; rounds += 1) await round(budget);
    if (process.env.LONGRUN_FAULTS) console.log(`${name}: ${JSON.stringify({ rounds, ...hits })}`);
  });
}

let latest;

function campaignIn(project, budget) {
  const campaign = (latest = new Campaign(project, budget));
  onTestFailed(() => {
    if (campaign === latest) console.log(campaign.story.slice(-5).join("\n"));
  });
  return campaign;
}

/** Five tasks, in a repository in which the user has an edit of their own. */
function fiveTasks(budget, ...flags) {
  const project = testProject({ "tasks.md": TASKS, "mine.txt": "committed\n" });
  project.write({ "mine.txt": "edited\n" });
  const start = ["run", "--tasks", "tasks.md", "--agent", project.agent(WORKER), ...UNBOUNDED, ...flags];
  return { project, start, campaign: campaignIn(project, budget) };
}

const doneIn = ({ tasks }) => IDS.filter((_, index) => tasks[index].state === "done");
const changesIn = (project) => project.git("status", "--porcelain").split("\n");
const ticksIn = (project) => [...project.read("tasks.md").matchAll(/\[x\] Create (\w)/g)].map(([, id]) => id);

async function runs(budget, ...flags) {
  const { project, start, campaign } = fiveTasks(budget, ...flags);
  await campaign.seeThrough(start, flags.length > 0 ? 100 : 60, (status) => {
    for (const id of doneIn(status)) expect(project.read(`${id}.txt`)).toBe("whole\n");
  });
  expect([doneIn(campaign.status), ticksIn(project), project.read("mine.txt")]).toEqual([IDS, IDS, "edited\n"]);
  const commits = project.git("log", "--format=%s").split("\n").sort();
  if (flags.includes("--commit")) {
    expect([commits, changesIn(project)]).toEqual([[...IDS.map((id) => `Create ${id}`), "Start"], ["M mine.txt"]]);
  } else {
    const changes = ["M mine.txt", " M tasks.md", ...IDS.map((id) => `?? ${id}.txt`)];
    expect([commits, changesIn(project)]).toEqual([["Start"], changes]);
  }
}

killing("a run", 4, (budget) => runs(budget));

killing("a run with three jobs", 4, (budget) => runs(budget, "--jobs", "3"));

killing("a run that commits", 4, (budget) => runs(budget, "--commit", "--jobs", String(1 + budget.roll(2))));

killing("rewinds", 3, async (budget) => {
  const commits = budget.roll(3) > 0;
  const { project, start, campaign } = fiveTasks(budget, ...(commits ? ["--commit"] : []));
  await campaign.command([...start, "--foreground"]);
  for (let turn = 0; turn < 30 && budget.wanted > 0; turn += 1) {
    const [before, target] = [doneIn(campaign.status), 1 + budget.roll(IDS.length)];
    await campaign.command(["rewind", `t${target}`], 60);
    const done = doneIn(campaign.status);
    expect([before, IDS.slice(0, target)]).toContainEqual(done);
    expect([IDS.filter((id) => project.has(`${id}.txt`)), ticksIn(project)]).toEqual([done, done]);
    if (commits) expect(project.git("status", "--porcelain", "--", ":!mine.txt")).toBe("");
  }
  await campaign.command(["resume", "--foreground"]);
  expect(IDS.map((id) => project.read(`${id}.txt`))).toEqual(IDS.map(() => "whole\n"));
  expect(project.git("log", "--format=", "--name-only", "--", "mine.txt")).toBe("mine.txt");
  // The user's edit was there from the start, so it is in every checkpoint.
  expect(project.read("mine.txt")).toBe("edited\n");
});

killing("installs and uninstalls", 2, async (budget) => {
  const project = testProject();
  const { HOME } = project.env;
  const theirs = { ".claude/settings.json": '{"model": "x"}', ".claude.json": "", ".codex/config.toml": 'model = "x"' };
  for (const [path, text] of Object.entries(theirs)) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true });
    writeFileSync(join(HOME, path), text);
  }
  const look = () => {
    const read = (path) => (statSync(path).isFile() ? readFileSync(path, "utf8") : "a folder");
    return Object.fromEntries(readdirSync(HOME, { recursive: true }).map((name) => [name, read(join(HOME, name))]));
  };
  const [install, before] = [["install", "copilot", "claude", "codex", "vscode", "dsh"], look()];
  await project.longrun(...install);
  const after = look();
  const folders = [HOME, ...Object.keys(after).flatMap((name) => (after[name] === "a folder" ? join(HOME, name) : []))];
  for (let turn = 0; turn < 10 && budget.wanted > 0; turn += 1) {
    const moment = { ...momentFrom(budget.roll, 32), of: undefined };
    if ((await runUntil(project, turn % 2 ? install : ["uninstall"], moment, folders)).isKilled) budget.count(moment);
    const now = look();
    for (const name of Object.keys(after).filter((one) => !one.endsWith("installed.json")))
      expect([before[name], after[name]], name).toContain(now[name]);
  }
  expect((await project.longrun("uninstall")).code).toBe(0);
  expect(look()).toEqual(before);
});

if (hasGh("kills in the rounds of a review"))
  killing("the rounds of a review", 3, async (budget) => {
    const about = (...ids) => ({ comments: ids.map((id) => ({ path: `${id}.txt`, body: `${id} is wrong` })) });
    const { github, pull, project, reviewer } = await setUp({ reviews: [about("a", "b"), {}], reviewDelay: 0 });
    const findings = ["a", "b"].map((id) => fix(`${id} is wrong`, `echo right > ${id}.txt`));
    const start = ["pr", "1", "--check", "true", ...reviewer({ findings }), ...UNBOUNDED];
    const { path } = github.repository("acme/widgets");
    await campaignIn(project, budget).seeThrough(start, 100, () => {
      // Here the server's git is LongRun's child. The real one would not die with it.
      for (const lock of ["HEAD.lock", "refs/heads/feature.lock"].map((name) => join(path, name)))
        if (existsSync(lock)) rmSync(lock, { force: true });
    });
    expect(subjectsOf(pull).slice(1)).toEqual(["Address the findings of review round 1"]);
    expect(pull.threads.map((thread) => [repliesIn(thread).length, thread.isResolved])).toEqual(
      Array(2).fill([1, true]),
    );
    expect([project.git("rev-parse", "HEAD"), project.git("status", "--porcelain")]).toEqual([pull.tip(), ""]);
    expect([github.count("RequestReview"), project.state().pullRequest.outcome.code]).toEqual([2, "converged"]);
  });
