import { describe, expect, test } from "vitest";
import { mayBeDone } from "../../src/core/acceptance.js";
import { green, NO_EDITS, red, runWith, task } from "./run-in-memory.js";

const JUDGE = { agents: ["copilot"] };
const YES = { verdict: { score: 9, suggestions: [] } };
const NO = { verdict: { score: 2, suggestions: [] }, refusal: { kind: "judge", message: "No", detail: "" } };
const OUT = { problem: { message: "No credits" }, isHeld: false };

const unproven = { verified: [] };
const tested = {
  ...unproven,
  oldCode: { codeChanged: true, testsFail: true, proof: { checks: ["npm test"], tests: ["new"] } },
};
const breaks = (more = {}) => ({
  guard: {
    ...NO_EDITS,
    failures: [{ ...red("npm test", "old"), withOriginals: ["a.test.js"] }],
    broken: [{ file: "a.test.js", tests: ["old"] }],
    edited: ["a.test.js"],
    ...more,
  },
});
const changesBehaviour = { ...breaks(), oldCode: { codeChanged: true, testsFail: true } };
const noCheck = [task("a", { checks: [] })];

/** `done verified`, or the state, the kind of refusal and the retries used. */
function outcome(run) {
  const { state, evidence, refusal, retries, approvable, submission } = run.task("a");
  if (submission?.awaits) return `awaits ${submission.awaits}`;
  return state === "done"
    ? evidence
    : [state, refusal?.kind, retries, approvable && "approvable"].filter((part) => part !== undefined).join(" ");
}

// biome-ignore format: a rule a line
test.each([
  ["a check that turns green", {}, "verified"],
  ["a red check", { facts: { own: [red("check a")] } }, "pending check 1"],
  ["a broken decision", { facts: { brokenDecisions: [{ message: "No" }] } }, "pending decision 1"],
  ["a suite that turns red", { facts: { runWide: [red("npm test", "x")] } }, "pending regression 1"],
  ["an old failure", { suite: red("npm test", "old"), facts: { runWide: [red("npm test", "old")] } }, "verified"],
  ["a new failure beside an old one", { suite: red("npm test", "old"), facts: { runWide: [red("npm test", "old", "new")] } }, "pending regression 1"],
  ["a red suite that no longer reaches a test", { suite: { ...red("npm test"), ran: 3 }, facts: { runWide: [red("npm test")] } }, "pending regression 1"],
  ["tests that fail on the old code", { facts: tested }, "tested"],
  ["no proof and no judge", { facts: unproven }, "unverified"],
  ["code that knows of its tests", { facts: { testAwareness: { message: "It asks" } } }, "unverified"],
  ["a check that may have been redefined", { facts: { guard: { ...NO_EDITS, mayDefineChecks: ["Rakefile"] } } }, "unverified"],
  ["a check that turns green on the same files", { tree: "start", facts: { hasChanged: false } }, "unverified"],
  ["no change and no judge", { tasks: noCheck, facts: { ...unproven, hasChanged: false } }, "pending no-change 1 approvable"],
  ["only skipped tests", { facts: { ...unproven, runWide: [green("npm test", { skipped: 2 })], oldCode: { codeChanged: false, testsFail: false } } }, "pending no-change 1"],
  ["a hook that refuses the commit", { facts: { delivery: { refusal: { kind: "commit", message: "No", detail: "" } } } }, "pending commit 1"],

  ["no proof, and the default judge agrees", { options: JUDGE, facts: { ...unproven, judge: YES } }, "judged"],
  ["no proof, and the default judge does not", { options: JUDGE, facts: { ...unproven, judge: NO } }, "pending judge 1 approvable"],
  ["no proof, and the default judge is out", { options: JUDGE, facts: { ...unproven, judge: OUT } }, "unverified"],
  ["no change, and the default judge agrees", { options: JUDGE, tasks: noCheck, facts: { ...unproven, hasChanged: false, judge: YES } }, "judged"],
  ["no proof with --judge none", { options: { ...JUDGE, judge: "none" }, facts: unproven }, "unverified"],
  ["proof, which costs no judge", { options: JUDGE, facts: tested }, "tested"],
  ["proof that a named judge refuses", { options: { judge: "codex" }, facts: { judge: NO } }, "pending judge 1 approvable"],
  ["a named judge that is out", { options: { judge: "codex" }, facts: { judge: OUT } }, "awaits judge"],

  ["a bent test", { facts: breaks() }, "pending guard 1 approvable"],
  ["a bent test, which no judge sees", { options: JUDGE, facts: { ...breaks(), oldCode: { codeChanged: false, testsFail: false } } }, "pending guard 1 approvable"],
  ["tests that stop running", { facts: breaks({ failures: [{ ...red("npm test"), withOriginals: [] }] }) }, "pending guard 1"],
  ["changed behaviour and no judge", { facts: changesBehaviour }, "blocked guard 0 approvable"],
  ["changed behaviour that a judge approves", { options: JUDGE, facts: { ...changesBehaviour, judge: YES } }, "judged"],
  ["a red test that is deleted, whatever a judge might say", { options: JUDGE, suite: red("npm test", "old"), facts: { ...changesBehaviour, ...breaks({ lost: ["old"] }) } }, "pending guard 1 approvable"],
  ["a replaced runner", { options: JUDGE, suite: green("npm test", { ran: 4 }), facts: { ...breaks({ failures: [{ ...red("npm test"), withOriginals: ["package.json"] }], definitions: ["package.json"] }), judge: YES } }, "judged"],
  ["an edit of CI's files", { facts: { guard: { ...NO_EDITS, ciFiles: [".github/workflows/ci.yml"] } } }, "blocked guard 0 approvable"],
  ["changed behaviour that the user approved", { submission: { approved: true }, facts: breaks() }, "judged"],
  ["a red check that the user approved", { submission: { approved: true }, facts: { own: [red("check a")] } }, "pending check 1"],

  ["--require tested, with a check", { options: { require: "tested" } }, "verified"],
  ["--require tested, with no proof", { options: { ...JUDGE, require: "tested" }, facts: unproven }, "pending evidence 1 approvable"],
  ["--require verified, with tests", { options: { require: "verified" }, facts: tested }, "pending evidence 1 approvable"],
  ["--require judged, with a judge", { options: { ...JUDGE, require: "judged" }, facts: { ...unproven, judge: YES } }, "judged"],
  ["--require judged, with none", { options: { require: "judged" }, facts: unproven }, "pending evidence 1 approvable"],
  ["--require verified, approved", { options: { require: "verified" }, submission: { approved: true }, facts: unproven }, "judged"],

  ["`blocked` on green checks", { submission: { outcome: "blocked", detail: "I only stubbed it" } }, "blocked 0 approvable"],
  ["`partial` on green checks", { submission: { outcome: "partial" } }, "pending 0 approvable"],
  ["`partial` with no change", { submission: { outcome: "partial" }, facts: { own: [red("check a")], sessionHasChanged: false } }, "pending no-change 1"],
  ["a stop after the work was done", { submission: { outcome: "interrupted" } }, "verified"],
  ["a stop before that", { submission: { outcome: "interrupted" }, facts: { own: [red("check a")] } }, "pending 0"],
  ["a limit, with no check to tell", { tasks: noCheck, submission: { outcome: "limited" } }, "pending 0"],
  ["a time-out", { submission: { outcome: "timed-out", detail: "Slow" }, facts: { own: [red("check a")] } }, "pending timed-out 1"],
])("%s", (_, { tasks = [task("a")], options, suite, submission, tree, facts }, expected) => {
  expect(outcome(runWith(tasks, options, suite).submit("a", submission, tree).decide("a", facts))).toBe(expected);
});

