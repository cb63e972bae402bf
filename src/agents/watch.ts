import { awakeMs } from "../system/clock.js";
import { alarm } from "../system/process.js";
import type { SessionRequest } from "./adapter.js";

type Interruption = "stopped" | "timed-out" | "idle" | "out-of-time";

/** Decides when a session has to end: on a stop, at a time limit, or when its process stays after its outcome. */
export class Watch {
  /** Set when the session was cut short before its outcome was known. */
  interruption?: Interruption;
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly cancels: (() => void)[] = [];
  private cancelGrace?: () => void;
  private heardAt = awakeMs();

  constructor({ signal, timeoutMs, idleMs, remaining }: SessionRequest) {
    const began = awakeMs();
    const stop = () => this.end("stopped");
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    this.cancels.push(
      () => signal?.removeEventListener("abort", stop),
      this.endAt(() => began + timeoutMs, "timed-out"),
      this.endAt(() => began + (remaining.timeMs ?? Infinity), "out-of-time"),
      this.endAt(() => this.heardAt + idleMs, "idle"),
    );
  }

  heard(): void {
    this.heardAt = awakeMs();
  }

  settle(graceMs: number): () => void {
    const due = awakeMs() + graceMs;
    this.cancelGrace?.();
    const cancel = this.endAt(() => due, "stopped");
    this.cancelGrace = cancel;
    if (graceMs === 0) this.controller.abort();
    return () => {
      cancel();
      if (this.cancelGrace === cancel) this.cancelGrace = undefined;
    };
  }

  close(): void {
    for (const cancel of [...this.cancels, this.cancelGrace]) cancel?.();
  }

  private endAt(due: () => number, why: Interruption): () => void {
    const dueInMs = () => due() - awakeMs();
    return alarm(dueInMs, () => this.end(why));
  }

  private end(why: Interruption): void {
    if (!this.cancelGrace && !this.signal.aborted) this.interruption = why;
    this.controller.abort();
  }
}
