import { binds, liveNotes, requiredTasks, runWideChecks } from "../../core/queries.js";
import type { Checkpoint, Note, RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { localTime } from "../../core/time.js";
import { currentTask, verdictOf } from "../facts.js";
import { spendingOf } from "../spending.js";
import { blocks, code, inline, list, section } from "../markdown.js";
import type { Say } from "../../core/words/index.js";
import { labelled, noteText, standing, taskTitle, titleOf, withAsides } from "./parts.js";

const LOG_LINES = 100;

/** Its text is made only if it is shown. */
interface Moment {
  at: string;
  text: () => string;
}

/** `PROJECT.md`: what a new session needs to know before it starts. */
export function project(state: RunState, say: Say): string {
  const checks = runWideChecks(state).map((check) => say("doc.passes", code(check.name)));
  const criteria = requiredTasks(state).flatMap((task) => task.criteria.map((text) => inline(`${task.id}: ${text}`)));
  const binding = liveNotes(state, "decision", "contract").filter(binds);
  return blocks(
    titleOf("project", state, say),
    section(say("label.goal"), inline(state.goal), state.goal.endsWith("…") ? say("doc.whole-mission") : ""),
    section(say("label.deliverables"), list(state.deliverables.map(inline)) || say("doc.the-tasks")),
    section(say("label.criteria"), list([say("doc.all-tasks-done"), ...checks, ...criteria])),
    section(say("label.orientation"), say("doc.orientation-steps")),
    section(
      say("label.donts"),
      [say("doc.dont-list"), ...binding.map((note) => `- ${noteLine(note, say)}`)].join("\n"),
    ),
  );
}

/** `CHANGELOG.md`: where we are, and how we got here. */
export function changelog(state: RunState, say: Say): string {
  const task = currentTask(state);
  const where = [
    ...labelled(say, { state: verdictOf(state, say) }),
    ...standing(state, say),
    ...labelled(say, {
      iteration: task && `${task.iterations}/${state.options.maxIterations}`,
      spending: spendingOf(state, say),
    }),
  ];
  const notes = (kind: Note["kind"]): string[] => liveNotes(state, kind).map((note) => noteLine(note, say));
  const questions = state.tasks.flatMap(({ id, question, blockedBy }) =>
    question ? inline(`${id}: ${say.text(blockedBy ?? question)}`) : [],
  );
  const moments = timeline(state, liveNotes(state, "progress"), say);
  const log = moments.slice(-LOG_LINES).map(({ at, text }) => `${localTime(at)} ${text()}`);
  const earlier = moments.length > LOG_LINES ? say("doc.earlier", moments.length - LOG_LINES) : "";
  return blocks(
    titleOf("changelog", state, say),
    section(say("label.whereWeAre"), list(where)),
    section(say("label.blockers"), list([...questions, ...notes("blocker")])),
    section(say("label.failedApproaches"), list(notes("failed")) || say("doc.none-yet")),
    section(say("label.finishedTasks"), list(finishedTasks(state, say)) || say("doc.none-yet")),
    section(say("label.sessionLog"), earlier, list(log)),
  );
}

/** `decisions.md`: a line each, with its reason. */
export function decisions(state: RunState, say: Say): string {
  const lines = (notes: Note[]): string => list(notes.map((note) => noteLine(note, say)));
  const superseded = state.notes.filter((note) => note.supersededBy && ["decision", "contract"].includes(note.kind));
  return blocks(
    titleOf("decisions", state, say),
    lines(liveNotes(state, "decision")) || say("doc.none-yet"),
    section(say("label.contracts"), lines(liveNotes(state, "contract"))),
    section(say("label.noLonger"), lines(superseded)),
  );
}

/** This run's lines for each day's file in `memory/`, from `since` on. A line never changes once its moment has passed. */
export function diary(state: RunState, since: string, say: Say): Map<string, string[]> {
  const days = new Map<string, string[]>();
  const name = inline(state.name);
  const isNew = ({ at }: { at: string }): boolean => at >= since;
  for (const { at, text } of timeline(state, state.notes.filter(isNew), say).filter(isNew)) {
    const time = localTime(at);
    const day = time.slice(0, 10);
    if (!days.has(day)) days.set(day, []);
    days.get(day)!.push(`- ${time.slice(11)} ${name} · ${text()}`);
  }
  return days;
}

function noteLine(note: Note, say: Say): string {
  const line = `${note.id} · ${noteText(note, say)}`;
  return note.supersededBy ? say("text.aside", [line, say("doc.superseded", note.supersededBy)]) : line;
}

function finishedTasks({ tasks, checkpoints }: RunState, say: Say): string[] {
  const saved = new Map(checkpoints.filter(({ kind }) => kind === "task").map((point) => [point.task, point]));
  const line = (task: Task): string => {
    const point = saved.get(task.id);
    return withAsides(say, taskTitle(task), [
      task.evidence && say(`evidence.${task.evidence}`),
      task.attempts > 1 && say("doc.attempts", task.attempts),
      task.commit && say("doc.commit", task.commit.slice(0, 7)),
      point && `${say("doc.checkpoint", point.id)} ${point.commit.slice(0, 7)}`,
    ]);
  };
  return tasks.filter((task) => task.state === "done").map(line);
}

/** The start, these notes and the checkpoints, in order. */
function timeline(state: RunState, notes: Note[], say: Say): Moment[] {
  const saved = ({ id, kind, message }: Checkpoint): string =>
    say("text.aside", [
      say("text.labelled", [say(kind === "task" ? "label.accepted" : "label.saved"), inline(message)]),
      say("doc.checkpoint", id),
    ]);
  const moments = [
    { at: state.createdAt, text: () => say("text.labelled", [say("label.started"), inline(state.goal)]) },
    ...notes.map((note) => ({
      at: note.at,
      text: () => say("text.labelled", [say(`label.${note.kind}`), noteText(note, say)]),
    })),
    ...state.checkpoints
      .filter(({ kind }) => kind !== "start")
      .map((point) => ({ at: point.at, text: () => saved(point) })),
  ];
  return moments.sort((one, other) => Number(one.at > other.at) - Number(one.at < other.at));
}
