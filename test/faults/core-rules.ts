// What must hold of every change of state and every action. It keeps its own counts, and trusts none of the core's.
import { isProviderFailure } from "../../src/core/limits.js";
import { RunState } from "../../src/core/state.js";

function must(holds, what) {
  if (!holds) throw new Error(`Broken rule: ${what}`);
}

const isRequired = ({ optional }) => !optional;
const countersOf = ({ attempts, retries, iterations, reopenings }) => [attempts, retries, iterations, reopenings];

/** A watcher for one run's changes of state. */
export function rules() {
  const counts = new Map();
  const count = (what, by = 1) => counts.set(what, (counts.get(what) ?? 0) + by).get(what);
  return (before, event, world) => {
    const { state } = world;
    isStorable(before, state);
    keepsCounters(before, event, state);
    if (event.type === "run.completed" && !event.forced) isReallyComplete(world);
    if (state.state === "complete" && !state.verification.forced) {
      must(!state.tasks.some((task) => isRequired(task) && task.state !== "done"), "complete with an open task");
      must(state.verification.state !== "failed", "complete with a red check");
    }

    // Only a person gives a new allowance, and only to what has used up its own.
    const isPersons =
      event.asked || /^(run\.(steered|rewound)|task\.(edited|started|dropped|rejected))$/.test(event.type);
    if (event.type === "run.rewound") counts.clear();
    // A new plan gives one too, and is bounded itself.
    const isReplanned = event.type === "plan.revised";
    if (event.stuck) must(count("rescues") <= state.options.maxRetries, "too many new plans");
    if (/^plan\.(accepted|revised|requested)|run\.steered/.test(event.type)) counts.delete("plans");
    for (const { id, state: was } of isPersons || isReplanned ? before.tasks : []) {
      const isRenewed = was === "blocked" || (/dropped|rejected/.test(event.type) && event.task === id);
      if (isRenewed) for (const what of ["sessions", "refusals", "reopenings"]) counts.delete(`${what} ${id}`);
    }
    if (event.asked && before.state === "blocked")
      for (const what of ["plans", "repairs", "rescues"]) counts.delete(what);
    const { maxRetries, maxIterations, maxSessions = Infinity, maxCost = Infinity } = state.options;
    const { type, task, role, ending } = event;
    if (type === "task.refused" && !event.blocks) count(`refusals ${task}`);
    must(state.tasks.filter(({ openWork }) => openWork?.inTree).length <= 1, "two tasks with work in the files");
    if (type === "task.accepted")
      must(event.work.tree === world.tree || world.state.driver === "hand", "accepted what is not in the files");
    if (type === "task.reopened") count(`reopenings ${task}`);
    if (type === "plan.rejected") must(count("plans") <= maxRetries + 1, "too many plans");
    if (type === "run.verified" || type === "run.reviewed")
      must(count("repairs", state.tasks.length - before.tasks.length) <= maxRetries, "too many repair tasks");
    if (type === "session.ended" && role === "worker" && ending.failure && isProviderFailure(ending.failure))
      count(`sessions ${task}`, -1);
    if (type !== "session.started") return;
    must(state.usage.sessions <= maxSessions && (state.usage.costUsd ?? 0) < maxCost, "a session beyond the budget");
    if (role === "judge") must(count(`refusals ${task}`, 0) <= maxRetries, "judged beyond --max-retries");
    if (role !== "worker") return;
    must(count(`sessions ${task}`) <= maxIterations, "a session beyond --max-iterations");
    must(count(`refusals ${task}`, 0) <= maxRetries, "a redo beyond --max-retries");
    must(count(`reopenings ${task}`, 0) <= maxRetries, "reopened too often");
  };
}

export function isSound(action, { state, attempts, now }) {
  const task = state.tasks.find(({ id }) => id === action.task);
  if (action.type === "wait") must(attempts.size > 0 || Date.parse(action.until) > now, "a wait that nothing ends");
  if (action.type === "assess") must(task.submission && task.state !== "done", "nothing to assess");
  if (action.type !== "attempt") return;
  must(!attempts.has(task.id) && attempts.size < state.options.jobs, "more sessions than jobs");
  must(["pending", "active"].includes(task.state) && task.entry, "an attempt at a task that is not ready");
}

/** Asks the world's files, not the state's account of them. */
function isReallyComplete(world) {
  const { options, start, tasks } = world.state;
  const isTakenOn =
    options.checks.length > 0 || tasks.some((task) => isRequired(task) && task.checks.includes("suite"));
  const old = isTakenOn ? [] : (start.checks[0]?.failed ?? []);
  for (const { name, passed, failed } of world.everyCheck())
    must(passed || (failed.length > 0 && failed.every((test) => old.includes(test))), `complete while ${name} is red`);
}

function keepsCounters(before, event, after) {
  for (const figure of ["sessions", "timeMs", "costUsd", "tokens"])
    must(after.usage[figure] >= before.usage[figure], `${figure} went down`);
  if (event.type !== "run.resumed" && event.type !== "run.paused") return;
  const lasting = ({ tasks, repairs, planning, recoveryState: { holds, failures, failingSince } }) => [
    tasks.map((task, index) =>
      event.asked && before.tasks[index].state === "blocked" ? task.attempts : countersOf(task),
    ),
    event.asked && before.state === "blocked" ? [] : [repairs, planning.rejections],
    event.asked ? failures : [holds, failures, failingSince],
  ];
  must(isSame(lasting(before), lasting(after)), "a counter changed on a restart");
}

/** It passes the schema and comes back from JSON as it was. A part that the last state shares has been seen to. */
function isStorable(before, after) {
  const survives = (value, schema, name) => {
    const back = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
    must(isSame(schema.parse(back), value), `${name} does not survive being stored`);
  };
  for (const name in after) {
    const [value, schema] = [after[name], RunState.shape[name]];
    must(schema, `${name} is not in the schema`);
    if (value === before[name] && before.updatedAt !== before.createdAt) continue;
    const isNew = (item) => !before[name]?.includes(item);
    survives(Array.isArray(value) ? value.filter(isNew) : value, schema, name);
  }
}

/** As in JSON, a field that is undefined is no field. */
function isSame(one, other) {
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return one === other;
  for (const key in one) if (!isSame(one[key], other[key])) return false;
  for (const key in other) if (one[key] === undefined && other[key] !== undefined) return false;
  return true;
}
