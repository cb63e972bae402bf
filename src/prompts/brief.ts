import { join } from "node:path";
import type { Check } from "../core/check.js";
import { liveNotes, openTasks, ownChecks, progressOf, runWideChecks } from "../core/queries.js";
import type { Note, RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { oneLine } from "../core/text.js";
import type { Run } from "../store/run.js";
import { clip, LANGUAGE_NAMES, render } from "./render.js";
import template from "./worker.md?raw";

const BRIEF_BYTES = 8_000;
const LEFT_OUT_BYTES = 450;
const MISSION_OPENING_BYTES = 1_000;

interface Section {
  heading: string;
  /** The most wanted first. */
  lines: string[];
  /** How many more there are than `lines` holds, and the view that has them all. */
  more?: number;
  file: string;
}

/** All that a fresh worker is told. It stays within 8 KB however long the run, and says what it left out. */
export function briefFor(run: Run, task: Task): string {
  const { state, mission, folder } = run;
  const { done, total } = progressOf(state);
  const leftOut: string[] = [];
  const within = (lines: string[], bytes: number, name: string): string[] => {
    const kept = fitting(
      lines.map((line) => clip(line, bytes - 3)),
      bytes,
    );
    if (kept.join() !== lines.join()) leftOut.push(`some ${name} (status.json)`);
    return kept;
  };
  const view = {
    id: clip(task.id, 100),
    title: task.origin === "mission" ? "The whole mission." : clip(task.title, 500),
    criteria: within(task.criteria, 1_200, "criteria"),
    checks: within(ownChecks(task).map(describe), 800, "checks"),
    runWide: task.origin === "mission" ? [] : within(runWideChecks(state).map(describe), 300, "run-wide checks"),
    mayEdit: clip([...state.options.mayEdit, ...task.mayEdit].join(", "), 200),
    progress: `${done} of ${total} tasks are done.`,
    singleSession: state.options.singleSession,
    coding: state.profile === "coding",
    documents: state.profile !== "coding" && {
      language: LANGUAGE_NAMES[state.naming.language],
      artifacts: join(folder.dir, "artifacts"),
      summary: state.naming.summary,
    },
  };
  const missionIn = (bytes: number): string =>
    Buffer.byteLength(mission) <= bytes
      ? mission
      : `${clip(mission, bytes)}\n(Read the rest first: ${join(folder.dir, "mission.md")})`;
  const frame = render(template, { ...view, mission: missionIn(MISSION_OPENING_BYTES) });
  let room = BRIEF_BYTES - Buffer.byteLength(frame) - LEFT_OUT_BYTES - Buffer.byteLength(folder.dir);
  const sections = sectionsFor(state, task).flatMap(({ heading, lines, more = 0, file }) => {
    const kept = fitting(lines, room - heading.length - 4);
    const missing = lines.length - kept.length + more;
    if (missing > 0) leftOut.push(`${missing} of "${heading}" (${file})`);
    if (kept.length === 0) return [];
    room -= Buffer.byteLength(`\n# ${heading}\n${kept.join("\n")}\n`);
    return { heading, lines: kept };
  });
  const omitted =
    leftOut.length > 0 && `${clip(leftOut.join("; "), LEFT_OUT_BYTES - 60)}. Those files are in ${folder.dir}`;
  return render(template, {
    ...view,
    sections,
    leftOut: omitted,
    mission: missionIn(MISSION_OPENING_BYTES + Math.max(0, room)),
  });
}

export function describeNote({ id, text, why, result, lesson, forbid, protect }: Note): string {
  const parts = {
    Why: why,
    Result: result,
    Lesson: lesson,
    "Never depend on": forbid?.join(", "),
    "Never change": protect?.join(", "),
  };
  const details = Object.entries(parts).flatMap(([label, part]) => (part ? `${label}: ${oneLine(part, 200)}` : []));
  return [`${id}: ${oneLine(text, 600)}`, ...details].join(" | ");
}

/** In the order in which they get room. */
function sectionsFor(state: RunState, task: Task): Section[] {
  const items = (texts: string[]): string[] => texts.map((text) => `- ${text}`);
  const latest = (heading: string, notes: Note[], most: number, file: string): Section => {
    const lines = items(notes.slice(-most).toReversed().map(describeNote));
    return { heading, lines, more: notes.length - lines.length, file };
  };
  const isBinding = (note: Note): boolean =>
    note.kind === "contract" || Boolean(note.forbid?.length || note.protect?.length);
  const [decisions, failed] = [liveNotes(state, "decision", "contract"), liveNotes(state, "failed")];
  const steering = state.steering.filter((word) => word.task === undefined || word.task === task.id);
  const done = state.tasks.filter((other) => other.state === "done");
  const rest = state.options.singleSession ? openTasks(state).filter((other) => other !== task) : [];
  const titles = (tasks: Task[]): string[] => items(tasks.map(({ id, title }) => `${id}: ${oneLine(title, 80)}`));
  return [
    {
      heading: "From the user, latest first",
      lines: items(steering.toReversed().map(({ text }) => clip(text, 1_500))),
      file: "status.json",
    },
    { heading: "How it stands", lines: historyOf(task), file: "status.json" },
    latest("Contracts and binding decisions", decisions.filter(isBinding), Infinity, "decisions.md"),
    {
      heading: "Warnings",
      lines: items(state.drift.warnings.map((warning) => clip(warning, 300))),
      file: "status.json",
    },
    latest(
      "Failed on this task; do not repeat",
      failed.filter((note) => note.task === task.id),
      Infinity,
      "CHANGELOG.md",
    ),
    latest(
      "Decisions",
      decisions.filter((note) => !isBinding(note)),
      10,
      "decisions.md",
    ),
    latest(
      "Failed elsewhere",
      failed.filter((note) => note.task !== task.id),
      5,
      "CHANGELOG.md",
    ),
    latest("Blockers", liveNotes(state, "blocker"), 3, "CHANGELOG.md"),
    {
      heading: "Tasks after this one",
      lines: titles(rest.slice(0, 20)),
      more: Math.max(0, rest.length - 20),
      file: "plan.md",
    },
    { heading: "Done", lines: titles(done.slice(-10)), more: Math.max(0, done.length - 10), file: "plan.md" },
    latest("Progress notes", liveNotes(state, "progress"), 3, "CHANGELOG.md"),
  ];
}

function historyOf({ refusal, handover, summary }: Task): string[] {
  const repeated =
    "That was the same failure on the same files as the attempt before. Try a different approach; one more like it blocks the task.";
  return [
    handover && clip(handover, 700),
    summary && `The last session's account: ${clip(summary, 400)}`,
    refusal && `The last attempt was refused: ${clip(refusal.message, 400)}`,
    refusal && refusal.repeats > 1 && repeated,
    refusal && clip(refusal.detail, 1_200),
  ].filter((line): line is string => Boolean(line));
}

function describe({ kind, name }: Check): string {
  const wanted = {
    command: "",
    deliverable: " exists and is not empty",
    checklist: " has no open box",
    sources: " cites real sources",
  };
  return `${name === "." ? "The documents" : `\`${name}\``}${wanted[kind]}`;
}

function fitting(lines: string[], bytes: number): string[] {
  let left = bytes;
  return lines.filter((line) => {
    const size = Buffer.byteLength(line) + 3;
    if (size > left) return false;
    left -= size;
    return true;
  });
}
