import { mayBeDone, redAtEntry } from "./acceptance.js";
import type { TaskEvent } from "./events.js";
import { turnFor } from "./limits.js";
import { NOT_VERIFIED, newTask } from "./new-run.js";
import { deliverableChecks, ownChecks, readyTasks, runWideChecks, taskOf } from "./queries.js";
import { addNote, addRemark } from "./records.js";
import type { RunState } from "./state.js";
import type { Task } from "./task.js";
import { oneLine } from "./text.js";

type Of<Type> = Extract<TaskEvent, { type: Type }>;

const SAME_FAILURES_THAT_BLOCK = 3;

/** The life of a task: how it enters, what each ending costs, and when it is blocked. */
export function applyToTasks(state: RunState, event: TaskEvent, at: string): RunState {
  switch (event.type) {
    case "tasks.added":
      return withOpenWork({ ...state, tasks: [...state.tasks, ...added(state, event)] });
    case "tasks.entered":
      return entered(state, event);
    case "task.edited":
      return edited(withAnswer(state, event.task), event);
    case "task.dropped":
      return dropped(withAnswer(state, event.task), event.task);
    case "task.started":
      return withTask(state, event.task, (task) => ({ ...withAllowance(task), state: "active" }));
    case "task.submitted":
      return submitted(state, event);
    case "task.merged": {
      const { task, base, tree } = event;
      return { ...state, leftovers: { task, base, tree } };
    }
    case "task.accepted":
      return withLastLook(withRechecks(accepted(state, event)), Date.parse(at));
    case "task.refused":
      return refused(state, event, at);
    case "task.continued":
      return unaccepted(state, event.task, event.tree, (task) => ({
        ...withinBounds(state, task),
        handover: event.handover ?? task.handover,
        reminded: event.why === "reminded" || task.reminded,
        ...(event.why === "conflict" && { carry: undefined }),
      }));
    case "task.blocked":
      return unaccepted(state, event.task, event.tree, () => ({ state: "blocked", question: event.question }));
    case "task.reopened":
      return reopened(state, event);
    case "task.set-aside": {
      const { base, tree } = state.leftovers ?? {};
      const carry = base && tree && base !== tree ? { base, tree } : undefined;
      return withRechecks(withTask({ ...state, leftovers: null }, event.task, () => ({ carry })));
    }
    case "tasks.committed":
      return event.tasks.reduce((now, id) => withTask(now, id, () => ({ commit: event.commit })), state);
  }
}

export function withTask(state: RunState, id: string, change: (task: Task) => Partial<Task>): RunState {
  return { ...state, tasks: state.tasks.map((task) => (task.id === id ? { ...task, ...change(task) } : task)) };
}

/** A blocked task starts afresh; the counters of any other stand. */
export function withAllowance(task: Task): Task {
  if (task.state !== "blocked") return task;
  const refusal = task.refusal && { ...task.refusal, repeats: 0 };
  const counters = { retries: 0, iterations: 0, reopenings: 0, failedWork: undefined };
  return { ...task, ...counters, state: "pending", question: undefined, refusal };
}

/** A run that stopped for a blocked task has its decision once that task is answered, edited or dropped. */
export function withAnswer(state: RunState, id: string): RunState {
  if (state.state !== "blocked" || taskOf(state, id)?.state !== "blocked") return state;
  const reason = { code: "answered", message: `Task ${id} has its answer. Continue with: longrun resume` } as const;
  return { ...state, state: "paused", reason };
}

/** What was verified no longer stands, and a complete run with an open task is no longer complete. */
function withOpenWork(state: RunState): RunState {
  if (state.state !== "complete") return { ...state, verification: NOT_VERIFIED };
  const reason = { code: "reopened", message: "The run has open work again. Continue with: longrun resume" } as const;
  return { ...state, verification: NOT_VERIFIED, state: "paused", phase: "recover", reason };
}

export function reopened(state: RunState, { task: id, why, gone }: Omit<Of<"task.reopened">, "type">): RunState {
  const { maxRetries } = state.options;
  return withTask(withOpenWork(gone ? { ...state, leftovers: null } : state), id, (task) => ({
    ...(task.reopenings < maxRetries
      ? withinBounds(state, task)
      : {
          state: "blocked",
          question: `It came undone, and no reopening is left (--max-retries ${maxRetries}): ${why}`,
        }),
    reopenings: task.reopenings + 1,
    handover: `This task was done once and has been reopened: ${why}`,
    evidence: undefined,
    entry: undefined,
    ...(gone && { commit: undefined }),
  }));
}

