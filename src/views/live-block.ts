import stringWidth from "string-width";
import { failureOf } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import type { JournalEntry } from "../core/events.js";
import { progressOf, taskOf } from "../core/queries.js";
import type { Role } from "../core/session.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { formatDuration, localTime } from "../core/time.js";
import type { Say } from "../core/words/index.js";
import { clip } from "./columns.js";
import { aboutTask, taskName } from "./facts.js";
import type { Paint } from "./paint.js";
import { placeName } from "./place.js";
import { plainLine } from "./plain.js";
import { spendingOf } from "./spending.js";

/** What the journal tells and the state does not. */
export interface Recent {
  check?: { passed: boolean; text: string };
  /** A planner, judge or assistant at work. */
  reader?: { role: Role; task?: string; since: string };
}

export interface Scene {
  state: RunState;
  recent: Recent;
  /** By task. */
  actions: Map<string, string>;
  now: number;
  say: Say;
}

export interface Screen {
  columns: number;
  rows: number;
  paint: Paint;
}

const WIDEST = 100;
const LABEL_WIDTH = 7;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const SPIN_MS = 200;
/** The block's own lines, and the cursor's. */
const OTHER_ROWS = 8;

/** The lines at the foot of the terminal. None wraps, and there are never more than the screen holds. */
export function liveBlock(scene: Scene, { columns, rows, paint }: Screen): string[] {
  const { state, recent, now, say } = scene;
  // The last column stays empty, since some terminals wrap as soon as it is filled.
  const width = Math.min(columns - 1, WIDEST);
  const fact = (label: string, text: string, colour?: Parameters<Paint>[0]): string[] => {
    const shown = clip(text, width - LABEL_WIDTH);
    return shown
      ? [
          `${paint("dim", label + " ".repeat(LABEL_WIDTH - stringWidth(label)))}${colour ? paint(colour, shown) : shown}`,
        ]
      : [];
  };
  const { check } = recent;
  return [
    "",
    progressBar(scene, width, paint),
    ...atWork(scene, width, Math.max(1, Math.floor((rows - OTHER_ROWS) / 2)), paint),
    ...fact(say("live.wait"), countdown(scene), "yellow"),
    ...(check
      ? fact(say("label.check"), `${check.passed ? "✓" : "✗"} ${check.text}`, check.passed ? "green" : "red")
      : []),
    ...fact(say("status.row.spent"), spendingOf(state, say, now)),
  ].slice(0, Math.max(1, rows - 1));
}

export function withEntry(recent: Recent, entry: JournalEntry, state: RunState, say: Say): Recent {
  switch (entry.type) {
    case "session.started":
      if (entry.role === "worker") return recent;
      return { ...recent, reader: { role: entry.role, task: entry.task, since: entry.at } };
    case "session.ended":
      return entry.role === "worker" ? recent : { ...recent, reader: undefined };
    case "run.resumed":
      return { ...recent, reader: undefined };
    case "run.explored":
    case "run.verified":
      return { ...recent, check: summed(entry.checks, say) ?? recent.check };
    case "task.accepted": {
      const [own] = taskOf(state, entry.task)?.checks ?? [];
      const text = own && plainLine(aboutTask(entry.task, say("live.passes", { name: own }), say));
      const check = text ? { passed: true, text } : summed(entry.checks, say);
      return { ...recent, check: check ?? recent.check };
    }
    case "task.refused":
      if (!["check", "regression", "guard"].includes(entry.refusal.kind)) return recent;
      return {
        ...recent,
        check: { passed: false, text: plainLine(aboutTask(entry.task, say.text(entry.refusal), say)) },
      };
    default:
      return recent;
  }
}

/** How many rows these lines take on a terminal that has become narrower. */
export function rowsTaken(lines: string[], columns: number): number {
  return lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(stringWidth(line) / columns)), 0);
}

function summed(checks: CheckResult[], say: Say): Recent["check"] {
  const red = checks.find((check) => !check.passed);
  if (red) return { passed: false, text: plainLine(say.text(failureOf(red))) };
  if (checks.length === 0) return undefined;
  const text = checks.length > 1 ? say("live.all-pass", { count: checks.length }) : say("live.passes", checks[0]!);
  return { passed: true, text: plainLine(text) };
}

function progressBar({ state, say }: Scene, width: number, paint: Paint): string {
  const { done, total, percent } = progressOf(state);
  const blocked = state.tasks.filter((task) => task.state === "blocked").length;
  const facts = [
    total > 0 && `${done}/${total}, ${percent}%`,
    say(state.recoveryState.waitUntil ? "state.waiting" : `phase.${state.phase}`),
    blocked > 0 && say("status.count-of", { count: blocked, what: say("state.blocked") }),
    plainLine(state.name),
  ];
  const cells = Math.floor(Math.min(width, 80) * 0.3);
  const full = Math.floor((cells * done) / Math.max(1, total));
  const bar = paint("green", "█".repeat(full)) + paint("dim", "░".repeat(cells - full));
  return `${bar} ${clip(facts.filter(Boolean).join(" · "), width - cells - 1)}`;
}

function atWork(
  { state, recent: { reader }, actions, now, say }: Scene,
  width: number,
  most: number,
  paint: Paint,
): string[] {
  const mark = paint("cyan", SPINNER[Math.floor(now / SPIN_MS) % SPINNER.length]!);
  const since = (moment: string): string => seconds(now - Date.parse(moment));
  const row = (name: string, facts: string): string => {
    const right = clip(facts, Math.floor(width / 2));
    const room = width - 2 - stringWidth(right);
    const left = clip(name, room - 2);
    return `${mark} ${left}${" ".repeat(Math.max(0, room - stringWidth(left)))}${paint("dim", right)}`;
  };
  const rowsOf = (task: Task): string[] => {
    const { id, session, attempts } = task;
    const doing = reader?.task === id ? `${say(`role.${reader.role}`)} ${since(reader.since)}` : say("phase.verify");
    const place = session && placeName(plainLine(session.where, 30), say);
    const facts = [
      attempts > 0 && say("status.attempt", { attempt: attempts }),
      session ? since(session.startedAt) : doing,
      place,
    ];
    const action = session?.doing && session.doing !== "working" ? plainLine(session.doing) : actions.get(id);
    const second = action ? [paint("dim", clip(`  └ ${action}`, width))] : [];
    return [row(taskName(task, 200), facts.filter(Boolean).join(" · ")), ...second];
  };
  const busy = state.tasks.filter((task) => task.session ?? (task.submission && !state.recoveryState.waitUntil));
  return [
    ...busy.slice(0, most).flatMap(rowsOf),
    ...(busy.length > most ? [paint("dim", clip(`  ${say("text.more", busy.length - most)}`, width))] : []),
    ...(reader && !reader.task
      ? [row(say("live.reading", { role: say(`role.${reader.role}`) }), since(reader.since))]
      : []),
  ];
}

function countdown({ state, now, say }: Scene): string {
  const { waitUntil, waitingFor, waitingSaid } = state.recoveryState;
  if (!waitUntil) return "";
  const until = localTime(waitUntil).replace(localTime(now).slice(0, 11), "");
  const left = say("live.left", { left: seconds(Date.parse(waitUntil) - now), until });
  return waitingFor ? say("text.labelled", [left, plainLine(say.text(waitingSaid ?? waitingFor))]) : left;
}

function seconds(ms: number): string {
  return ms < 1_000 ? "0s" : formatDuration(ms);
}
