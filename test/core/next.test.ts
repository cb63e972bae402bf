import { describe, expect, test } from "vitest";
import { apply } from "../../src/core/apply.js";
import { newRun, taskSpec } from "../../src/core/new-run.js";
import { next } from "../../src/core/next.js";
import { Options } from "../../src/core/options.js";
import { exitCodeOf } from "../../src/core/queries.js";
import { RunState } from "../../src/core/state.js";

const AT = "2026-03-01T09:00:00.000Z";
const yardstick = { original: "start", latest: "start" };
const green = (name) => ({ kind: "command", name, passed: true, output: "", failed: [], ran: null });
const red = (name, ...failed) => ({ ...green(name), passed: false, failed });
const task = (id, more = {}) => taskSpec(id, id, { checks: [`check ${id}`], ...more });

/** A run in memory. Its methods record what the supervisor's operations would. */
function runWith(tasks, options = {}, suite = green("npm test")) {
  const terms = { runId: "run", name: "run", mission: "Work", testCommand: "npm test", branch: "main", at: AT };
  const run = {
    state: newRun({ ...terms, options: Options.parse({ agents: ["cmd:work"], plan: false, ...options }) }),
    next: () => next(run.state, Date.parse(AT)),
    record(...events) {
      for (const event of events) run.state = RunState.parse(apply(run.state, event, AT));
      return run;
    },
    start: (id) =>
      run.record({ type: "session.started", agent: "cmd:work", role: "worker", task: id, log: "", base: "start" }),
    submit: (id, outcome = "done") =>
      run.start(id).record({ type: "task.submitted", task: id, submission: { outcome } }),
    reconciled: () => run.record({ type: "run.reconciled", tree: "start", recheck: [] }),
    refuse(id, tree, message = "red") {
      const refusal = { kind: "check", message, detail: "" };
      return run.submit(id).record({ type: "task.refused", task: id, tree, refusal }).reconciled();
    },
    accept(id, checks = [suite]) {
      const edits = { ownTests: [], allowedEdits: [], editedTests: [], work: { base: "start", tree: id, files: [id] } };
      return run
        .submit(id)
        .record({ type: "task.accepted", task: id, evidence: "verified", checks, yardstick, ...edits });
    },
    verify: (...checks) => run.record({ type: "run.verified", tree: "final", checks, act: true }),
    resume: (asked = true) => run.record({ type: "run.resumed", options: run.state.options, branch: "main", asked }),
    checkNewTasks() {
      const open = run.state.tasks.filter(({ entry }) => !entry);
      const checks = open.flatMap((one) => one.checks.map((name) => red(name)));
      return run.record({ type: "tasks.entered", tasks: open.map(({ id }) => id), checks });
    },
  };
  if (tasks === undefined) return run;
  const explored = { type: "run.explored", tree: "start", head: null, checks: [suite] };
  return run.record({ type: "tasks.added", tasks, origin: "file" }, explored).checkNewTasks();
}

test("a run explores, plans, enters, attempts, assesses, verifies and completes", () => {
  const run = runWith(undefined, { plan: true });
  const steps = [
    () => run.record({ type: "run.explored", tree: "start", head: null, checks: [] }),
    () => run.record({ type: "plan.accepted", tasks: [task("a")], deliverables: [] }),
    () => run.checkNewTasks(),
    () => run.submit("a"),
    () => run.accept("a"),
    () => run.verify(green("check a")),
    () => run.record({ type: "run.completed", forced: false }),
    () => {},
  ];
  const seen = steps.map((step) => [`${run.state.phase}: ${run.next().type}`, step()][0]);
  expect(seen).toEqual([
    "explore: explore",
    "plan: plan",
    "execute: enter",
    "execute: attempt",
    "verify: assess",
    "execute: verify",
    "finalize: complete",
    "finalize: end",
  ]);
});

test("work that is accepted after a forced end does not make the run pass for verified", () => {
  const run = runWith([task("a"), task("b")])
    .record({ type: "run.completed", forced: true })
    .accept("a");
  expect(exitCodeOf(run.state)).toBe(4);
});

test("a task that is reopened with no session left is blocked", () => {
  const run = runWith([task("a")], { maxIterations: 1 })
    .accept("a")
    .verify(red("check a"));
  expect(run.state.tasks).toMatchObject([
    { state: "blocked", question: expect.stringContaining("--max-iterations 1") },
  ]);
});

test("at a watch's deadline, work that waits for its judge is not done", () => {
  const run = runWith([task("a")], { mode: "watch-until-deadline", until: AT, judge: "cmd:judge" });
  run.record({ type: "task.submitted", task: "a", submission: { outcome: "done", awaits: "judge" } });
  expect(run.verify(green("check a")).state.tasks).toMatchObject([{ state: "pending" }]);
});

