import { verificationOf, withRepairs, withReviewRepairs, withWatchOver } from "./completion.js";
import type { LifeEvent, Rewindable } from "./events.js";
import { NOT_VERIFIED, namingFor, withMissionTerms } from "./new-run.js";
import { withFollowUpTask, withRevisionDue } from "./plan-rules.js";
import { commitsEachTask, isByHand, openTasks, taskOf, wasGreenAtEntry } from "./queries.js";
import type { Reason, RunState } from "./state.js";
import type { Task } from "./task.js";
import { withAllowance, withAnswer, withMoreToDo } from "./task-rules.js";
import { words } from "./words/index.js";

type Of<Type> = Extract<LifeEvent, { type: Type }>;

/** The life of the run as a whole. */
export function applyToRun(state: RunState, event: LifeEvent, at: string): RunState {
  switch (event.type) {
    case "run.created":
      return state;
    case "run.explored": {
      const { tree, head, checks } = event;
      const agreed = { tree, checks, yardstick: { original: tree, latest: tree } };
      return { ...state, phase: state.planning.done ? "execute" : "plan", start: { tree, head, checks }, agreed };
    }
    case "run.resumed":
      return event.asked ? withAnotherChance(resumed(state, event), state) : resumed(state, event);
    case "run.reconciled":
      return reconciled(state, event);
    case "run.verified":
      return verified(state, event, at);
    case "run.reviewed": {
      const { tree, approved, issues } = event;
      const reviewed = { ...state, review: { tree, approved, issues } };
      return approved ? reviewed : withReviewRepairs(reviewed, issues);
    }
    case "run.rewound":
      return rewound(state, event);
    case "run.steered":
      return steered(state, event, at);
    case "run.waiting": {
      const wait = { waitUntil: event.until, waitingFor: event.why, waitingSaid: event.said };
      return { ...state, recoveryState: { ...state.recoveryState, ...wait } };
    }
    case "run.paused":
      return withDriver(halted(state, "paused", event.reason), event.reason.code === "hosted" ? "hand" : "supervisor");
    case "run.blocked":
      return { ...halted(state, "blocked", event.reason), phase: "finalize" };
    case "run.completed": {
      const verification = { ...state.verification, forced: event.forced };
      return {
        ...halted(event.forced ? state : withWatchOver(state), "complete", null),
        phase: "finalize",
        verification,
      };
    }
  }
}

function halted(state: RunState, as: RunState["state"], reason: Reason | null): RunState {
  const recoveryState = { ...state.recoveryState, waitUntil: null, waitingFor: null };
  // An attempt on a fleet that could not be called back is still there for `resume`.
  const isAway =
    state.options.temporal !== undefined && ["stopped", "terminated", "fleet-lost"].includes(reason?.code ?? "");
  const isCutShort = (task: Task): boolean => (task.session ? !isAway : task.submission !== undefined);
  const tasks = state.tasks.map((task) => (isCutShort(task) ? setDown(interrupted(task)) : task));
  return { ...state, state: as, reason, recoveryState, tasks, dropped: withoutSessions(state.dropped) };
}

function withDriver(state: RunState, driver: RunState["driver"]): RunState {
  if (driver === state.driver) return state;
  const recoveryState = { ...state.recoveryState, handedOver: driver === "supervisor" };
  return { ...state, driver, recoveryState, host: null };
}

function withoutSessions(dropped: RunState["dropped"]): RunState["dropped"] {
  return dropped?.map((task) => (task.session ? { ...task, session: undefined } : task));
}

function setDown(task: Task): Task {
  return task.state === "active" ? { ...task, state: "pending" } : task;
}

/** A session that nobody watches any more is over; what it left is checked before another starts. */
function interrupted(task: Task): Task {
  if (!task.session) return task;
  return { ...task, session: undefined, submission: task.state === "done" ? undefined : { outcome: "interrupted" } };
}

function resumed(before: RunState, { options, branch, asked }: Of<"run.resumed">): RunState {
  const state = withDriver(before, "supervisor");
  // A plan that is under way, or that was made before `--approve-plan` was given, is not held up.
  const isUnderWay =
    !state.options.approvePlan && state.tasks.some(({ attempts }) => attempts > 0) && !state.planning.revise;
  const approved =
    state.planning.approved ||
    isUnderWay ||
    (asked && state.reason?.code === "plan-approval" && !state.planning.revise);
  const startsCommitting = commitsEachTask({ ...state, options }) && !commitsEachTask(state);
  const owesCommits = state.recoveryState.owesCommits || startsCommitting || undefined;
  const planned = state.deliverables.filter((path) => !state.options.deliverables.includes(path));
  const after: RunState = {
    ...state,
    state: "running",
    phase: state.start ? "recover" : "explore",
    reason: null,
    options,
    branch,
    mode: options.mode,
    profile: options.profile ?? state.profile,
    naming: options.language ? namingFor(options.language) : state.naming,
    deliverables: [...new Set([...options.deliverables, ...planned])],
    planning: { ...state.planning, done: state.planning.done || !options.plan || state.tasks.length > 0, approved },
    progressed: state.progressed && !asked,
    host: null,
    verification: NOT_VERIFIED,
    recoveryState: { ...state.recoveryState, reconcile: state.start ? "all" : null, lastBeat: null, owesCommits },
  };
  // An attempt on the fleet outlives its supervisor.
  const tasks = after.tasks.map((task) => (state.options.temporal ? task : interrupted(task)));
  return withMissionTerms({ ...after, tasks, dropped: withoutSessions(state.dropped) });
}

