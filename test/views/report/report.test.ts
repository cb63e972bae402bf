import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { newPullRequest, withRoundOver } from "../../../src/core/pull-request-rules.js";
import { FLEET_QUEUE } from "../../../src/core/queries.js";
import { speaker } from "../../../src/core/words/index.js";
import { gitOf } from "../../../src/engine/checkout.js";
import { reportOf } from "../../../src/views/report/data.js";
import { htmlReport } from "../../../src/views/report/html.js";
import { markdownReport } from "../../../src/views/report/markdown.js";
import { sampleRun } from "./sample-run.js";

const MINUTE_MS = 60_000;
const TWO = [
  { id: "model", title: "Add the model", checks: ["test model"] },
  { id: "api", title: "Add the API", checks: ["test api"], dependsOn: ["model"] },
];

const htmlOf = (run, state?) => htmlReport(run, gitOf(run), state);

async function sample(given = {}) {
  const made = await sampleRun({ tasks: TWO, ...given });
  onTestFinished(() => rmSync(made.root, { recursive: true, force: true }));
  return { ...made, report: () => reportOf(made.run, made.run.state, { git: gitOf(made.run), room: 60_000 }) };
}

async function night() {
  const made = await sample();
  await made.attempt("model", 10);
  await made.accept("model", { "model.js": "one\n-- two\n" });
  await made.attempt("api", 20, { where: "builder-2" });
  await made.refuse("api", "`test api` fails", "expected 404");
  await made.after(0, { type: "run.waiting", until: "2026-03-02T00:00:00Z", why: "a limit" });
  await made.after(45, { type: "models.listed", models: {} });
  await made.attempt("api", 5, { model: "sonnet" });
  await made.accept("api", { "model.js": "one\n++ three\n" });
  return made;
}

describe("a run that completed", () => {
  test("answers the four questions", async () => {
    const made = await night();
    await made.complete();
    const { verdict, answers, needs } = await made.report();
    expect([verdict, ...answers.map(({ answer }) => answer)]).toEqual([
      "Complete",
      "2 of 2 tasks",
      "2 of 2 proven",
      "$3.50",
      "No",
    ]);
    expect(needs).toEqual([]);
  });

  test("gives each task its own checks, diff and sessions", async () => {
    const [model, api] = (await (await night()).report()).tasks;
    expect(model.size).toMatchObject({ added: 2, removed: 0 });
    expect(api.diffs[0].files).toMatchObject([
      { path: "model.js", added: 1, removed: 1, text: expect.stringContaining("\n--- two\n+++ three\n") },
    ]);
    expect(api.checks).toMatchObject([{ name: "test api", before: false, after: true }]);
    expect(api.sessions.map(({ who, where }) => `${who} ${where}`)).toEqual([
      "claude:opus builder-2",
      "claude:sonnet workspace",
    ]);
  });

  test("accounts for the time and the money", async () => {
    const { spans, spending, refusals } = await (await night()).report();
    expect(spans.map(({ kind, ms, tasks }) => `${kind} ${ms / MINUTE_MS} ${tasks}`.trim())).toEqual([
      "checking 1",
      "working 10 model",
      "checking 2 model",
      "working 20 api",
      "checking 2 api",
      "waiting 45",
      "working 5 api",
      "checking 2 api",
    ]);
    expect(spending[1].slice(1).map((row) => `${row[0]} ${row.at(-1)}`)).toEqual(["model $1.00", "api $2.50"]);
    expect(spending[0][1]).toEqual(["claude:opus (worker)", "1", "1", "2", "30m", "270,000", "$3.00"]);
    expect(refusals).toMatchObject([{ task: "api", attempt: 1, message: "`test api` fails", detail: "expected 404" }]);
  });
});

test("the time in which a supervisor was dead is no work", async () => {
  const made = await sample();
  await made.begin("model");
  await made.after(600, { type: "run.resumed", options: made.run.state.options, branch: null, asked: true });
  expect((await made.report()).spans.at(-1)).toMatchObject({ kind: "paused", ms: 600 * MINUTE_MS });
});

test("one session for all tasks is not charged to the first, and its checks are no work", async () => {
  const made = await sample({ tasks: ["a", "b"].map((id) => ({ id, title: id })) });
  await made.begin("a");
  await made.after(2, { type: "session.moved", task: "a", asks: true });
  await made.after(1, { type: "session.moved", task: "b", asks: false });
  const ending = { ending: { kind: "finished" }, spend: {}, timeMs: 360_000 };
  await made.after(3, { type: "session.ended", role: "worker", task: "a", agent: "claude", ...ending });
  await made.after(4, { type: "run.paused", reason: { code: "stopped", message: "Stopped" } });
  const { spans, spending } = await made.report();
  expect(spans.slice(1).map(({ kind, tasks, ms }) => `${kind} ${tasks} ${ms / 60_000}`)).toEqual([
    "working a 2",
    "checking a 1",
    "working b 3",
    "checking b 4",
  ]);
  expect(spending[1][1].slice(0, 3)).toEqual(["worker", "1", "6m"]);
});