function added(state: RunState, { tasks, origin }: Of<"tasks.added">): Task[] {
  if (origin !== "mission") return tasks.map((spec) => newTask(spec, origin));
  const checks = runWideChecks(state).map((check) => check.name);
  return tasks.map((spec) => ({ ...newTask(spec, origin), checks, gates: deliverableChecks(state) }));
}

export function entered(state: RunState, { tasks, tree, checks }: Omit<Of<"tasks.entered">, "type">): RunState {
  const ids = new Set(tasks);
  // Thousands of tasks may each keep a copy, so only what later decisions need is kept.
  const brief = checks.map((result) => ({ ...result, output: "", failed: result.failed.slice(0, 20) }));
  const byCheck = new Map(brief.map((result) => [`${result.kind} ${result.name}`, result]));
  const entryOf = (task: Task): Task["entry"] =>
    ownChecks(task).flatMap((check) => byCheck.get(`${check.kind} ${check.name}`) ?? []);
  return {
    ...state,
    tasks: state.tasks.map((task) => (ids.has(task.id) ? { ...task, entry: entryOf(task), enteredOn: tree } : task)),
  };
}

function edited(state: RunState, { task: id, changes }: Of<"task.edited">): RunState {
  const edit = (task: Task): Partial<Task> => ({
    ...withAllowance(task),
    ...changes,
    failedWork: undefined,
    ...(changes.checks && task.state !== "done" && { entry: undefined }),
  });
  const changesTerms = changes.checks !== undefined || changes.optional !== undefined;
  return withTask(changesTerms ? withOpenWork(state) : state, id, edit);
}

function dropped(state: RunState, id: string): RunState {
  const freed = (task: Task): Task =>
    task.dependsOn.includes(id) ? { ...task, dependsOn: task.dependsOn.filter((other) => other !== id) } : task;
  const gone = taskOf(state, id);
  if (!gone) return state;
  const tasks = state.tasks.filter((task) => task !== gone).map(freed);
  const message = `Dropped from the run: ${oneLine(gone.title, 200)}`;
  const after = addRemark({ ...state, tasks }, { kind: "dropped", task: id, message });
  // Its edits stay, and the next task is not to be blamed for them.
  return state.leftovers?.task === id ? withRecovery({ ...after, leftovers: null }, "all") : after;
}

/** Reconcile comes next, in this scope or in a wider one that is due already. */
function withRecovery(state: RunState, scope: "touched" | "all"): RunState {
  const reconcile = state.recoveryState.reconcile === "all" ? "all" : scope;
  return { ...state, recoveryState: { ...state.recoveryState, reconcile } };
}

function submitted(state: RunState, { task: id, submission, summary }: Of<"task.submitted">): RunState {
  if (taskOf(state, id)?.state === "done") return withTask(state, id, () => ({ session: undefined }));
  // Work that no session of ours began, such as work by hand, is whatever has changed since the last checkpoint.
  const base = state.leftovers?.base ?? state.agreed?.tree;
  const isInTree = base !== undefined && submission.from !== undefined && !submission.work && taskOf(state, id);
  const leftovers = isInTree ? { task: id, base } : state.leftovers;
  const due = submission.denied ? withRecovery(state, "touched") : state;
  return withTask({ ...due, phase: "verify", leftovers }, id, (task) => ({
    session: task.session?.asks ? task.session : undefined,
    submission,
    summary: summary ?? task.summary,
  }));
}

/** A task that another's edits had broken may be whole again once those are accepted or taken out. */
function withRechecks(state: RunState): RunState {
  const mayBeWhole = (task: Task): boolean =>
    task.state === "pending" && task.reopenings > 0 && !task.submission && redAtEntry(task).length > 0;
  if (!state.tasks.some(mayBeWhole)) return state;
  const flagged = (task: Task): Task => (mayBeWhole(task) ? { ...task, submission: { outcome: "recheck" } } : task);
  return { ...state, tasks: state.tasks.map(flagged) };
}

