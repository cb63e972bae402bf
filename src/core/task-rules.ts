import { mayBeDone, redAtEntry } from "./acceptance.js";
import type { TaskEvent, Unaccepted } from "./events.js";
import { turnFor } from "./limits.js";
import { NOT_VERIFIED, newTask, withMissionTerms } from "./new-run.js";
import { boundReached, isSupervised, ownChecks, readyTasks, taskOf } from "./queries.js";
import { addNote, addRemark } from "./records.js";
import type { RunState } from "./state.js";
import type { OpenWork, Task } from "./task.js";
import { oneLine } from "./text.js";
import { type Words, words } from "./words/index.js";

type Of<Type> = Extract<TaskEvent, { type: Type }>;

/** What a task's earlier attempts left for the next one. */
const NO_HISTORY = {
  refusal: undefined,
  failedWork: undefined,
  failing: undefined,
  doubted: undefined,
  approvable: undefined,
} satisfies Partial<Task>;

/** The life of a task: how it enters, what each ending costs, and when it is blocked. */
export function applyToTasks(state: RunState, event: TaskEvent, at: string): RunState {
  switch (event.type) {
    case "tasks.added": {
      const tasks = [...state.tasks, ...event.tasks.map((spec) => newTask(spec, event.origin))];
      const additions = (state.planning.additions ?? 0) + 1;
      const planning = event.origin === "file" && state.start ? { ...state.planning, additions } : state.planning;
      return withMissionTerms(withMoreToDo({ ...state, tasks, planning }));
    }
    case "tasks.entered":
      return entered(state, event);
    case "task.edited":
      return edited(withAnswer(state, event.task), event.task, event.changes);
    case "task.dropped":
      return droppedByUser(withAnswer(state, event.task), event.task);
    case "task.started":
      return withTask(state, event.task, (task) => ({ ...withAllowance(task), state: "active" }));
    case "task.submitted":
      return submitted(state, event);
    case "task.merged":
      return withOpenWork(state, event.task, { base: event.base, tree: event.tree, inTree: true });
    case "task.accepted":
      return withLastLook(withRechecks(accepted(withAnswer(state, event.task), event)), Date.parse(at));
    case "task.refused":
      return refused(state, event, at);
    case "task.continued":
      return continued(state, event);
    case "task.blocked":
      return unaccepted(state, event, () => ({ state: "blocked", question: event.question, blockedBy: undefined }));
    case "task.reopened":
      return reopened(state, event.task, event.said ?? { message: event.why }, event.gone);
    case "task.rejected":
      return rejected(withAnswer(state, event.task), event, at);
    case "task.taken-out":
      return takenOut(state, event);
    case "task.set-aside":
      return withRechecks(setAside(state, event.task));
    case "tasks.committed":
      return event.tasks.reduce((now, id) => withTask(now, id, () => ({ commit: event.commit })), state);
  }
}

/** A task that was dropped during its session still has to hand in what it left. */
export function withTask(state: RunState, id: string, change: (task: Task) => Partial<Task>): RunState {
  const changed = (task: Task): Task => (task.id === id ? { ...task, ...change(task) } : task);
  if (taskOf(state, id) || !state.dropped) return { ...state, tasks: state.tasks.map(changed) };
  const last = state.dropped.findLast((task) => task.id === id);
  return { ...state, dropped: state.dropped.map((task) => (task === last ? changed(task) : task)) };
}

/** Work in the files takes in whatever another task had left there. */
export function withOpenWork(state: RunState, id: string, openWork: OpenWork): RunState {
  const other = openWork.inTree && state.tasks.find((task) => task.openWork?.inTree && task.id !== id);
  const freed = other ? withTask(state, other.id, () => ({ openWork: undefined })) : state;
  return withTask(freed, id, () => ({ openWork }));
}

/** A blocked task starts afresh; the counters of any other stand. */
export function withAllowance(task: Task): Task {
  if (task.state !== "blocked") return task;
  const refusal = task.refusal && { ...task.refusal, repeats: 0 };
  const counters = { retries: 0, iterations: 0, reopenings: 0, failedWork: undefined, replanned: undefined };
  return { ...task, ...counters, ...PENDING, refusal };
}