function withAnotherChance(state: RunState, before: RunState): RunState {
  // A wait survives a restart. What waited for a person has now heard from one.
  const gaveUp = before.reason?.code === "max-wait";
  const holds = state.recoveryState.holds.filter((hold) => hold.until !== null && !gaveUp);
  const blocked = before.state === "blocked";
  // An answer to one question is no answer to the others.
  const staysBlocked = ({ origin, blockedBy }: Task): boolean =>
    origin === "finding" || (before.reason?.code === "answered" && !blockedBy);
  return {
    ...state,
    tasks: state.tasks.map((task) => (staysBlocked(task) ? task : withAllowance(task))),
    repairs: blocked ? 0 : state.repairs,
    review: blocked ? null : state.review,
    pullRequest: state.pullRequest && { ...state.pullRequest, outcome: undefined, failedReviews: 0 },
    planning: blocked ? { ...state.planning, rejections: 0, rescues: 0, additions: 0 } : state.planning,
    recoveryState: { ...state.recoveryState, holds, failingSince: null },
  };
}

function reconciled(state: RunState, { tree, agreed = state.agreed!, recheck }: Of<"run.reconciled">): RunState {
  const ids = new Set(recheck);
  const hasNewChecks = agreed.checks !== state.agreed!.checks && agreed.tree !== state.agreed!.tree;
  const updated = (task: Task): Task => {
    if (task.openWork?.inTree) {
      const openWork = agreed.tree === tree && !task.submission ? undefined : { base: agreed.tree, tree, inTree: true };
      task = { ...task, openWork };
    } else if (hasNewChecks && task.state !== "done" && wasGreenAtEntry(task)) {
      // The user may have added the failing test that is to prove it.
      task = { ...task, entry: undefined };
    }
    return ids.has(task.id) && !task.submission ? { ...task, submission: { outcome: "recheck" } } : task;
  };
  return {
    ...(agreed.tree === state.agreed!.tree || state.state === "complete" ? state : withMoreToDo(state)),
    agreed,
    recoveryState: { ...state.recoveryState, reconcile: null, handedOver: undefined },
    tasks: state.tasks.map(updated),
    dropped: state.dropped?.map((task) => (task.openWork?.inTree ? updated(task) : task)),
  };
}

function verified(state: RunState, { tree, checks, act }: Of<"run.verified">, at: string): RunState {
  const verification = { ...verificationOf(state, tree, checks), forced: state.verification.forced };
  if (!act) return { ...state, verification };
  const recoveryState = { ...state.recoveryState, lastBeat: at };
  const after = withRepairs({ ...state, verification, recoveryState }, Date.parse(at));
  return { ...after, phase: openTasks(after).length > 0 ? "recover" : "finalize" };
}

/** Words for a blocked task unblock it. In a planned run the planner hears all but the answer to a worker's question. */
function steered(state: RunState, { text, task: id, now }: Of<"run.steered">, at: string): RunState {
  const { question, blockedBy } = (id === undefined ? undefined : taskOf(state, id)) ?? {};
  const steer = (task: Task): Task => {
    if (id !== undefined && task.id !== id) return task;
    if (now && task.session) return { ...task, session: { ...task.session, restart: true } };
    if (question) return { ...withAllowance(task), handover: `It was blocked, and has been answered: ${question}` };
    // A judge may see refused work differently now.
    return task.failedWork ? { ...task, failedWork: undefined } : task;
  };
  const steering = [...state.steering, { text, task: id, at, question }];
  const after = { ...(id === undefined ? state : withAnswer(state, id)), steering, tasks: state.tasks.map(steer) };
  if (state.state === "complete") {
    const hasNoPlanner = state.tasks.some(({ origin }) => origin === "mission") && !state.options.planner;
    return hasNoPlanner ? withFollowUpTask(after) : withRevisionDue(after, "follow-up");
  }
  const isPlanned = !state.planning.done || state.tasks.some(({ origin }) => origin === "plan");
  const isAnswer = question !== undefined && !blockedBy;
  return isPlanned && !isAnswer && state.driver !== "hand" ? withRevisionDue(after, "steering") : after;
}

export function rewindable({ tasks, notes, agreed, planning, deliverables, profile }: RunState): Rewindable {
  return { tasks, notes, agreed, planning, deliverables, profile };
}

function rewound(state: RunState, { checkpoint, saved, move }: Of<"run.rewound">): RunState {
  const present = new Map(state.tasks.map((task) => [task.id, task]));
  const withSpending = (task: Task): Task => {
    const { attempts, usage } = present.get(task.id) ?? task;
    return setDown({ ...task, attempts, usage, session: undefined, submission: undefined });
  };
  const failedSince = state.notes.filter(
    (note) => note.kind === "failed" && !saved.notes.some((old) => old.at === note.at && old.text === note.text),
  );
  const next = Number(saved.notes.at(-1)?.id.slice(1) ?? 0) + 1;
  const ids = new Map(failedSince.map(({ id }, index) => [id, `n${next + index}`]));
  const renumbered = failedSince.map((note) => ({
    ...note,
    id: ids.get(note.id)!,
    supersededBy: ids.get(note.supersededBy ?? ""),
  }));
  const reason = { code: "rewound", ...words("run.rewound", { checkpoint }) } as const;
  return {
    ...halted(state, "paused", isByHand(state) ? state.reason : reason),
    ...saved,
    dropped: state.dropped?.flatMap((task) =>
      saved.tasks.some(({ id }) => id === task.id) ? [] : { ...task, openWork: undefined },
    ),
    phase: "execute",
    tasks: saved.tasks.map(withSpending),
    notes: [...saved.notes, ...renumbered],
    deliverables: [...new Set([...state.options.deliverables, ...saved.deliverables])],
    profile: state.options.profile ?? saved.profile,
    moving: move,
    verification: NOT_VERIFIED,
    review: null,
    summary: null,
  };
}
