import * as z from "zod";
import type { Workspace } from "../../store/workspace.js";
import { type Clock, systemClock } from "../../system/clock.js";
import { redactor } from "../../system/secrets.js";
import { GitHubError, isGitHubError } from "./errors.js";
import { type GhOptions, getText, postQuery, unavailable } from "./gh.js";

export interface GitHubOptions extends GhOptions {
  clock: Clock;
  /** Removes secrets from every text that is posted. */
  redact: (text: string) => string;
  /** Told before a wait for a rate limit, which can last an hour. */
  onRateLimit?: (waitMs: number) => void;
}

type Variables = Record<string, unknown>;

const TRIES = 4;
const WRITE_GAP_MS = 1000;
/** GitHub gives a request 10 s, so by then a write whose answer was lost has landed or never will. */
export const SETTLE_MS = 10_000;

/** For a command that has no run. */
export function connectionFor({ env }: Workspace): GitHubOptions {
  return { env, clock: systemClock, redact: redactor(env) };
}

/** A connection to one host. Requests go one at a time, as GitHub asks. */
export class GitHub {
  #queue: Promise<unknown> = Promise.resolve();
  #lastWriteAt = -Infinity;

  constructor(
    readonly host: string,
    readonly options: GitHubOptions,
  ) {}

  /** `variables` can depend on the attempt, so as to ask for less after a time-out. */
  read<T>(query: string, variables: Variables | ((attempt: number) => Variables), shape: z.ZodType<T>): Promise<T> {
    const ask = (attempt: number): Promise<T> =>
      this.#inTurn(() => this.#send(query, typeof variables === "function" ? variables(attempt) : variables, shape));
    return this.#retrying(ask, readAgainInMs);
  }

  /** A path of the REST API. */
  get(path: string): Promise<string> {
    return this.#retrying(() => this.#inTurn(() => getText(this.host, path, this.options)), readAgainInMs);
  }

  /** Sent once. Call it inside `untilCertain`. */
  write<T>(mutation: string, variables: Variables, shape: z.ZodType<T>): Promise<T> {
    return this.#inTurn(async () => {
      await this.#pace();
      return this.#send(mutation, variables, shape).finally(() => {
        this.#lastWriteAt = this.options.clock.now();
      });
    });
  }

  /**
   * Repeats a step whose write was limited or has an unknown fate. The step must begin by reading whether it is still
   * to be done; all waiting comes before that, so what it has read is fresh when it writes.
   */
  untilCertain<T>(step: () => Promise<T>): Promise<T> {
    return this.#retrying(
      () => this.#pace().then(step),
      (attempt) => SETTLE_MS * attempt,
    );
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

  async #pace(): Promise<void> {
    const gapMs = this.#lastWriteAt + WRITE_GAP_MS - this.options.clock.now();
    if (gapMs > 0) await this.sleep(gapMs);
  }

  async #retrying<T>(work: (attempt: number) => Promise<T>, outageWaitMs: (attempt: number) => number): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work(attempt);
      } catch (error) {
        const limit = isGitHubError(error, "rate-limited") && error.reply;
        if (!(error instanceof GitHubError && (limit || error.kind === "unavailable"))) throw error;
        // Without its reply, a limit is not waited for again by the step around this read.
        if (attempt === TRIES) throw new GitHubError(error.kind, error.words);
        const waitMs = limit
          ? rateLimitWaitMs(limit.headers, attempt, this.options.clock.now())
          : outageWaitMs(attempt);
        if (limit) this.options.onRateLimit?.(waitMs);
        await this.sleep(waitMs);
      }
    }
  }

  async #send<T>(query: string, variables: Variables, shape: z.ZodType<T>): Promise<T> {
    const parsed = shape.safeParse(await postQuery(this.host, { query, variables }, this.options));
    if (parsed.success) return parsed.data;
    throw unavailable(this.host, z.prettifyError(parsed.error));
  }
}

function readAgainInMs(attempt: number): number {
  return 1000 * 2 ** attempt;
}

function rateLimitWaitMs(headers: Map<string, string>, attempt: number, now: number): number {
  const retryAfterMs = Number(headers.get("retry-after")) * 1000;
  if (retryAfterMs > 0) return retryAfterMs;
  const untilResetMs = Number(headers.get("x-ratelimit-reset")) * 1000 - now;
  if (headers.get("x-ratelimit-remaining") === "0" && untilResetMs > 0) return untilResetMs + 1000;
  return 60_000 * 2 ** (attempt - 1);
}