/** A run that stopped for a blocked task has its decision once that task is answered, edited, dropped or done. */
export function withAnswer(state: RunState, id: string): RunState {
  if (state.state !== "blocked" || taskOf(state, id)?.state !== "blocked") return state;
  return { ...state, state: "paused", reason: { code: "answered", ...words("run.answered", { task: id }) } };
}

/** What was verified no longer stands, and a complete run with more to do is no longer complete. */
export function withMoreToDo(state: RunState): RunState {
  if (state.state !== "complete") return { ...state, verification: NOT_VERIFIED };
  const reason = { code: "reopened", ...words("run.reopened") } as const;
  return { ...state, verification: NOT_VERIFIED, state: "paused", phase: "recover", reason };
}

export function reopened(state: RunState, id: string, said: Words, gone = false): RunState {
  const most = state.options.maxRetries;
  return withTask(withMoreToDo(state), id, (task) => ({
    ...(task.reopenings < most
      ? withinBounds(state, task)
      : blockedBy(words("task.no-reopening", { most, why: said }))),
    reopenings: task.reopenings + 1,
    handover: `This task was done once and has been reopened: ${said.message}`,
    evidence: undefined,
    proof: undefined,
    entry: undefined,
    ...(gone && { commit: undefined, history: undefined }),
  }));
}

export function entered(state: RunState, { tasks, tree, checks }: Omit<Of<"tasks.entered">, "type">): RunState {
  const ids = new Set(tasks);
  // Thousands of tasks may each keep a copy, so only what later decisions need is kept.
  const brief = checks.map((result) => ({ ...result, output: "", failed: result.failed.slice(0, 100) }));
  const byCheck = new Map(brief.map((result) => [`${result.kind} ${result.name}`, result]));
  const entryOf = (task: Task): Task["entry"] =>
    ownChecks(task).flatMap((check) => byCheck.get(`${check.kind} ${check.name}`) ?? []);
  return {
    ...state,
    tasks: state.tasks.map((task) => (ids.has(task.id) ? { ...task, entry: entryOf(task), enteredOn: tree } : task)),
  };
}

/** Results that were made for the task as it was no longer count, and nor do its refusals. */
export function edited(state: RunState, id: string, changes: Of<"task.edited">["changes"]): RunState {
  const edit = (task: Task): Partial<Task> => ({
    ...withAllowance(task),
    ...changes,
    revision: (task.revision ?? 0) + 1,
    failedWork: undefined,
    ...(changes.checks && task.state !== "done" && { ...NO_HISTORY, doubted: task.doubted, entry: undefined }),
  });
  const changesTerms = changes.checks !== undefined || changes.optional !== undefined;
  return withTask(changesTerms ? withMoreToDo(state) : state, id, edit);
}

export function dropped(state: RunState, gone: Task): RunState {
  const freed = (task: Task): Task =>
    task.dependsOn.includes(gone.id) ? { ...task, dependsOn: task.dependsOn.filter((id) => id !== gone.id) } : task;
  const tasks = state.tasks.filter(({ id }) => id !== gone.id).map(freed);
  return { ...state, tasks, dropped: [...(state.dropped ?? []), { ...gone, submission: undefined }] };
}

function droppedByUser(state: RunState, id: string): RunState {
  const gone = taskOf(state, id);
  if (!gone) return state;
  const line = gone.state === "done" && gone.work?.files.length ? "remark.dropped-done" : "remark.dropped";
  return addRemark(dropped(state, gone), {
    kind: "dropped",
    task: id,
    ...words(line, { title: oneLine(gone.title, 200) }),
  });
}

