import type { JournalEntry } from "../core/events.js";
import type { Run } from "../store/run.js";
import { statusOf } from "../store/supervisor-record.js";
import { currentActions } from "../views/activity.js";
import { eventLine, logLine } from "../views/event-line.js";
import type { Recent } from "../views/live-block.js";
import { inColour, marked, noColour, type Paint } from "../views/paint.js";

export interface WatchOptions {
  /** The `journal.bytes` to start at. */
  from: number;
  /** With one that has fired already, the journal is printed as it stands. */
  signal: AbortSignal;
  /** Only the news, and without the time of day. */
  quiet: boolean;
  json?: boolean;
}

interface Block {
  /** Draws the block afresh, below these lines. */
  draw(lines: string[], entries: JournalEntry[]): void;
  clear(): void;
}

const LOOK_EVERY_MS = 200;

/** Follows a run until it is no longer running, its supervisor has died, or the signal fires. */
export async function watchRun(run: Run, { from, signal, quiet, json }: WatchOptions): Promise<void> {
  const { isTTY } = process.stdout;
  const isLive = isTTY && !json && !process.env.CI && process.env.TERM !== "dumb";
  const paint = isLive && process.stdout.hasColors() ? inColour : noColour;
  const lineOf = (entry: JournalEntry): string | string[] => {
    if (json) return JSON.stringify(entry);
    const line = quiet ? eventLine(entry, run.state, { quiet }) : logLine(entry, run.state);
    return line ? marked(line, paint) : [];
  };
  let seen = from;
  let block: Block | undefined;
  try {
    for (;;) {
      // Asked first, so that whatever was recorded before the signal is still read.
      const isLast = signal.aborted;
      const { state } = await statusOf(run.folder, () => run.refresh());
      const entries = run.journal(seen);
      seen = run.state.journal.bytes;
      const goesOn = !isLast && state === "running";
      if (goesOn && isLive) block ??= await openBlock(run, paint);
      if (!goesOn) block?.clear();
      if (goesOn && block) block.draw(entries.flatMap(lineOf), entries);
      else print(entries.flatMap(lineOf));
      if (!goesOn) return;
      await run.clock.sleep(LOOK_EVERY_MS, signal);
    }
  } finally {
    block?.clear();
  }
}

async function openBlock(run: Run, paint: Paint): Promise<Block> {
  const [{ createLogUpdate }, { liveBlock, rowsTaken, withEntry }] = await Promise.all([
    import("log-update"),
    import("../views/live-block.js"),
  ]);
  const { stdout } = process;
  // A hidden cursor would stay hidden after a kill.
  const update = createLogUpdate(stdout, { showCursor: true });
  const absorb = (known: Recent, entry: JournalEntry): Recent => withEntry(known, entry, run.state);
  let recent = run.journal().reduce(absorb, {});
  let shown: string[] = [];
  const clear = (): void => {
    update.clear();
    // A narrower window has wrapped the old block, whose first rows log-update does not know of.
    const wrapped = rowsTaken(shown, stdout.columns || 80) - shown.length;
    if (wrapped > 0) stdout.write(`\x1b[${wrapped}A\x1b[J`);
    shown = [];
  };
  const draw = (lines: string[], entries: JournalEntry[]): void => {
    recent = entries.reduce(absorb, recent);
    const screen = { columns: stdout.columns || 80, rows: stdout.rows || 24, paint };
    const next = liveBlock({ state: run.state, recent, actions: currentActions(run), now: run.clock.now() }, screen);
    if (lines.length > 0 || next.length !== shown.length || rowsTaken(shown, screen.columns) > shown.length) clear();
    print(lines);
    update(next.join("\n"));
    shown = next;
  };
  return { draw, clear };
}

function print(lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
}
