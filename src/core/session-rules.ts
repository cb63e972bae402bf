import type { SessionEvent } from "./events.js";
import { isIsolated, lastSeenTree, readyTasks, taskOf } from "./queries.js";
import { ended } from "./session-ended.js";
import type { RunState } from "./state.js";
import type { OpenWork } from "./task.js";
import { withOpenWork, withTask } from "./task-rules.js";

type Of<Type> = Extract<SessionEvent, { type: Type }>;

/** What a session counts toward. It is counted when it starts, so a crash cannot make it free. */
export function applyToSessions(state: RunState, event: SessionEvent, at: string): RunState {
  switch (event.type) {
    case "models.listed":
      return { ...state, models: event.models, ...modelFields(event.models[state.options.agents[0] ?? ""]?.[0]) };
    case "model.switched":
      return state;
    case "session.started":
      return started(state, event, at);
    case "session.placed":
      return placed(state, event);
    case "session.moved":
      return moved(state, event);
    case "session.ended":
      return ended(state, event, at);
  }
}

function started(state: RunState, event: Of<"session.started">, at: string): RunState {
  const { task: id = "", agent, model, base, where = "workspace" } = event;
  const counted = withTask(state, id, ({ usage }) => ({ usage: { ...usage, sessions: usage.sessions + 1 } }));
  const running: RunState = {
    ...counted,
    usage: { ...state.usage, sessions: state.usage.sessions + 1 },
    recoveryState: { ...state.recoveryState, waitUntil: null, waitingFor: null },
  };
  const { planning } = state;
  if (event.role === "planner")
    return { ...running, planning: { ...planning, sessions: (planning.sessions ?? planning.rejections) + 1 } };
  if (base === undefined) return running;
  const working: RunState = {
    ...(isIsolated(state) ? running : withOpenWork(running, id, inTheFiles(state, event.from ?? base))),
    phase: "execute",
    remarks: state.remarks.filter(({ task, untilNextAttempt }) => task !== id || !untilNextAttempt),
    drift: { ...state.drift, warnings: [] },
    ...modelFields(model),
  };
  return withTask(working, id, (task) => ({
    state: "active",
    attempts: task.attempts + 1,
    iterations: task.iterations + 1,
    session: { agent, model, startedAt: at, base, where },
    escalated: agent === state.options.escalate || undefined,
    approvable: undefined,
  }));
}

/** The session goes on with no task of its own, and its edits are not to pass for the user's. */
function withNoOwner(state: RunState): RunState {
  return { ...state, recoveryState: { ...state.recoveryState, handedOver: true } };
}

/** From now on, whatever changes in the files may be the worker's. */
function inTheFiles({ agreed }: RunState, tree: string): OpenWork {
  return { base: agreed!.tree, tree, inTree: true, unseen: true };
}

/** A worker that starts over where another died is one more session. */
function placed(state: RunState, { task: id, where, doing, starts }: Of<"session.placed">): RunState {
  const session = taskOf(state, id)?.session;
  if (!session) return state;
  const more = Math.max(0, (starts ?? 1) - (session.starts ?? 1));
  return withTask({ ...state, usage: { ...state.usage, sessions: state.usage.sessions + more } }, id, ({ usage }) => ({
    session: { ...session, where, doing, starts: (session.starts ?? 1) + more },
    usage: { ...usage, sessions: usage.sessions + more },
  }));
}

function moved(state: RunState, { task: id, asks, summary }: Of<"session.moved">): RunState {
  const holder = state.tasks.find((task) => task.session);
  if (!holder) return state;
  const left = withTask(state, holder.id, (task) => ({
    session: undefined,
    state: task.state === "active" ? "pending" : task.state,
  }));
  const isOpen = readyTasks(state).some((task) => task.id === id);
  const taken = isOpen ? withOpenWork(left, id, inTheFiles(state, lastSeenTree(state))) : withNoOwner(left);
  return withTask({ ...taken, phase: "execute" }, id, (task) => ({
    session: { ...holder.session!, asks },
    summary: summary ?? task.summary,
    ...(isOpen && { state: "active", attempts: Math.max(1, task.attempts) }),
  }));
}

function modelFields(model: string | undefined): Pick<RunState, "selectedModel" | "modelControlMode"> {
  return {
    selectedModel: model ?? "session-inherited",
    modelControlMode: model ? "launcher-enforced" : "session-inherited",
  };
}
