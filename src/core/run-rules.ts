import { verificationOf, withRepairs, withReviewRepairs, withWatchOver } from "./completion.js";
import type { LifeEvent } from "./events.js";
import { NOT_VERIFIED, namingFor, newTask, withMissionTerms } from "./new-run.js";
import { openTasks, taskOf } from "./queries.js";
import type { Reason, RunState } from "./state.js";
import type { Task } from "./task.js";
import { withAllowance, withAnswer } from "./task-rules.js";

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
    case "plan.rejected":
      return { ...state, planning: { done: false, rejections: state.planning.rejections + 1, problem: event.problem } };
    case "plan.accepted":
      return {
        ...state,
        phase: "execute",
        planning: { done: true, rejections: state.planning.rejections },
        profile: state.options.profile ?? event.profile ?? "coding",
        deliverables: [...new Set([...state.deliverables, ...event.deliverables])],
        tasks: [...state.tasks, ...event.tasks.map((spec) => newTask(spec, "plan"))],
      };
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
      return steered(state, event);
    case "run.waiting":
      return { ...state, recoveryState: { ...state.recoveryState, waitUntil: event.until, waitingFor: event.why } };
    case "run.paused":
      return halted(state, "paused", event.reason);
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
  return { ...state, state: as, reason, recoveryState, tasks };
}

function setDown(task: Task): Task {
  return task.state === "active" ? { ...task, state: "pending" } : task;
}

/** A session that nobody watches any more is over; what it left is checked before another starts. */
function interrupted(task: Task): Task {
  if (!task.session) return task;
  return { ...task, session: undefined, submission: task.state === "done" ? undefined : { outcome: "interrupted" } };
}

function resumed(state: RunState, { options, branch, asked }: Of<"run.resumed">): RunState {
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
    planning: { ...state.planning, done: state.planning.done || !options.plan || state.tasks.length > 0 },
    progressed: state.progressed && !asked,
    host: null,
    verification: NOT_VERIFIED,
    recoveryState: { ...state.recoveryState, reconcile: state.start ? "all" : null, lastBeat: null },
  };
  // An attempt on the fleet outlives its supervisor.
  const tasks = after.tasks.map((task) => (state.options.temporal ? task : interrupted(task)));
  // A task that left no edit is not answerable for what the user has changed since.
  const owner = tasks.find((task) => task.id === state.leftovers?.task);
  const leftNothing = state.leftovers?.tree === state.leftovers?.base && !owner?.submission && !owner?.session;
  const leftovers = leftNothing ? null : state.leftovers;
  return withMissionTerms({ ...after, leftovers, tasks });
}

function withAnotherChance(state: RunState, before: RunState): RunState {
  // A wait survives a restart. What waited for a person has now heard from one.
  const gaveUp = before.reason?.code === "max-wait";
  const holds = state.recoveryState.holds.filter((hold) => hold.until !== null && !gaveUp);
  const blocked = before.state === "blocked";
  return {
    ...state,
    tasks: state.tasks.map((task) => (task.origin === "finding" ? task : withAllowance(task))),
    repairs: blocked ? 0 : state.repairs,
    review: blocked ? null : state.review,
    pullRequest: state.pullRequest && { ...state.pullRequest, outcome: undefined, failedReviews: 0 },
    planning: blocked ? { ...state.planning, rejections: 0 } : state.planning,
    recoveryState: { ...state.recoveryState, holds, failingSince: null },
  };
}

function reconciled(state: RunState, { tree, checks, recheck }: Of<"run.reconciled">): RunState {
  const ids = new Set(recheck);
  const flagged = (task: Task): Task =>
    ids.has(task.id) && !task.submission ? { ...task, submission: { outcome: "recheck" } } : task;
  return {
    ...state,
    agreed: state.agreed && checks ? { ...state.agreed, tree, checks } : state.agreed,
    recoveryState: { ...state.recoveryState, reconcile: null },
    tasks: state.tasks.map(flagged),
  };
}

function verified(state: RunState, { tree, checks, act }: Of<"run.verified">, at: string): RunState {
  const verification = { ...verificationOf(state, tree, checks), forced: state.verification.forced };
  if (!act) return { ...state, verification };
  const recoveryState = { ...state.recoveryState, lastBeat: at };
  const after = withRepairs({ ...state, verification, recoveryState }, Date.parse(at));
  return { ...after, phase: openTasks(after).length > 0 ? "recover" : "finalize" };
}

function steered(state: RunState, { text, task: id, now }: Of<"run.steered">): RunState {
  const question = id === undefined ? undefined : taskOf(state, id)?.question;
  const steer = (task: Task): Task => {
    if (id !== undefined && task.id !== id) return task;
    if (now && task.session) return { ...task, session: { ...task.session, restart: true } };
    return question ? { ...withAllowance(task), handover: `It was blocked, and has been answered: ${question}` } : task;
  };
  const steering = [...state.steering, { text, task: id }];
  return { ...(id === undefined ? state : withAnswer(state, id)), steering, tasks: state.tasks.map(steer) };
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
  const reason = { code: "rewound", message: `Rewound to ${checkpoint}. Continue with: longrun resume` } as const;
  return {
    ...halted(state, "paused", state.reason?.code === "hosted" ? state.reason : reason),
    ...saved,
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
