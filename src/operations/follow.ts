import type { JournalEntry } from "../core/events.js";
import type { Run } from "../store/run.js";
import { statusOf } from "../store/supervisor-record.js";
import { systemClock } from "../system/clock.js";

const LOOK_EVERY_MS = 100;

/** The journal from `from` (a value of `journal.bytes`) on, until the run is no longer running. */
export async function* followRun(run: Run, from = 0, signal?: AbortSignal): AsyncGenerator<JournalEntry> {
  for (let seen = from; ; ) {
    const { state } = await statusOf(run.folder, () => run.refresh());
    const entries = run.journal(seen);
    seen = run.state.journal.bytes;
    yield* entries;
    if (state !== "running" || signal?.aborted) return;
    await systemClock.sleep(LOOK_EVERY_MS, signal);
  }
}
