import type { SessionEvent } from "./events.js";
import { isIsolated, NOT_ACCEPTED, readyTasks, taskOf } from "./queries.js";
import { ended } from "./session-ended.js";
import type { Remark, RunState } from "./state.js";
import { withTask } from "./task-rules.js";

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
  if (base === undefined) return running;
  const leftovers = state.leftovers?.task === id || isIsolated(state) ? state.leftovers : { task: id, base };
  const comesBack = ({ task, message }: Remark): boolean =>
    task === id && message.startsWith(NOT_ACCEPTED) && taskOf(state, id)?.carry !== undefined;
  const working: RunState = {
    ...running,
    phase: "execute",
    leftovers,
    remarks: state.remarks.filter((remark) => !comesBack(remark)),
    drift: { ...state.drift, warnings: [] },
    ...modelFields(model),
  };
  return withTask(working, id, (task) => ({
    state: "active",
    attempts: task.attempts + 1,
    iterations: task.iterations + 1,
    session: { agent, model, startedAt: at, base, where },
    carry: isIsolated(state) ? task.carry : undefined,
  }));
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
  const leftovers = isOpen ? { task: id, base: state.leftovers?.base ?? state.agreed!.tree } : state.leftovers;
  return withTask({ ...left, phase: "execute", leftovers }, id, (task) => ({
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
