import type { JournalEntry } from "../core/events.js";
import type { Say } from "../core/words/index.js";
import { looksAt } from "../commands/inspect/follow.js";
import type { Run } from "../store/run.js";
import { currentActions } from "../views/activity.js";
import { eventLine } from "../views/event-line.js";
import type { Recent } from "../views/live-block.js";
import { inColour, marked, noColour, type Paint } from "../views/paint.js";
import { terminalSpeaker } from "./command.js";

export interface WatchOptions {
  /** The `journal.bytes` to start at. */
  from: number;
  signal: AbortSignal;
  /** Only the news. */
  quiet: boolean;
}

interface Block {
  /** Draws the block afresh, below these lines. */
  draw(lines: string[], entries: JournalEntry[]): void;
  clear(): void;
}

/** Follows a run until it is no longer running, its supervisor has died, or the signal fires. */
export async function watchRun(run: Run, { from, signal, quiet }: WatchOptions): Promise<void> {
  const isLive = process.stdout.isTTY && !process.env.CI && process.env.TERM !== "dumb";
  const paint = isLive && process.stdout.hasColors() ? inColour : noColour;
  const say = terminalSpeaker();
  let block: Block | undefined;
  try {
    for await (const { entries, isLast } of looksAt(run, from, signal)) {
      const lines = entries
        .flatMap((entry) => eventLine(entry, run.state, { quiet, say }) || [])
        .map((line) => marked(line, paint));
      if (isLive && !isLast) {
        block ??= await openBlock(run, paint, say);
        block.draw(lines, entries);
      } else {
        block?.clear();
        print(lines);
      }
    }
  } finally {
    block?.clear();
  }
}

async function openBlock(run: Run, paint: Paint, say: Say): Promise<Block> {
  const [{ createLogUpdate }, { liveBlock, rowsTaken, withEntry }] = await Promise.all([
    import("log-update"),
    import("../views/live-block.js"),
  ]);
  const { stdout } = process;
  // A hidden cursor would stay hidden after a kill.
  const update = createLogUpdate(stdout, { showCursor: true });
  const absorb = (known: Recent, entry: JournalEntry): Recent => withEntry(known, entry, run.state, say);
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
    const next = liveBlock(
      { state: run.state, recent, actions: currentActions(run), now: run.clock.now(), say },
      screen,
    );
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
