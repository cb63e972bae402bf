import type { CallToolResult } from "@modelcontextprotocol/server";
import { formatDuration } from "../core/time.js";
import { systemClock } from "../system/clock.js";

interface Call {
  began: number;
  result?: CallToolResult;
  over: AbortController;
}

export interface Waiter {
  /** Fires when the host gives the request up. The work goes on. */
  signal: AbortSignal;
  onProgress(elapsedMs: number, message: string): void;
}

const PROGRESS_EVERY_MS = 2_000;

/** Work that may outlast a host's limit on one request. It is kept until someone has had its result. */
export class SlowCalls {
  readonly #calls = new Map<string, Call>();

  constructor(readonly waitMs: number) {}

  /** Starts the work, which must not throw, unless the same is under way or waits to be fetched. */
  async answer(
    name: string,
    key: string,
    work: () => Promise<CallToolResult>,
    waiter: Waiter,
  ): Promise<CallToolResult> {
    const call = this.#calls.get(key) ?? this.#start(key, work);
    const wasWaiting = call.result !== undefined;
    const stillAtWork = (): string => `${name} is still running (${formatDuration(Date.now() - call.began)})`;
    const wake = AbortSignal.any([call.over.signal, waiter.signal]);
    for (const end = Date.now() + this.waitMs; !wake.aborted && Date.now() < end; ) {
      await systemClock.sleep(Math.min(PROGRESS_EVERY_MS, end - Date.now()), wake);
      if (!wake.aborted) waiter.onProgress(Date.now() - call.began, stillAtWork());
    }
    if (!call.result || waiter.signal.aborted) {
      const advice = `Edit no file meanwhile. Call ${name} again with the same arguments: it does not start over.`;
      return { content: [{ type: "text", text: `No result yet: ${stillAtWork()}. ${advice}` }] };
    }
    if (this.#calls.get(key) === call) this.#calls.delete(key);
    if (!wasWaiting) return call.result;
    const caveat = "That answers the earlier call, on the files as they were then.";
    return { ...call.result, content: [...call.result.content, { type: "text", text: caveat }] };
  }

  #start(key: string, work: () => Promise<CallToolResult>): Call {
    const call: Call = { began: Date.now(), over: new AbortController() };
    this.#calls.set(key, call);
    void work().then((result) => {
      call.result = result;
      call.over.abort();
    });
    return call;
  }
}
