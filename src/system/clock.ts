import { setTimeout as delay } from "node:timers/promises";

export interface Clock {
  now(): number;
  /** Resolves after `ms`, or as soon as the signal fires. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

// Timers stand still while a laptop sleeps, so a long wait looks at the wall clock this often.
const LOOK_EVERY_MS = 5_000;

export const systemClock: Clock = {
  now: () => Date.now(),
  async sleep(ms, signal) {
    const [onWall, onTimer] = [Date.now() + ms, performance.now() + ms];
    // The wall clock may be set back, so the wait is over when either says so.
    const leftMs = (): number => Math.min(onWall - Date.now(), onTimer - performance.now());
    while (leftMs() > 0 && !signal?.aborted) {
      await delay(Math.min(leftMs(), LOOK_EVERY_MS), undefined, { signal }).catch(() => {});
    }
  },
};

/** A process that could not look at the clock for this long was asleep. */
const ASLEEP_MS = 6 * LOOK_EVERY_MS;
let lookedAt: number | undefined;
let sleptMs = 0;

/** For time-outs: `performance.now()` without the time that the machine slept, which macOS counts in it. */
export function awakeMs(): number {
  const now = performance.now();
  if (lookedAt === undefined) setInterval(awakeMs, LOOK_EVERY_MS).unref();
  else if (now - lookedAt > ASLEEP_MS) sleptMs += now - lookedAt;
  lookedAt = now;
  return now - sleptMs;
}
