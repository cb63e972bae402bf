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
