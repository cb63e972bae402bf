import { expect, test } from "vitest";
import { lossIn } from "../../src/core/plan-rules.js";
import { upgraded } from "../../src/core/upgrade.js";
import { green, runWith, task } from "./run-in-memory.js";

const WHY = { message: "Why" };
const planned = (tasks, options) => runWith(tasks, options, undefined, "plan");
const steer = (run, more) => run.record({ type: "run.steered", text: "Call it standard", now: false, ...more });
const revise = (run, tasks, more) =>
  run.record({ type: "plan.revised", why: WHY, tasks, heard: run.state.steering.length, ...more });

test("a plan waits for approval before any of its checks runs, and again after a new plan", () => {
  const run = runWith(undefined, { plan: true, approvePlan: true });
  run.record(
    { type: "run.explored", tree: "start", head: null, checks: [] },
    { type: "plan.accepted", tasks: [task("a")], deliverables: [] },
  );
  const pause = () => run.record({ type: "run.paused", reason: run.next().reason }).state.reason.code;
  expect(pause()).toBe("plan-approval");
  expect(run.record({ type: "plan.requested" }).resume().next().type).toBe("plan");
  revise(run, [task("b")]);
  expect(pause()).toBe("plan-approval");
  expect(run.resume().reconciled().next().type).toBe("check-new-tasks");
});

test("steering reaches the planner before the next worker, and the change is kept as a difference", () => {
  const run = steer(planned([task("a"), task("b"), task("c")]).accept("a"));
  expect(run.next().type).toBe("plan");
  revise(run, [task("b", { checks: ["standard"] }), task("d")]);
  expect(run.state.planChanges).toMatchObject([
    {
      added: ["d"],
      removed: ["c"],
      changed: [{ task: "b", field: "checks", before: ["check b"], after: ["standard"] }],
    },
  ]);
  expect(run.state.tasks.map(({ id, state }) => `${id} ${state}`)).toEqual(["a done", "b pending", "d pending"]);
  expect(run.checkNewTasks().next()).toMatchObject({ type: "attempt", task: "b" });
});

test("words that come while the planner thinks are still due", () => {
  const run = steer(steer(planned([task("a")])));
  expect(revise(run, [task("a")], { heard: 1 }).next().type).toBe("plan");
});

test("an answer to a worker's question, and steering of a task file, need no planner", () => {
  const asked = planned([task("a")])
    .submit("a", { outcome: "blocked", detail: "Which?" }, "start")
    .decide("a", { own: [] });
  expect(steer(asked, { task: "a" }).next().type).toBe("attempt");
  expect(asked.state.steering).toMatchObject([{ question: "Which?" }]);
  expect(steer(runWith([task("a")])).next().type).toBe("attempt");
});

test("a stuck task goes to the planner, at most --max-retries times, and then to the user", () => {
  const run = planned([task("a")], { maxRetries: 1 });
  const getStuck = () => run.refuse("a", "one").refuse("a", "two").next().type;
  expect(getStuck()).toBe("plan");
  revise(run, [task("a", { details: "Another way" })], { stuck: "a", heard: undefined });
  expect(getStuck()).toBe("block");
});

const big = task("big", { criteria: ["Fast"] });
test.each([
  ["splits it", [task("one", { criteria: ["Fast"] }), task("two", { checks: ["check big"] }), task("b")], undefined],
  ["drops another task", [big], "task b"],
  ["makes it optional", [{ ...big, optional: true }, task("b")], "task big"],
  ["drops a criterion", [task("big"), task("b")], "Fast"],
  ["drops a check", [{ ...big, checks: ["true"] }, task("b")], "check big"],
  ["gives leave to edit tests", [{ ...big, mayEdit: ["test"] }, task("b")], "test"],
])("a plan for a stuck task that %s", (_, tasks, loss) => {
  const run = planned([big, task("b")]);
  expect(lossIn(run.state, run.task("big"), tasks)?.message).toEqual(loss && expect.stringContaining(loss));
});

test("steering a complete run is a follow-up, which becomes one task if the planner adds none", () => {
  const run = planned([task("a")])
    .accept("a")
    .verify(green("check a"))
    .record({ type: "run.completed", forced: false });
  expect(steer(run).state.state).toBe("paused");
  expect(run.resume().reconciled().next().type).toBe("plan");
  expect(revise(run, []).state.tasks).toMatchObject([{ id: "a", state: "done" }, { title: "Call it standard" }]);
});

test("a dropped task's open work is set aside, and a rejected one's changes are taken out", () => {
  const run = runWith([task("a"), task("b")])
    .accept("a")
    .refuse("b", "half");
  expect(run.record({ type: "task.dropped", task: "b" }).next()).toEqual({ type: "set-aside", task: "b" });
  run.record({ type: "task.set-aside", task: "b" }, { type: "task.rejected", task: "a", why: "Too slow" });
  expect(run.next()).toEqual({ type: "take-out", task: "a" });
});

test("the fields in which 0.1 kept open work are still written, and are read back", () => {
  const run = runWith([task("a"), task("b")], { maxRetries: 0 }).refuse("a", "half");
  run.record({ type: "task.set-aside", task: "a" }).refuse("b", "other");
  expect(run.state).toMatchObject({
    leftovers: { task: "b", tree: "other" },
    tasks: [{ carry: { tree: "half" } }, {}],
  });
  const stored = { ...run.state, driver: undefined, tasks: run.state.tasks.map(({ openWork, ...rest }) => rest) };
  expect(upgraded(stored).tasks).toMatchObject(run.state.tasks.map(({ openWork }) => ({ openWork })));
});

test("an answer to one question leaves the other for the user", () => {
  const run = runWith([task("a"), task("b")]);
  for (const id of ["a", "b"]) run.record({ type: "task.blocked", task: id, question: "Delete the records?" });
  run.record({ type: "run.blocked", reason: run.next().reason }, { type: "run.steered", task: "a", text: "No" });
  expect(run.resume().state.tasks.map(({ state }) => state)).toEqual(["pending", "blocked"]);
});