function submitted(state: RunState, { task: id, submission, summary, work }: Of<"task.submitted">): RunState {
  const task = taskOf(state, id);
  if (task?.state === "done") return withTask(state, id, () => ({ session: undefined }));
  // The worker has now said that it is done, or has doubted again.
  const isClaim = submission.outcome === "done";
  // A refused command may have left things half done, so the files are looked at first.
  const reconcile = state.recoveryState.reconcile ?? (submission.denied ? "touched" : null);
  const due: RunState = { ...state, phase: "verify", recoveryState: { ...state.recoveryState, reconcile } };
  return withTask(work ? withOpenWork(due, id, work) : due, id, (one) => ({
    session: task && one.session?.asks ? one.session : undefined,
    submission: task && submission,
    summary: summary ?? one.summary,
    ...(isClaim && { doubted: undefined }),
  }));
}

/** A task that came undone may be whole again once other work is accepted or taken out. */
function withRechecks(state: RunState): RunState {
  const mayBeWhole = (task: Task): boolean =>
    task.state === "pending" && task.reopenings > 0 && !task.submission && redAtEntry(task).length > 0;
  if (!state.tasks.some(mayBeWhole)) return state;
  const flagged = (task: Task): Task => (mayBeWhole(task) ? { ...task, submission: { outcome: "recheck" } } : task);
  return { ...state, tasks: state.tasks.map(flagged) };
}

/** Before a limit or a budget holds the run up: the session that has just ended may have done the next task too. */
function withLastLook(state: RunState, now: number): RunState {
  if (!isSupervised(state) || turnFor(state, "worker", now).type === "go") return state;
  const next = readyTasks(state).find((task) => !task.session && !task.submission);
  if (!next || !mayBeDone(state).includes(next.id)) return state;
  return withTask(state, next.id, () => ({ submission: { outcome: "recheck" } }));
}

function accepted(state: RunState, event: Of<"task.accepted">): RunState {
  const { type: _, task: id, checks, yardstick, work, ...outcome } = event;
  const [hasWork, diff] = [work.files.length > 0, { base: work.base, tree: work.tree }];
  const after: RunState = {
    ...withMoreToDo(state),
    phase: "execute",
    agreed: { tree: work.tree, checks, yardstick },
    progressed: true,
    host: state.host && { ...state.host, sentBack: 0 },
    pullRequest: state.pullRequest && {
      ...state.pullRequest,
      unpushed: [...state.pullRequest.unpushed, { task: id, ...diff }],
    },
  };
  return withTask(after, id, (task) => ({
    ...outcome,
    ...NO_HISTORY,
    ...PENDING,
    state: "done",
    submission: undefined,
    openWork: undefined,
    handover: undefined,
    rejected: undefined,
    work: hasWork ? work : (task.work ?? work),
    history: work.base === work.tree ? task.history : [...(task.history ?? []), diff],
  }));
}

function refused(state: RunState, event: Of<"task.refused">, at: string): RunState {
  const { task: id, refusal, tree, verdict } = event;
  const before = taskOf(state, id);
  if (!before) return state;
  // Checks may write files of their own, so a session that changed nothing need not end on the last one's tree.
  const wasSession = isSupervised(state) && !before.session;
  const isUnchanged = before.refusal?.tree === tree || (wasSession && before.submission?.from === tree);
  const same = isUnchanged && before.refusal?.message === refusal.message;
  const hasFailedBefore = before.openWork && before.failedWork?.some((one) => one.fingerprint === tree);
  const detail = hasFailedBefore ? `This same diff already failed.\n${refusal.detail}` : refusal.detail;
  const failedWork = [
    ...(before.failedWork ?? []).filter((one) => one.fingerprint !== tree),
    { fingerprint: tree, refusal },
  ];
  const cost: Partial<Task> = {
    retries: before.retries + (before.state === "blocked" || event.blocks ? 0 : 1),
    refusal: { ...refusal, detail, tree, repeats: same ? before.refusal!.repeats + 1 : 1 },
    failedWork,
    verdict,
    summary: event.approvable ? before.summary : undefined,
  };
  const text = oneLine(before.summary ?? `Attempt ${Math.max(before.attempts, 1)} at "${before.title}"`, 300);
  const note = { kind: "failed", task: id, text, result: refusal.message, revision: before.revision ?? 0 } as const;
  return unaccepted(event.blocks ? state : addNote(state, note, at), event, (task) => ({
    ...cost,
    ...(event.blocks
      ? { ...blockedBy({ message: refusal.message, line: refusal.line }), replanned: true }
      : withinBounds(state, { ...task, ...cost })),
  }));
}