test("a run that is carried on by hand asks for no decision, and names no cost", async () => {
  const made = await sample({ tasks: [{ id: "a", title: "Search" }] });
  await made.after(1, { type: "run.paused", reason: { code: "hosted", message: "By hand" } });
  const { needs, answers } = await made.report();
  expect([needs, answers[2].answer, answers[3].answer]).toEqual([[], "–", "No"]);
});

test("a run in review names no next step", async () => {
  const made = await sample({ tasks: [{ id: "a", title: "Search" }], options: { pr: true } });
  await made.attempt("a", 1);
  await made.accept("a", { "a.js": "a" });
  const { verification } = made.run.state;
  const report = await reportOf(made.run, { ...made.run.state, verification: { ...verification, state: "passed" } });
  expect([report.verdict, report.answers[0].details]).toEqual(["Checked, and in review", ["nothing left to do"]]);
});

test("a forced run does not pass for a verified one", async () => {
  const made = await sample();
  await made.accept("model", { "model.js": "one\n" });
  await made.complete(true);
  const { verdict, tone, answers, tasks } = await made.report();
  expect([verdict, tone, tasks[0].tone]).toEqual(["Complete, but forced", "doubt", "doubt"]);
  expect(answers.slice(0, 2)).toMatchObject([{ details: ["1 not done"] }, { answer: "Forced" }]);
  expect(await markdownReport(made.run)).toContain("`test model`: failed → failed");
});

