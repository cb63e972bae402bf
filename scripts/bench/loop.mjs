import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LONGRUN } from "../../test/support/project.mjs";
import { checkOf, gaps, inProject, median, nodeAgent, ratio, runToEnd, taskFile, timed } from "./measure.mjs";

const supervised = (count) =>
  inProject({}, async (project) => {
    await runToEnd(project, "--tasks", taskFile(project, count), "--agent", `cmd:${nodeAgent(project)}`);
    return gaps(project);
  });

export async function sessions() {
  const bare = await inProject({}, (project) => {
    const round = `echo brief | LONGRUN_TASK_ID=t$n ${nodeAgent(project)}; ${checkOf("t$n")}; git add -A; git commit -qm t$n`;
    timed(project, ["sh", "-ec", `for n in $(seq 40); do ${round}; done`]);
    return gaps(project);
  });
  return [ratio("Session to session / a shell loop", median(await supervised(40)), median(bare), 1.5)];
}

export async function growth() {
  const [short, long] = [await supervised(200), await supervised(2000)];
  return [
    ratio("Task 200 / task 1", median(short.slice(-15)), median(short.slice(0, 15)), 1.5),
    ratio("Task 2,000 / task 200", median(long.slice(-15)), median(short.slice(-15)), 3),
  ];
}

export function large() {
  const entries = Array.from({ length: 20_000 }, (_, n) => [`src/${n % 200}/${n}.txt`, `${n}\n`.padEnd(2000, "x")]);
  return inProject(Object.fromEntries(entries), async (project) => {
    const commit = (n) => timed(project, ["sh", "-ec", `echo ${n} > bare-${n}.txt; git add -A && git commit -qm ${n}`]);
    const bare = Array.from({ length: 15 }, (_, n) => commit(n));
    // With an agent and a check that take no time, all that lies between two sessions is acceptance.
    const agent = `cmd:date +%s%3N >> "$OUTSIDE/starts"; echo x > $LONGRUN_TASK_ID.txt`;
    await runToEnd(
      project,
      "--tasks",
      taskFile(project, 15, (id) => `test -s ${id}.txt`),
      "--agent",
      agent,
    );
    return [ratio("Accepting among 20,000 files / git commit", median(gaps(project)), median(bare), 3)];
  });
}

export async function jobs() {
  const withJobs = (count, check) =>
    inProject({}, (project) => {
      const agent = `cmd:${nodeAgent(project, 2000)}`;
      return runToEnd(project, "--tasks", taskFile(project, 8, check), "--jobs", count, "--agent", agent);
    });
  const row = async (name, check) =>
    ratio(name, await withJobs("1", check), await withJobs("4", check), 3.6, { atLeast: true });
  return [
    await row("Eight 2 s tasks: one job / four", checkOf),
    await row("The same, with checks that take no time", (id) => `test -s ${id}.txt`),
  ];
}

export function checkRuns() {
  return inProject({}, async (project) => {
    const tasks = taskFile(project, 4, (id) => `echo ${id} >> "$OUTSIDE/runs"; test -s ${id}.txt`);
    await runToEnd(project, "--tasks", tasks, "--jobs", "4", "--agent", `cmd:${nodeAgent(project)}`);
    const runs = readFileSync(join(project.outside, "runs"), "utf8").match(/t1/g).length;
    return [{ name: "Runs of one task's check under --jobs", value: runs, target: "≤ 3", holds: runs <= 3 }];
  });
}

/** 100 test files, which take 30 s one after another. */
export function newTest() {
  const testOf = (claim) => `const { test } = require("node:test");
    test("it", async () => { await new Promise((go) => setTimeout(go, 250)); require("node:assert")(${claim}); });`;
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`test/${n}.test.js`, testOf("true")]));
  const scripts = { test: "node --test --test-concurrency=1" };
  return inProject({ ...files, "package.json": { scripts }, "lib.js": "" }, async (project) => {
    const suite = timed(project, ["npm", "test"]);
    const work = `echo "exports.isNew = true;" > lib.js; echo '${testOf('require("../lib.js").isNew')}' > test/new.test.js`;
    await runToEnd(project, "Add isNew", "--no-plan", "--require", "tested", "--agent", project.agent(work));
    const [submitted, accepted] = ["task.submitted", "task.accepted"].map((type) => project.events(type)[0].at);
    return [
      ratio("Accepting a new test / one run of the suite", Date.parse(accepted) - Date.parse(submitted), suite, 1.3),
    ];
  });
}

export function memory() {
  return inProject({}, async (project) => {
    const peakFile = join(project.outside, "peak");
    const notePeak = `import fs from "node:fs"; process.on("exit", () => fs.writeFileSync(${JSON.stringify(peakFile)}, "" + process.resourceUsage().maxRSS))`;
    const agent = "cmd:head -c 200000000 /dev/zero | tr '\\0' x; echo x > t1.txt";
    const run = ["--foreground", "--tasks", taskFile(project, 1), "--agent", agent];
    timed(project, ["node", "--import", `data:text/javascript,${notePeak}`, LONGRUN, "run", ...run]);
    const megabytes = Math.round((Number(readFileSync(peakFile, "utf8")) * 1024) / 1e6);
    return [
      {
        name: "Peak memory, 200 MB on one line",
        value: `${megabytes} MB`,
        target: "≤ 100 MB",
        holds: megabytes <= 100,
      },
    ];
  });
}