/** Before a limit or a budget holds the run up: the session that has just ended may have done the next task too. */
function withLastLook(state: RunState, now: number): RunState {
  if (state.state !== "running" || turnFor(state, "worker", now).type === "go") return state;
  const next = readyTasks(state).find((task) => !task.session && !task.submission);
  if (!next || !mayBeDone(state).includes(next.id)) return state;
  return withTask(state, next.id, () => ({ submission: { outcome: "recheck" } }));
}

function accepted(state: RunState, event: Of<"task.accepted">): RunState {
  const { type: _, task: id, checks, yardstick, work, ...outcome } = event;
  const after: RunState = {
    ...withOpenWork(state),
    phase: "execute",
    agreed: { tree: work.tree, checks, yardstick },
    leftovers: null,
    progressed: true,
    host: state.host && { ...state.host, sentBack: 0 },
    pullRequest: state.pullRequest && {
      ...state.pullRequest,
      unpushed: [...state.pullRequest.unpushed, { task: id, base: work.base, tree: work.tree }],
    },
  };
  const history = { carry: undefined, refusal: undefined, failedWork: undefined, handover: undefined };
  return withTask(after, id, (task) => ({
    ...outcome,
    ...history,
    submission: undefined,
    state: "done",
    question: undefined,
    work: work.files.length > 0 ? work : (task.work ?? work),
  }));
}

function refused(state: RunState, event: Of<"task.refused">, at: string): RunState {
  const { task: id, refusal, tree, fingerprint, verdict } = event;
  const before = taskOf(state, id);
  if (!before) return state;
  // Checks may write files of their own, so a session that changed nothing need not end on the last one's tree.
  const wasSession = state.state === "running" && !before.session;
  const isUnchanged = before.refusal?.tree === tree || (wasSession && before.submission?.from === tree);
  const same = isUnchanged && before.refusal?.message === refusal.message;
  const cost: Partial<Task> = {
    retries: before.retries + 1,
    refusal: { ...refusal, tree, repeats: same ? before.refusal!.repeats + 1 : 1 },
    failedWork: fingerprint ? [...(before.failedWork ?? []), { fingerprint, refusal }] : before.failedWork,
    verdict,
    summary: undefined,
  };
  const text = oneLine(before.summary ?? `Attempt ${Math.max(before.attempts, 1)} at "${before.title}"`, 300);
  const noted = addNote(state, { kind: "failed", task: id, text, result: refusal.message }, at);
  // Nor are those files to pass for the next attempt's work.
  const leftNothing = wasSession && refusal.kind === "no-change" && before.submission?.outcome === "done";
  const leftovers = leftNothing && state.leftovers?.task === id ? null : state.leftovers;
  return unaccepted(withRecovery({ ...noted, leftovers }, "touched"), id, tree, (task) => ({
    ...cost,
    ...withinBounds(state, { ...task, ...cost }),
  }));
}

/** The attempt is over and its work stays: in the tree as leftovers, or elsewhere for the next attempt to carry. */
function unaccepted(
  state: RunState,
  id: string,
  tree: string | undefined,
  change: (task: Task) => Partial<Task>,
): RunState {
  const leftovers = state.leftovers?.task === id && tree ? { ...state.leftovers, tree } : state.leftovers;
  return withTask({ ...state, phase: "recover", leftovers }, id, (task) => ({
    carry: task.submission?.work ?? task.carry,
    ...change(task),
    submission: undefined,
  }));
}

function withinBounds({ options }: RunState, task: Task): Pick<Task, "state" | "question"> {
  if (task.state === "blocked") return { state: task.state, question: task.question };
  const last = task.refusal ? ` Last: ${task.refusal.message}` : "";
  const blocked = (why: string) => ({ state: "blocked" as const, question: `${why}${last}` });
  if ((task.refusal?.repeats ?? 0) >= SAME_FAILURES_THAT_BLOCK) {
    return blocked(`${SAME_FAILURES_THAT_BLOCK} attempts in a row failed alike, with no new idea.`);
  }
  if (task.retries > options.maxRetries) return blocked(`No retry is left (--max-retries ${options.maxRetries}).`);
  if (task.iterations >= options.maxIterations) {
    return blocked(`No session is left (--max-iterations ${options.maxIterations}).`);
  }
  return { state: "pending", question: undefined };
}