test("a blocked run asks its question before anything else, with a command that is safe to paste", async () => {
  const made = await sample({ tasks: [{ id: "a;b", title: "Search" }] });
  await made.after(
    1,
    { type: "task.blocked", task: "a;b", question: "Which index?" },
    { type: "run.blocked", reason: { code: "task-blocked", message: "Task a;b is blocked" } },
  );
  const [
    {
      commands: [command],
    },
  ] = (await made.report()).needs;
  expect(execFileSync("sh", ["-c", command.replace("longrun", "printf '%s|'")], { encoding: "utf8" })).toBe(
    `steer|--task|a;b|YOUR ANSWER|--run|${made.run.state.runId}|`,
  );
  expect(await htmlOf(made.run)).toMatch(/Which index\?.*<h2>Tasks/s);
  expect(await markdownReport(made.run)).toMatch(/Which index\?.*## Tasks/s);
});

test("the next step of a paused run names it, and that of a finished worktree run is to apply it", async () => {
  const made = await sample({ options: { worktree: true } });
  const commands = async () => (await made.report()).needs.flatMap((need) => need.commands);
  await made.after(1, { type: "run.paused", reason: { code: "stopped", message: "Stopped by release 0.1" } });
  expect(await commands()).toEqual(["longrun resume --run 20260301-220000-sample"]);
  await made.complete();
  expect(await commands()).toEqual(["longrun apply --run 20260301-220000-sample"]);
});

test("both reports hold what a reviewer asks for, with changed tests first", async () => {
  const made = await night();
  await made.after(
    0,
    { type: "note.added", note: { kind: "decision", text: "Use SQLite", why: "It is installed", task: "model" } },
    { type: "remark.made", remark: { kind: "sandbox", message: "The sandbox refused example.invalid" } },
  );
  const [model, api] = made.run.state.tasks;
  const changed = [{ task: "api", field: "checks", before: ["test mode"], after: ["test standard"] }];
  const state = {
    ...made.run.state,
    tasks: [
      model,
      {
        ...api,
        proof: { checks: [], tests: ["gives 404"] },
        changedTests: [{ file: "old.test.js", tests: ["gives 400"] }],
      },
    ],
    steering: [{ text: "Call it standard" }, { task: "api", question: "Which code?", text: "404" }],
    planning: { ...made.run.state.planning, assumptions: ["Ids are numbers"] },
    planChanges: [{ at: "", why: { message: "You steered" }, added: ["docs"], removed: [], changed }],
    dropped: [{ ...model, id: "cache", title: "Add a cache" }],
  };
  const wanted = [
    "Ids are numbers",
    "Which code?",
    "You answered: 404",
    "Call it standard",
    "Use SQLite",
    "It is installed",
  ];
  wanted.push("Added: docs", "test standard", "Add a cache", "The sandbox refused", "attempt 1");
  for (const text of [await htmlOf(made.run, state), await markdownReport(made.run, state)]) {
    expect(wanted.filter((part) => !text.includes(part))).toEqual([]);
    expect(text).toMatch(/old\.test\.js.*gives 400.*Add the model.*gives 404/s);
  }
});

test("a check that proves a task gives the names of the tests that it turned green", async () => {
  const { run } = await night();
  const [model] = run.state.tasks;
  const entry = [{ ...model.entry[0], failed: ["saves", "loads"] }];
  const tasks = [{ ...model, entry, proof: { checks: ["test model", "npm test"], tests: [] } }];
  expect((await reportOf(run, { ...run.state, tasks })).tasks[0].proof).toEqual(["saves", "loads", "npm test"]);
});

test("a Chinese mission gets a Chinese report", async () => {
  const { run } = await sample({ mission: "为博客添加文章接口" });
  expect(await htmlOf(run)).toMatch(/<html lang="zh">.*可信吗/s);
  expect(await markdownReport(run)).toContain("## 任务");
});

test("a Chinese report tells its review rounds and the fleet's queue in Chinese", async () => {
  const made = await sample({ mission: "为博客添加文章接口" });
  await made.attempt("model", 1, { where: FLEET_QUEUE });
  const ref = { host: "github.localhost", owner: "acme", name: "blog", number: 1 };
  const pullRequest = withRoundOver(newPullRequest({ url: "", ref, purpose: "", head: "" }));
  const html = await htmlOf(made.run, { ...made.run.state, pullRequest });
  expect(html).toContain(speaker("zh")("pr.round.no-findings"));
  expect(html).toContain(speaker("zh")("status.in-queue"));
});

test("agents' text stays text, and secrets stay out", async () => {
  const text = "<script>alert(1)</script> ![x](http://example.invalid/x.png) \u001b[2J @someone";
  const made = await sample({
    name: text,
    tasks: [{ id: "t", title: text, checks: ["t hunter2-hunter2"] }],
    env: { API_KEY: "hunter2-hunter2" },
  });
  await made.attempt("t", 1, { summary: text });
  await made.refuse("t", text, text);
  await made.accept("t", { "<b>.js": `${text}\nhunter2-hunter2\n` }, { verdict: { score: 8, suggestions: [text] } });
  await made.after(0, {
    type: "documents.listed",
    sources: [{ url: "javascript:alert(1)", kind: "web", usedIn: [] }],
    artifacts: [],
  });
  const [html, markdown] = [await htmlOf(made.run), await markdownReport(made.run)];
  for (const unwanted of ["<script", "<img", "\u001b", "hunter2", 'href="javascript']) {
    expect(html + markdown).not.toContain(unwanted);
  }
  expect(html).toContain("&lt;script>alert(1)");
  expect(markdown).not.toMatch(/!\[|@someone/);
});

test("a huge diff is cut, says so and hides no file, and a lost one is no fault", async () => {
  const made = await sample();
  await made.accept("model", { "big.txt": "a line of text\n".repeat(200_000), "最后 one.txt": "small\n" });
  const html = await htmlOf(made.run);
  expect(html.length).toBeLessThan(200_000);
  expect(html).toMatch(/\+200000.*Cut here: \d+ more lines.*最后 one\.txt.*\+small/s);

  const lost = await sample();
  await lost.accept("model", { "model.js": "one\n" });
  const { tree } = lost.run.state.tasks[0].work;
  await lost.accept(
    "api",
    { "api.js": "two\n" },
    { work: { base: lost.run.state.start.tree, tree: "0".repeat(40), files: ["x"] } },
  );
  rmSync(join(lost.root, ".git", "objects", tree.slice(0, 2), tree.slice(2)));
  expect(await htmlOf(lost.run)).toContain("The diff is no longer in this repository.");
});

test("the Markdown of a long run fits a pull request, and keeps what is blocked", async () => {
  const tasks = Array.from({ length: 900 }, (_, n) => ({
    id: `t${n}`,
    title: "Words ".repeat(15),
    checks: [`t ${n}`],
  }));
  const made = await sample({ tasks });
  await made.after(1, { type: "task.blocked", task: "t899", question: "Why?" });
  const markdown = await markdownReport(made.run);
  expect(markdown.length).toBeLessThan(60_000);
  expect(markdown).toMatch(/\*\*blocked\*\* t899.*and \d+ more/s);
});
