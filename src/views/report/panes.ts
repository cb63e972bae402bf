import { taskOf } from "../../core/queries.js";
import type { Activity } from "../../core/session.js";
import type { RunState } from "../../core/state.js";
import type { RunningCheck } from "../../store/live-output.js";
import { plain, plainLine } from "../plain.js";
import type { HeldSession } from "./history.js";

/** One agent or one check at work, with the end of its output. A check has no session. */
export interface Pane {
  session?: HeldSession;
  title: string;
  startedAt: number;
  lines: { kind: Activity["type"] | "output"; name?: string; text: string }[];
}

const MOST_LINES = 200;
/** These agents report no steps, so their own output is all that there is to show. */
const PRINTS_PLAINLY = /^(cmd|dsh)\b/;

export function agentPane(session: HeldSession, state: RunState, activity: Activity[], output: () => string): Pane {
  const task = session.isShared ? state.tasks.find((one) => one.session) : taskOf(state, session.task ?? "");
  return {
    session: { ...session, task: task?.id, who: plainLine(session.who) },
    title: plainLine(task?.title ?? "", 200),
    startedAt: Date.parse(session.at),
    lines: PRINTS_PLAINLY.test(session.who) ? linesOf(output()) : activity.slice(-MOST_LINES).map(lineOf),
  };
}

export function checkPane({ command, startedAt, output }: RunningCheck): Pane {
  return { title: plainLine(command, 200), startedAt, lines: linesOf(output) };
}

function linesOf(output: string): Pane["lines"] {
  const text = plain(output).trimEnd().split("\n").slice(-MOST_LINES).join("\n");
  return text ? [{ kind: "output", text }] : [];
}

function lineOf(step: Activity): Pane["lines"][number] {
  if ("name" in step) return { kind: step.type, name: plainLine(step.name, 60), text: plain(step.detail) };
  return { kind: step.type, text: plain("text" in step ? step.text : step.message).trim() };
}