test("tasks that are optional, done or waiting for another are passed over", () => {
  const passedOver = [task("a", { optional: true }), task("b", { done: true }), task("c", { dependsOn: ["d"] })];
  const run = runWith([...passedOver, task("d", { dependsOn: ["b"] })]);
  expect(run.next()).toMatchObject({ type: "attempt", task: "d" });
  expect(run.accept("d").next()).toMatchObject({ type: "attempt", task: "c" });
  expect(run.accept("c").next().type).toBe("verify");
});

describe("bounds", () => {
  test("a refused task is redone --max-retries times, with a reconcile between, and only a person allows more", () => {
    const run = runWith([task("a")]);
    for (const tree of ["one", "two", "three"]) expect(run.refuse("a", tree).next().type).toBe("attempt");
    expect(run.refuse("a", "four").next()).toMatchObject({ type: "block", reason: { code: "task-blocked" } });
    expect(run.resume(false).next().type).toBe("reconcile");
    expect(run.reconciled().next().type).toBe("block");
    expect(run.resume().reconciled().next().type).toBe("attempt");
    expect(run.state.tasks[0]).toMatchObject({ attempts: 4, retries: 0 });
  });

  test("only failures that are alike in both tree and message count as a repeat", () => {
    const run = runWith([task("a")], { maxRetries: 9 });
    const tries = [
      ["one", "red"],
      ["one", "red"],
      ["one", "other"],
      ["two", "other"],
      ["two", "other"],
    ];
    const repeats = tries.map(([tree, message]) => run.refuse("a", tree, message).state.tasks[0].refusal.repeats);
    expect(repeats).toEqual([1, 2, 1, 1, 2]);
    expect(run.refuse("a", "two", "other").next().type).toBe("block");
  });

  test("a session that a crash cut short is checked first, and counts toward --max-iterations alone", () => {
    const run = runWith([task("a")], { maxIterations: 2 });
    const crash = () => {
      expect(run.start("a").resume().reconciled().next()).toEqual({ type: "assess", task: "a" });
      return run.record({ type: "task.continued", task: "a", why: "interrupted", tree: "half" }).next().type;
    };
    expect([crash(), crash(), run.state.tasks[0].retries]).toEqual(["attempt", "block", 0]);
  });

  test("a blocked task's edits are set aside before an independent one starts", () => {
    const run = runWith([task("a"), task("b", { dependsOn: ["a"] }), task("c")], { maxRetries: 0 });
    expect(run.refuse("a", "half").next().type).toBe("set-aside");
    expect(run.record({ type: "task.set-aside", task: "a" }).next()).toMatchObject({ type: "attempt", task: "c" });
    expect(run.accept("c").next().type).toBe("block");
    expect(run.state.tasks[0].carry).toEqual({ base: "start", tree: "half" });
  });
});

describe("the final verification", () => {
  test("reopens a task whose check fails, at most --max-retries times", () => {
    const run = runWith([task("a")], { maxRetries: 1 });
    expect(run.accept("a").verify(red("check a")).checkNewTasks().next()).toMatchObject({ type: "attempt", task: "a" });
    expect(run.accept("a").verify(red("check a")).checkNewTasks().next().type).toBe("block");
  });

  test("makes a repair task of a red run-wide check, at most --max-retries times", () => {
    const run = runWith([task("a")], { maxRetries: 1, checks: ["lint", "types"] });
    run.accept("a").verify(red("lint"), green("types")).checkNewTasks();
    expect(run.next()).toMatchObject({ type: "attempt", task: "repair-1" });
    run.accept("repair-1").verify(green("lint"), red("types"));
    expect(run.next()).toMatchObject({ type: "block", reason: { code: "verification-failed" } });
  });

  const old = red("npm test", "old");
  test.each([
    ["an old failure of the discovered suite", {}, old, old, "complete"],
    ["a new failure beside it", {}, old, red("npm test", "old", "new"), "enter"],
    ["a suite that no longer names any test", {}, old, red("npm test"), "enter"],
    ["an old failure that had been mended", {}, green("npm test"), old, "enter"],
    ["an old failure of a check that the user gave", { checks: ["npm test"] }, old, old, "enter"],
  ])("weighs %s", (_, options, atLastTask, atEnd, then) => {
    expect(
      runWith([task("a")], options, old)
        .accept("a", [atLastTask])
        .verify(atEnd)
        .next().type,
    ).toBe(then);
  });

  test.each([
    [[green("check a")], false, 0],
    [[green("check a")], true, 5],
    [[], false, 5],
  ])("of %j, forced %s, exits %i", (checks, forced, exit) => {
    const run = runWith([task("a")])
      .accept("a")
      .verify(...checks);
    expect(exitCodeOf(run.record({ type: "run.completed", forced }).state)).toBe(exit);
    run.record({ type: "task.reopened", task: "a", why: "it is gone", gone: true });
    expect(run.state).toMatchObject({ state: "paused", verification: { state: "pending", forced: false } });
  });
});
