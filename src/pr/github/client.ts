import * as z from "zod";
import type { Clock } from "../../system/clock.js";
import { isGitHubError } from "./errors.js";
import { callGh, type GhOptions, unavailable } from "./gh.js";

export interface GitHubOptions extends GhOptions {
  clock: Clock;
  /** Removes secrets from every text that is posted. */
  redact: (text: string) => string;
  /** Told before a wait for a rate limit, which can last an hour. */
  onRateLimit?: (waitMs: number) => void;
}

const TRIES = 4;
const WRITE_GAP_MS = 1000;
/** GitHub gives a request 10 s, so by then a write whose answer was lost has landed or never will. */
const SETTLE_MS = 10_000;

/** A connection to one host. Requests go one at a time, as GitHub asks. */
export class GitHub {
  #queue: Promise<unknown> = Promise.resolve();
  #lastWriteAt = -Infinity;

  constructor(
    readonly host: string,
    readonly options: GitHubOptions,
  ) {}

  async read<T>(query: string, variables: object, shape: z.ZodType<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#inTurn(() => this.#send(query, variables, shape));
      } catch (error) {
        if (!isGitHubError(error, "unavailable") || attempt === TRIES) throw error;
        await this.sleep(1000 * 2 ** attempt);
      }
    }
  }

  /** Sent again only after a rate limit, which proves that nothing was written. Call it inside `untilCertain`. */
  write<T>(mutation: string, variables: object, shape: z.ZodType<T>): Promise<T> {
    return this.#inTurn(async () => {
      const gapMs = this.#lastWriteAt + WRITE_GAP_MS - this.options.clock.now();
      if (gapMs > 0) await this.sleep(gapMs);
      return this.#send(mutation, variables, shape).finally(() => {
        this.#lastWriteAt = this.options.clock.now();
      });
    });
  }

  /** Repeats a step whose write has an unknown fate. The step must begin by reading whether it is already done. */
  async untilCertain<T>(step: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await step();
      } catch (error) {
        if (!isGitHubError(error, "unavailable") || attempt === TRIES) throw error;
        await this.sleep(SETTLE_MS * attempt);
      }
    }
  }

  async sleep(ms: number): Promise<void> {
    await this.options.clock.sleep(ms, this.options.signal);
    this.options.signal?.throwIfAborted();
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #send<T>(query: string, variables: object, shape: z.ZodType<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const reply = await callGh(this.host, { query, variables }, this.options);
      if ("data" in reply) {
        const parsed = shape.safeParse(reply.data);
        if (parsed.success) return parsed.data;
        throw unavailable(this.host, z.prettifyError(parsed.error).replace(/\s+/g, " ").slice(0, 300));
      }
      if (reply.error.kind !== "rate-limited" || attempt === TRIES) throw reply.error;
      const waitMs = rateLimitWaitMs(reply.headers, attempt, this.options.clock.now());
      this.options.onRateLimit?.(waitMs);
      await this.sleep(waitMs);
    }
  }
}

function rateLimitWaitMs(headers: Map<string, string> | undefined, attempt: number, now: number): number {
  const retryAfterMs = Number(headers?.get("retry-after")) * 1000;
  if (retryAfterMs > 0) return retryAfterMs;
  const untilResetMs = Number(headers?.get("x-ratelimit-reset")) * 1000 - now;
  if (headers?.get("x-ratelimit-remaining") === "0" && untilResetMs > 0) return untilResetMs + 1000;
  return 60_000 * 2 ** (attempt - 1);
}
