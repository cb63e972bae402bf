import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Check } from "../core/check.js";
import { binds, liveNotes, openTasks, ownChecks, progressOf, runWideChecks, taskOf } from "../core/queries.js";
import type { Note, RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { oneLine } from "../core/text.js";
import type { RunFolder } from "../store/run-folder.js";
import { shortDigest } from "../system/digest.js";
import { redactor } from "../system/secrets.js";
import { clip, LANGUAGE_NAMES, render } from "./render.js";
import { fitting, type Section, shareRoom, sizeOf } from "./room.js";
import template from "./prompts/worker.md?raw";

const BRIEF_BYTES = 8_000;
const LEFT_OUT_BYTES = 450;
const STEERING_BYTES = 1_600;
const MISSION_OPENING_BYTES = 1_000;
/** Ever shorter forms of a note, in characters of its text. */
const NOTE_LENGTHS = [2_000, 600, 300, 200, 140, 100, 70, 50];

/** A task's own text has this much of the brief. It is never cut: more is added on top, and very much goes in a file. */
const OWN_TEXT_BYTES = 1_700;
const MOST_OWN_TEXT_BYTES = 12_000;
const REFACTORING =
  /\b(refactor|renam|restructur|reorgani[sz]|clean(ing)? ?up|extract|inlin|mov(e|ing)\b)|重构|重命名/i;

/** What a prompt is built from. */
export interface Briefed {
  state: RunState;
  mission: string;
  folder: RunFolder;
}

interface Part extends Section {
  /** How many more there are than `lines` holds, and the view that has them all. */
  more?: number;
  file: string;
}

/** All that a fresh worker is told. Beside the task's own text it stays within 8 KB however long the run, and says what it left out. */
export function briefFor(run: Briefed, task: Task): string {
  const { state, folder } = run;
  const { done, total } = progressOf(state);
  const leftOut: string[] = [];
  const within = (lines: string[], bytes: number, name: string): string[] => {
    const items = lines.map((line) => `- ${clip(line, bytes - 3)}`);
    const kept = fitting(items, bytes).map((item) => item.slice(2));
    if (kept.join() !== lines.join()) leftOut.push(`some ${name} (status.json)`);
    return kept;
  };
  const text = textWithin(run, task);
  const view = {
    id: clip(task.id, 100),
    text,
    sandbox: state.options.sandbox,
    refactors: REFACTORING.test(task.origin === "mission" ? state.goal : task.title),
    runWide: task.origin === "mission" ? [] : within(runWideChecks(state).map(describe), 300, "run-wide checks"),
    mayEdit: clip([...state.options.mayEdit, ...task.mayEdit].join(", "), 200),
    progress: `${done} of ${total} tasks are done.`,
    byHand: state.state !== "running",
    singleSession: state.options.singleSession && state.state === "running",
    coding: state.profile === "coding",
    documents: state.profile !== "coding" && {
      language: LANGUAGE_NAMES[state.naming.language],
      artifacts: join(folder.dir, "artifacts"),
      summary: state.naming.summary,
    },
  };
  const frame = render(template, { ...view, mission: missionIn(run, MISSION_OPENING_BYTES) });
  let room =
    BRIEF_BYTES +
    Math.max(0, Buffer.byteLength(text) - OWN_TEXT_BYTES) -
    Buffer.byteLength(frame) -
    LEFT_OUT_BYTES -
    Buffer.byteLength(folder.dir);
  const fit = (all: Part[]): boolean =>
    all.reduce((sum, { heading, lines }) => sum + sizeOf(heading, lines), 0) <= room;
  const parts = [8, 2].map((scale) => partsFor(state, task, room, scale)).find(fit) ?? partsFor(state, task, room, 1);
  const sections = shareRoom(parts, room).flatMap((kept, index) => {
    const { heading, lines, more = 0, file } = parts[index]!;
    const missing = lines.length - kept.length + more;
    if (missing > 0) leftOut.push(`${missing} of "${heading}" (${file})`);
    else if (file.endsWith(".md") && kept.some((line) => line.includes("…")))
      leftOut.push(`the ends of "${heading}" (${file})`);
    room -= sizeOf(heading, kept);
    return kept.length > 0 ? { heading, lines: kept } : [];
  });
  const omitted =
    leftOut.length > 0 && `${clip(leftOut.join("; "), LEFT_OUT_BYTES - 60)}. Those files are in ${folder.dir}`;
  return render(template, {
    ...view,
    sections,
    leftOut: omitted,
    mission: missionIn(run, MISSION_OPENING_BYTES + Math.max(0, room)),
  });
}

function textWithin({ state, folder }: Briefed, task: Task): string {
  const { title, headings = [], criteria, details, origin } = task;
  const checks = ownChecks(task).map((check) => `- ${describe(check)}`);
  const text = [
    origin === "mission" ? "The whole mission." : title,
    headings.length > 0 && `It stands under: ${headings.join(" > ")}`,
    criteria.map((criterion) => `- ${criterion}`).join("\n"),
    details,
    checks.length > 0 &&
      `LongRun accepts it only when these pass, run by itself from the top folder:\n\n${checks.join("\n")}`,
  ]
    .filter(Boolean)
    .join("\n\n");
  // A worker on a fleet cannot read the run's folder.
  if (Buffer.byteLength(text) <= MOST_OWN_TEXT_BYTES || state.options.temporal) return text;
  const file = join(folder.dir, `task-${shortDigest(task.id)}.md`);
  writeFileSync(file, `${redactor(folder.workspace.env)(text)}\n`);
  return `${clip(text, OWN_TEXT_BYTES - 300)}\n\nThe task is longer than this. Read all of it first: ${file}`;
}

/** A long mission goes by its opening, and the path of the rest. */
export function missionIn({ mission, folder }: Briefed, bytes: number): string {
  if (Buffer.byteLength(mission) <= bytes) return mission;
  return `${clip(mission, bytes)}\n(Read the rest first: ${join(folder.dir, "mission.md")})`;
}

export function describeNote({ id, text, why, result, lesson, forbid, protect }: Note, most = 600): string {
  const parts = {
    Why: why && oneLine(why, Math.ceil(most / 3)),
    Result: result,
    Lesson: lesson,
    "Never depend on": forbid?.join(", "),
    "Never change": protect?.join(", "),
  };
  const details = Object.entries(parts).flatMap(([label, part]) => (part ? `${label}: ${oneLine(part, 200)}` : []));
  return [`${id}: ${oneLine(text, most)}`, ...details].join(" | ");
}

/** In the order in which they get room. `scale` multiplies the share that notes are shortened to fit. */
function partsFor(state: RunState, task: Task, room: number, scale: number): Part[] {
  const items = (texts: string[]): string[] => texts.map((text) => `- ${text}`);
  const latest = (heading: string, notes: Note[], most: number, file: string, share = 1_200): Part => {
    const shown = notes.slice(-most).toReversed();
    const linesOf = (length: number): string[] => items(shown.map((note) => describeNote(note, length)));
    // Every note in brief is worth more than a few in full.
    const length = NOTE_LENGTHS.find((one) => sizeOf("", linesOf(one)) <= share * scale) ?? NOTE_LENGTHS.at(-1)!;
    return { heading, lines: linesOf(length), more: notes.length - shown.length, file, share };
  };
  const isBinding = (note: Note): boolean => note.kind === "contract" || binds(note);
  const decisions = liveNotes(state, "decision", "contract");
  const failed = liveNotes(state, "failed").filter((note) => stillHolds(state, note));
  const steering = state.steering.filter((word) => word.task === undefined || word.task === task.id);
  const done = state.tasks.filter((other) => other.state === "done");
  const rest = openTasks(state).filter((other) => other !== task);
  const ahead = state.options.singleSession ? 20 : 3;
  const summaries = done
    .filter(({ summary }) => summary)
    .slice(-3)
    .toReversed();
  const titles = (tasks: Task[]): string[] => items(tasks.map(({ id, title }) => `${id}: ${oneLine(title, 80)}`));
  const history = historyOf(state, task);
  const words = items(steering.toReversed().map(({ text }) => clip(text, 1_500)));
  const roomForBinding = room - sizeOf("", [...history, ...fitting(words, STEERING_BYTES)]) - 400;
  return [
    {
      heading: "From the user, latest first",
      lines: words,
      share: STEERING_BYTES,
      file: "status.json",
    },
    { heading: "How it stands", lines: history, file: "status.json" },
    latest("Contracts and binding decisions", decisions.filter(isBinding), Infinity, "decisions.md", roomForBinding),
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
      2_000,
    ),
    latest(
      "Failed elsewhere",
      failed.filter((note) => note.task !== task.id),
      5,
      "CHANGELOG.md",
    ),
    latest("Blockers", liveNotes(state, "blocker"), 3, "CHANGELOG.md"),
    {
      heading: state.options.singleSession ? "Tasks after this one" : "What comes next, and is not yours to do",
      lines: titles(rest.slice(0, ahead)),
      more: state.options.singleSession ? Math.max(0, rest.length - ahead) : 0,
      file: "plan.md",
    },
    {
      heading: "What the last tasks did",
      lines: items(summaries.map(({ id, summary }) => `${id}: ${oneLine(summary!, 400)}`)),
      file: "status.json",
    },
    { heading: "Done", lines: titles(done.slice(-10)), more: Math.max(0, done.length - 10), file: "plan.md" },
    latest("Progress notes", liveNotes(state, "progress"), 3, "CHANGELOG.md"),
  ];
}

/** A refusal is a dead end only for the task as it was then, and only until that task is done. */
function stillHolds(state: RunState, { revision, task: id = "" }: Note): boolean {
  const task = taskOf(state, id);
  return revision === undefined || (task !== undefined && task.state !== "done" && (task.revision ?? 0) === revision);
}

function historyOf({ checkpoints }: RunState, { id, refusal, handover, summary, openWork }: Task): string[] {
  const aside = checkpoints.findLast(({ kind, task }) => kind === "set-aside" && task === id);
  const where =
    aside &&
    `Earlier edits of this task were set aside (${aside.message}). To read them: git show ${aside.commit.slice(0, 10)}:code/PATH`;
  const repeated =
    "That was the same failure on the same files as the attempt before. Try a different approach; one more like it blocks the task.";
  return [
    handover && clip(handover, 700),
    openWork && "The edits of your earlier sessions are in the files. Go on from them.",
    (!openWork || !openWork.named) && where,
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
    hidden: " pass. You cannot see them, and they are not in the workspace",
  };
  return `${name === "." ? "The documents" : `\`${name}\``}${wanted[kind]}`;
}
