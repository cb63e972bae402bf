import { describe, expect, test } from "vitest";
import { exitCodeOf } from "../../src/core/queries.js";
import { AT, green, red, runWith, task } from "./run-in-memory.js";

test("a run records its baseline, plans, checks new tasks, attempts, assesses, verifies and completes", () => {
  const run = runWith(undefined, { plan: true });
  const steps = [
    () => run.record({ type: "run.explored", tree: "start", head: null, checks: [] }),
    () => run.record({ type: "plan.accepted", tasks: [task("a")], deliverables: [] }),
    () => run.checkNewTasks(),
    () => run.submit("a"),
    () => run.decide("a"),
    () => run.verify(green("check a")),
    () => run.record({ type: "run.completed", forced: false }),
    () => {},
  ];
  const seen = steps.map((step) => [`${run.state.phase}: ${run.next().type}`, step()][0]);
  expect(seen).toEqual([
    "explore: record-baseline",
    "plan: plan",
    "execute: check-new-tasks",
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
  test("a refused task is redone --max-retries times, and only a person allows more", () => {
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
      return run.decide("a", { own: [red("check a")] }).next().type;
    };
    expect([crash(), crash(), run.state.tasks[0].retries]).toEqual(["attempt", "block", 0]);
  });

  test("a blocked task's edits are set aside before an independent one starts", () => {
    const run = runWith([task("a"), task("b", { dependsOn: ["a"] }), task("c")], { maxRetries: 0 });
    expect(run.refuse("a", "half").next().type).toBe("set-aside");
    expect(run.record({ type: "task.set-aside", task: "a" }).next()).toMatchObject({ type: "attempt", task: "c" });
    expect(run.accept("c").next().type).toBe("block");
    expect(run.task("a").openWork).toMatchObject({ base: "start", tree: "half", inTree: false });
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
    ["a new failure beside it", {}, old, red("npm test", "old", "new"), "check-new-tasks"],
    ["a suite that no longer names any test", {}, old, red("npm test"), "check-new-tasks"],
    ["an old failure that had been mended", {}, green("npm test"), old, "check-new-tasks"],
    ["an old failure of a check that the user gave", { checks: ["npm test"] }, old, old, "check-new-tasks"],
  ])("weighs %s", (_, options, atLastTask, atEnd, then) => {
    expect(
      runWith([task("a")], options, old)
        .accept("a", [atLastTask])
        .verify(atEnd)
        .next().type,
    ).toBe(then);
  });

  test("is no pass while the test command fails before it reaches a test", () => {
    const broken = red("npm test");
    const run = runWith([task("a")], {}, broken)
      .accept("a")
      .verify(green("check a"), broken);
    expect(exitCodeOf(run.record({ type: "run.completed", forced: false }).state)).toBe(5);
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
