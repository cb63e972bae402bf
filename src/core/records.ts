import type { RecordEvent, RunEvent } from "./events.js";
import { NOT_VERIFIED, withMissionTerms } from "./new-run.js";
import type { Note, Remark, RunState } from "./state.js";
import type { Words } from "./words/schema.js";

/** What a run keeps beside its tasks: memory, checkpoints, remarks and documents. */
export function applyToRecords(state: RunState, event: RecordEvent, at: string): RunState {
  switch (event.type) {
    case "checkpoint.saved":
      return { ...state, checkpoints: [...state.checkpoints, event.checkpoint] };
    case "tree.moving":
      return { ...state, moving: event.move };
    case "tree.moved":
      return { ...state, moving: null };
    case "tree.applied":
      return { ...state, applied: event.tree };
    case "tree.committed":
      return { ...state, recoveryState: { ...state.recoveryState, owesCommits: undefined } };
    case "note.added":
      return addNote(state, event.note, at, event.supersedes);
    case "drift.checked": {
      const { findings, task } = event;
      const drift = { warnings: findings, inARow: findings.length > 0 ? state.drift.inARow + 1 : 0 };
      const said = findings.map((message) => event.said?.find((one) => one.message === message) ?? { message });
      return said.reduce((now, one) => addRemark(now, { kind: "drift", ...one, task }), { ...state, drift });
    }
    case "remark.made":
      return addRemark(state, event.remark);
    case "documents.listed":
      return { ...state, sources: event.sources, artifacts: event.artifacts };
    case "summary.written":
      return { ...state, summary: event.summary };
    case "host.bound":
      return { ...state, host: { session: event.session, sentBack: 0 } };
    case "host.sent-back":
      return { ...state, host: state.host && { ...state.host, sentBack: state.host.sentBack + 1 } };
    case "pr.prepared": {
      const { ownBranch = state.ownBranch, projectCommands = state.projectCommands } = event;
      return withMissionTerms({ ...state, ownBranch, projectCommands });
    }
    case "pr.advanced":
      return { ...state, pullRequest: event.pullRequest };
    case "pr.rebased":
      return {
        ...state,
        agreed: state.agreed && { ...state.agreed, yardstick: { original: event.tree, latest: event.tree } },
        verification: NOT_VERIFIED,
        recoveryState: { ...state.recoveryState, reconcile: "all" },
      };
  }
}

export function addNote(state: RunState, note: Omit<Note, "id" | "at">, at: string, supersedes?: string): RunState {
  const id = `n${Number(state.notes.at(-1)?.id.slice(1) ?? 0) + 1}`;
  const earlier = state.notes.map((old) => (old.id === supersedes ? { ...old, supersededBy: id } : old));
  return { ...state, notes: [...earlier, { id, at, ...note }] };
}

export function addRemark(state: RunState, remark: Remark): RunState {
  const known = state.remarks.some(({ message, task }) => message === remark.message && task === remark.task);
  return known ? state : { ...state, remarks: [...state.remarks, remark] };
}

export function remarkMade(kind: Remark["kind"], said: Words, task?: string): RunEvent {
  return { type: "remark.made", remark: { kind, ...said, task } };
}
