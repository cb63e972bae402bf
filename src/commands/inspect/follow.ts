import type { JournalEntry } from "../../core/events.js";
import type { Run } from "../../store/run.js";
import { statusOf } from "../../store/supervisor-record.js";
import { systemClock } from "../../system/clock.js";

export interface Look {
  /** What the journal has gained since the look before. */
  entries: JournalEntry[];
  isLast: boolean;
}

const LOOK_EVERY_MS = 200;

/** Looks at a run, from `from` (a value of `journal.bytes`) on, until it is no longer running or the signal fires. */
export async function* looksAt(run: Run, from: number, signal?: AbortSignal): AsyncGenerator<Look> {
  for (let seen = from; ; await systemClock.sleep(LOOK_EVERY_MS, signal)) {
    // Asked first, so that whatever was recorded before the signal is still read.
    const wasAborted = signal?.aborted;
    const { state } = await statusOf(run.folder, () => run.refresh());
    const [entries, isLast] = [run.journal(seen), wasAborted || state !== "running"];
    seen = run.state.journal.bytes;
    yield { entries, isLast };
    if (isLast) return;
  }
}

/** The same, entry by entry. */
export async function* followRun(run: Run, from: number, signal?: AbortSignal): AsyncGenerator<JournalEntry> {
  for await (const { entries } of looksAt(run, from, signal)) yield* entries;
}