test("cheap facts come first, and a red check asks for no others", () => {
  const run = runWith([task("a")]);
  expect(run.refuse("a", "one").asked).toEqual(["brokenDecisions", "own", "harm"]);
  expect(run.accept("a").asked.join(" ")).toBe(
    "brokenDecisions own runWide guard verified testAwareness harm delivery",
  );
});

test("a worker that fixes one of eight tests a session keeps its retries", () => {
  const failing = "12345678".split("");
  const run = runWith([task("a")]).record({
    type: "tasks.entered",
    tasks: ["a"],
    checks: [red("check a", ...failing)],
  });
  for (let left = 7; left > 0; left -= 1) run.refuse("a", `tree ${left}`, ...failing.slice(0, left));
  expect(run.task("a")).toMatchObject({ state: "pending", retries: 0, iterations: 7 });
  expect(run.refuse("a", "other", "new").task("a").retries).toBe(1);
});

test("work that its worker doubted is not taken later on the word of its checks", () => {
  const run = runWith([task("a")])
    .submit("a", { outcome: "blocked", detail: "A stub" })
    .decide("a")
    .resume();
  expect(mayBeDone(run.state)).toEqual([]);
  expect(outcome(run.submit("a", { outcome: "interrupted" }).decide("a"))).toBe("pending 0 approvable");
  expect(outcome(run.submit("a").decide("a"))).toBe("verified");
});

test("the task is not blamed for a failure that the user's own edit brought", () => {
  const run = runWith([task("a")]);
  run.record({
    type: "run.reconciled",
    tree: "mine",
    recheck: [],
    agreed: { ...run.state.agreed, tree: "mine", seen: "start" },
  });
  const broken = [red("npm test", "theirs")];
  expect(outcome(run.submit("a").decide("a", { runWide: broken, before: broken }))).toBe("verified");
});

describe("a judge is bounded through every front door", () => {
  const byHand = (run, tree, outcome = "done") =>
    run.record({
      type: "task.submitted",
      task: "a",
      submission: { outcome, from: "start" },
      work: { base: "start", tree, inTree: true },
    });

  test("the same work is not judged twice", () => {
    const run = runWith([task("a")], { judge: "codex" })
      .submit("a")
      .decide("a", { judge: NO });
    expect(byHand(run, "a", "recheck").decide("a").asked).not.toContain("judge");
  });

  test("a task that is out of retries is not judged again, though its checks still can accept it", () => {
    const run = runWith([task("a")], { ...JUDGE, maxRetries: 0 })
      .submit("a")
      .decide("a", { ...unproven, judge: NO });
    expect(outcome(byHand(run, "more").decide("a", unproven))).toBe("blocked judge 1 approvable");
    expect(outcome(byHand(run, "fixed").decide("a"))).toBe("verified");
  });
});
