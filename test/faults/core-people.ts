// What people and machines do to a run from outside, as the commands would record it.
import { isRed } from "../../src/core/completion.js";
import { freshTaskId, taskSpec } from "../../src/core/new-run.js";
import { openTasks } from "../../src/core/queries.js";
import { rewindable } from "../../src/core/run-rules.js";
import { MINUTE } from "./core-world.js";

const reason = (code) => ({ code, message: code });
const anyTask = (world, tasks = world.state.tasks) => world.pick(tasks)?.id;

/** The supervisor is gone, and its sessions with it. The next process knows only what is on the disk. */
export function die(world) {
  world.lifeLeft = Infinity;
  world.attempts.clear();
  world.state = JSON.parse(JSON.stringify(world.state));
  world.now += MINUTE;
}

export function resume(world, asked, changes = {}) {
  world.record({ type: "run.resumed", options: { ...world.state.options, ...changes }, branch: "main", asked });
}

function stop(world) {
  world.isStopping = true;
  for (const id of world.attempts.keys()) world.land(id);
  world.isStopping = false;
  if (world.state.state === "running") world.record({ type: "run.paused", reason: reason("stopped") });
}

/** With the supervisor stopped or killed. Most of the time, the run is handed back afterwards. */
const byHand = (work) => (world) => {
  (world.chance(0.5) ? stop : die)(world);
  if (world.state.state === "running")
    world.record({ type: "run.paused", reason: reason(world.pick(["hosted", "stopped"])) });
  if (!world.state.start) world.settle();
  work(world);
  world.settle();
  if (world.state.state !== "complete" && world.chance(0.8)) resume(world, true);
};

const withTask = (work, among) => (world) => {
  const task = anyTask(world, among?.(world.state));
  if (task) work(world, task);
};
const done = ({ tasks }) => tasks.filter(({ state }) => state === "done");
const notDone = ({ tasks }) => tasks.filter(({ state }) => state !== "done");

function finishTask(world, task) {
  const open = openTasks(world.state);
  if (open.some(({ id }) => world.task(task).dependsOn.includes(id))) return;
  world.settle();
  world.tree = world.workOn(world.task(task), world.tree);
  const { tree: base } = world.state.agreed;
  const work = { base, tree: world.tree, inTree: true };
  world.record({ type: "task.submitted", task, submission: { outcome: "done", from: base }, work });
  world.settle(task);
}

function approve(world, task) {
  world.takeInEdits();
  world.record({ type: "task.submitted", task, submission: { outcome: "done", approved: true } });
  world.settle(task);
}

function finalize(world) {
  if (world.state.state === "complete") return;
  world.reconcile({ scope: "touched" });
  const open = { kind: "checklist", name: "of tasks", passed: false, output: "", failed: [], ran: null };
  const checks = [...world.everyCheck(), ...(openTasks(world.state).length > 0 ? [open] : [])];
  world.record({ type: "run.verified", tree: world.tree, checks, act: false });
  const forced = world.state.verification.checks.some(isRed);
  if (!forced || world.chance(0.5)) world.checkpoint({ type: "run.completed", forced });
}

function rewind(world) {
  const { tree, state } = world.pick(world.checkpoints);
  const saved = rewindable(state);
  world.checkpoint();
  world.record(
    { type: "run.rewound", checkpoint: "c1", saved, move: { base: world.tree, tree } },
    { type: "tree.moved" },
  );
  world.tree = tree;
}

export const ACTS = {
  kill(world) {
    world.lifeLeft = world.pick([0, 1, 2, 3]);
  },
  resume(world) {
    stop(world);
    if (world.state.state !== "complete") resume(world, true);
  },
  "other terms"(world) {
    stop(world);
    const terms = [{ jobs: 1 }, { jobs: 3 }, { checks: ["suite"] }, { deliverables: ["out"] }, { maxSessions: 40 }];
    if (world.state.state !== "complete") resume(world, true, world.pick(terms));
  },
  steer(world) {
    const task = world.chance(0.7) ? anyTask(world) : undefined;
    world.record({ type: "run.steered", text: "So", task, now: world.chance(0.5) });
  },
  add(world) {
    const spec = taskSpec(freshTaskId(world.state.tasks, "t"), "More", { checks: [world.pick(["a", "more"])] });
    world.record({ type: "tasks.added", tasks: [spec], origin: "hand" });
  },
  edit: withTask((world, task) => {
    const changes = world.pick([{ checks: ["b"] }, { optional: true }, { optional: false }, { title: "Other" }]);
    world.record({ type: "task.edited", task, changes });
  }),
  drop: withTask((world, task) => {
    world.record({ type: "task.dropped", task });
    if (world.attempts.has(task)) world.land(task);
  }),
  "edit files": byHand((world) => {
    if (world.state.state !== "complete") world.tree = world.stir(world.tree);
  }),
  reconcile: byHand((world) => {
    world.tree = world.stir(world.tree);
    world.reconcile({ scope: "always" });
  }),
  start: byHand(withTask((world, task) => world.record({ type: "task.started", task }), notDone)),
  block: byHand(withTask((world, task) => world.record({ type: "task.blocked", task, question: "Who?" }), notDone)),
  finish: byHand(withTask(finishTask, notDone)),
  approve: byHand(withTask(approve, ({ tasks }) => tasks.filter(({ approvable }) => approvable))),
  reject: byHand(withTask((world, task) => world.record({ type: "task.rejected", task, why: "No" }), done)),
  finalize: byHand(finalize),
  rewind: byHand(rewind),
};
