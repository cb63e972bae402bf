import type { Attempt, Place } from "./places/place.js";
import { isPastDeadline } from "../core/completion.js";
import type { Who } from "../core/events.js";
import { isIsolated, taskOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Run } from "../store/run.js";
import { branchOf } from "../git/refs.js";
import { attemptInFlight, beginAttempt, endAttempt } from "./attempt.js";
import { Halt } from "./halt.js";

interface Flight {
  recall: AbortController;
  landed: Promise<void>;
}

/** The attempts in flight, and the waiting for them, for the clock, or for a change that another process makes. */
export class RunningAttempts {
  readonly #flying = new Map<string, Flight>();
  #news = new AbortController();
  #seen: RunState | undefined;

  constructor(
    readonly run: Run,
    readonly place: Place,
    /** Ends the supervisor's work: with a `Halt`, or with a fault. */
    readonly halt: (why: unknown) => void,
  ) {
    run.signal.addEventListener("abort", () => {
      for (const flight of this.#flying.values()) flight.recall.abort();
      this.#news.abort();
    });
  }

  /** An attempt in the run's own folder has it to itself, so this returns only when it is over. */
  async start(task: string, who: Who): Promise<void> {
    const { run, place } = this;
    const recall = new AbortController();
    const landed = this.#fly(task, await beginAttempt(run, place, task, who, recall.signal), recall, run.clock.now());
    if (!isIsolated(run.state)) await landed;
  }

  /** Takes over the attempts that have outlived their supervisor, as those on a fleet do. */
  async pickUp(): Promise<void> {
    for (const task of this.run.state.tasks.filter(({ session }) => session)) {
      const recall = new AbortController();
      const attempt = await attemptInFlight(this.run, task, recall.signal);
      void this.#fly(task.id, attempt, recall, Date.parse(task.session!.startedAt));
    }
  }

  #fly(task: string, attempt: Attempt, recall: AbortController, began: number): Promise<void> {
    const { run, place } = this;
    if (run.signal.aborted) recall.abort();
    const landed = place
      .attempt(attempt)
      .then((outcome) => endAttempt(run, attempt, outcome, Math.max(0, run.clock.now() - began)))
      .catch(this.halt)
      .finally(() => {
        if (this.#flying.get(task)?.recall === recall) this.#flying.delete(task);
        this.#news.abort();
      });
    this.#flying.set(task, { recall, landed });
    return landed;
  }

  /** Takes in what has changed outside: a word from the user, a dropped task, another branch. */
  async look(): Promise<void> {
    const state = await this.run.refresh();
    const branch = branchOf(this.run.folder.workspace);
    if (state.state === "running" && branch !== state.branch && !state.options.worktree) {
      const change = `The branch changed from ${state.branch ?? "none"} to ${branch ?? "none"} under the run`;
      this.halt(
        new Halt({ code: "branch-switched", message: `${change}. Switch back, or stay, and then: longrun resume` }),
      );
    }
    const isOver = state.state !== "running" || isPastDeadline(state, this.run.clock.now());
    for (const [id, { recall }] of this.#flying) {
      const task = state.options.singleSession ? state.tasks.find(({ session }) => session) : taskOf(state, id);
      if (!task || task.session?.restart || isOver) recall.abort();
    }
    if (state !== this.#seen) this.#news.abort();
  }

  /** Returns when the state is no longer the present one, or when `until` or an earlier `beat` comes. */
  async wait(until?: string, why = "", beat = until): Promise<unknown> {
    const { run } = this;
    if (until && until !== run.state.recoveryState.waitUntil) return run.record({ type: "run.waiting", until, why });
    this.#seen = run.state;
    this.#news = new AbortController();
    const { signal } = this.#news;
    if (until && beat) return run.clock.sleep(Math.min(Date.parse(until), Date.parse(beat)) - run.clock.now(), signal);
    return new Promise((resolve) => signal.addEventListener("abort", resolve));
  }

  /** Ends what is still in flight, and returns when its work has been handed in. */
  async recallAll(): Promise<void> {
    const attempts = [...this.#flying.values()];
    for (const { recall } of attempts) recall.abort();
    await Promise.all(attempts.map(({ landed }) => landed));
  }
}