function continued(state: RunState, event: Of<"task.continued">): RunState {
  const { why, refusal, failing, tree } = event;
  // A look for work that may be there already says nothing new of work that was refused.
  const standing = why === "recheck" ? taskOf(state, event.task) : undefined;
  const { approvable, changedTests } = standing?.approvable && !standing.openWork?.inTree ? standing : event;
  return unaccepted(state, { ...event, approvable, changedTests }, (task) => {
    const after = {
      ...(failing && { failing: failing.map((result) => ({ ...result, output: "" })) }),
      ...(refusal && { refusal: { ...refusal, tree, repeats: 1 } }),
      ...(why === "conflict" && { openWork: undefined }),
      handover: event.handover ?? task.handover,
    };
    return { ...after, ...withinBounds(state, { ...task, ...after }) };
  });
}

/** The attempt is over, and its work stays open for the next one. */
function unaccepted(state: RunState, event: Unaccepted, change: (task: Task) => Partial<Task>): RunState {
  return withTask({ ...state, phase: "recover" }, event.task, (task) => ({
    openWork: task.openWork?.base === task.openWork?.tree ? undefined : task.openWork,
    doubted: event.doubted ?? task.doubted,
    approvable: event.approvable || (event.doubted ?? task.doubted) || undefined,
    changedTests: event.changedTests,
    ...change(task),
    submission: undefined,
  }));
}

/** The user's verdict on a task starts it afresh. The engine then takes its changes out. */
function rejected(state: RunState, { task: id, why }: Of<"task.rejected">, at: string): RunState {
  const steering = [...state.steering, { text: why, task: id, at }];
  return withTask({ ...withMoreToDo(state), steering, review: null }, id, (task) => ({
    ...withAllowance({ ...task, state: "blocked" }),
    ...NO_HISTORY,
    rejected: { why, isPending: true },
    revision: (task.revision ?? 0) + 1,
    submission: undefined,
    evidence: undefined,
    proof: undefined,
    verdict: undefined,
    summary: undefined,
    changedTests: undefined,
    entry: undefined,
  }));
}

function takenOut(state: RunState, { task: id, agreed, stays }: Of<"task.taken-out">): RunState {
  const told = stays ? addRemark(state, { kind: "notice", task: id, ...stays }) : state;
  return withTask({ ...told, agreed: agreed ?? state.agreed }, id, ({ rejected: rejection }) => ({
    rejected: rejection && { why: rejection.why },
    handover: `The user rejected the earlier work on this task, which ${stays ? "is still in the files" : "has been taken out"}. Their reason: ${rejection?.why}`,
    openWork: undefined,
    ...(!stays && { work: undefined, history: undefined, ownTests: undefined, commit: undefined }),
  }));
}

/** The remark that has just named the work stands until the task's next attempt gets it back. */
function setAside(state: RunState, id: string): RunState {
  const isOpen = taskOf(state, id) !== undefined;
  const last = state.remarks.at(-1);
  const isItsRemark = isOpen && last?.kind === "set-aside" && last.task === id;
  const remarks = isItsRemark ? state.remarks.with(-1, { ...last, untilNextAttempt: true }) : state.remarks;
  return withTask({ ...state, remarks }, id, ({ openWork: work }) => ({
    openWork: isOpen && work && work.base !== work.tree ? { ...work, inTree: false, named: true } : undefined,
  }));
}

const PENDING = { state: "pending", question: undefined, blockedBy: undefined } as const;

function withinBounds(state: RunState, task: Task): Partial<Task> {
  if (task.state === "blocked") return {};
  const bound = boundReached(state, task);
  return bound ? blockedBy(bound) : PENDING;
}

export function blockedBy(said: Words): Pick<Task, "state" | "question" | "blockedBy"> {
  return { state: "blocked", question: said.message, blockedBy: said };
}
