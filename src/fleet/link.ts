import { FLEET_QUEUE, taskOf } from "../core/queries.js";
import type { Session, Task } from "../core/task.js";
import { formatDuration } from "../core/time.js";
import { type Words, words } from "../core/words/index.js";
import { ownerOf } from "../engine/checkout.js";
import { Halt } from "../engine/halt.js";
import type { Run } from "../store/run.js";
import { shortDigest } from "../system/digest.js";
import { causeOf, type Server } from "./server.js";

/** The reason for a pause that leaves attempts at work, since they cannot be reached or cannot answer. */
export const LOST = "fleet-lost";
const TRY_EVERY_MS = 1_000;

/** Names an attempt by what the state holds, so that a later supervisor finds it again. */
export function workflowIdOf(run: Run, { id, attempts, session }: Task): string {
  const digest = shortDigest(`${id} ${attempts} ${session?.startedAt}`, 12);
  return `longrun-${ownerOf(run)}-${digest}`;
}

/** How long a fleet that does not work is waited for: all the steps of `--backoff`. */
export function patienceMs(run: Run): number {
  return run.state.options.backoff.reduce((sum, step) => sum + step, 0);
}

export function lost(run: Run, whom: Words, cause: string): Halt {
  return new Halt({ code: LOST, ...words("fleet.lost", { waited: formatDuration(patienceMs(run)), whom, cause }) });
}

/** Some worker other than this one has an attempt of the run. */
export function isFleetAtWork({ state }: Run, but?: string): boolean {
  return state.tasks.some(({ session }) => session && session.where !== FLEET_QUEUE && session.where !== but);
}

/** One attempt's line to the fleet: it outlasts a lost connection, and says in the state how things stand. */
export class Link {
  readonly workflowId: string;

  constructor(
    readonly run: Run,
    readonly server: Server,
    readonly task: string,
  ) {
    this.workflowId = workflowIdOf(run, taskOf(run.state, task)!);
  }

  get session(): Session | undefined {
    return taskOf(this.run.state, this.task)?.session;
  }

  /** What `news` leaves out stands as it is. */
  async show(news: { where?: string; doing: Words | undefined; starts?: number }): Promise<void> {
    if (!this.session) return;
    const { where, doing, starts } = this.session;
    const placed = { where, starts, ...news, doing: news.doing?.message };
    if (placed.where === where && placed.doing === doing && placed.starts === starts) return;
    await this.run.record({ type: "session.placed", task: this.task, ...placed });
  }

  ask<T>(question: () => Promise<T>, withinMs?: number): Promise<T> {
    return this.patiently(words("fleet.server", { address: this.server.address }), () =>
      this.server.ask(question, withinMs),
    );
  }

  async patiently<T>(whom: Words, reach: () => Promise<T>): Promise<T> {
    const { clock, signal } = this.run;
    for (let since: number | undefined; ; await clock.sleep(TRY_EVERY_MS, signal)) {
      try {
        return await reach();
      } catch (error) {
        if (signal.aborted || (since && clock.now() - since >= patienceMs(this.run)))
          throw lost(this.run, whom, causeOf(error));
        if (!since) await this.show({ doing: words("fleet.reconnecting", { whom, cause: causeOf(error) }) });
        since ??= clock.now();
      }
    }
  }
}
