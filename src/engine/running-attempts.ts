import { isPastDeadline } from "../core/completion.js";
import type { Who } from "../core/events.js";
import type { Action } from "../core/next.js";
import { isIsolated, taskOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { words } from "../core/words/index.js";
import { branchOf } from "../git/refs.js";
import type { Run } from "../store/run.js";
import { attemptInFlight, beginAttempt, endAttempt } from "./attempt.js";
import { Halt } from "./halt.js";
import type { Attempt, Place } from "./places/place.js";

interface Running {
  stop: AbortController;
  ended: Promise<void>;
}

/** The attempts that are running, and the waiting for them, for the clock, or for a change that another process makes. */
export class RunningAttempts {
  readonly #running = new Map<string, Running>();
  #news = new AbortController();
  #seen: RunState | undefined;

  constructor(
    readonly run: Run,
    readonly place: Place,
    /** Ends the supervisor's work: with a `Halt`, or with a fault. */
    readonly halt: (why: unknown) => void,
  ) {
    run.signal.addEventListener("abort", () => {
      for (const { stop } of this.#running.values()) stop.abort();
      this.#news.abort();
    });
  }

  /** An attempt in the run's own folder has it to itself, so this returns only when it is over. */
  async start(task: string, who: Who): Promise<void> {
    const { run, place } = this;
    const stop = new AbortController();
    const attempt = await beginAttempt(run, place.name, task, who, stop.signal);
    const ended = attempt && this.#follow(task, attempt, stop, run.clock.now());
    if (!isIsolated(run.state)) await ended;
  }

  /** Takes over the attempts that have outlived their supervisor, as those on a fleet do. */
  async pickUp(): Promise<void> {
    for (const task of this.run.state.tasks.filter(({ session }) => session)) {
      const stop = new AbortController();
      const attempt = await attemptInFlight(this.run, task, stop.signal);
      void this.#follow(task.id, attempt, stop, Date.parse(task.session!.startedAt));
    }
  }

  /** Takes in what has changed outside: a word from the user, a dropped task, another branch. */
  async look(): Promise<void> {
    const state = await this.run.refresh();
    const branch = branchOf(this.run.folder.workspace);
    if (state.state === "running" && branch !== state.branch && !state.options.worktree) {
      const said = words("run.branch-switched", { from: state.branch, to: branch });
      this.halt(new Halt({ code: "branch-switched", ...said }));
    }
    const isOver = state.state !== "running" || isPastDeadline(state, this.run.clock.now());
    for (const [id, { stop }] of this.#running) {
      const task = state.options.singleSession ? state.tasks.find(({ session }) => session) : taskOf(state, id);
      if (!task || task.session?.restart || isOver) stop.abort();
    }
    if (state !== this.#seen) this.#news.abort();
  }

  /** Returns when the state is no longer the present one, or when `until` or an earlier `beat` comes. */
  async wait({ until, said = { message: "" }, beat = until }: Extract<Action, { type: "wait" }>): Promise<unknown> {
    const { run } = this;
    if (until && until !== run.state.recoveryState.waitUntil)
      return run.record({ type: "run.waiting", until, why: said.message, said });
    this.#seen = run.state;
    this.#news = new AbortController();
    const { signal } = this.#news;
    if (until && beat) return run.clock.sleep(Math.min(Date.parse(until), Date.parse(beat)) - run.clock.now(), signal);
    return new Promise((resolve) => signal.addEventListener("abort", resolve));
  }

  /** Ends what is still running, and returns when its work has been handed in. */
  async stopAll(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { stop } of running) stop.abort();
    await Promise.all(running.map(({ ended }) => ended));
  }

  #follow(task: string, attempt: Attempt, stop: AbortController, began: number): Promise<void> {
    const { run, place } = this;
    if (run.signal.aborted) stop.abort();
    const ended = place
      .attempt(attempt)
      .then((outcome) => endAttempt(run, attempt, outcome, Math.max(0, run.clock.now() - began)))
      .catch(this.halt)
      .finally(() => {
        if (this.#running.get(task)?.stop === stop) this.#running.delete(task);
        this.#news.abort();
      });
    this.#running.set(task, { stop, ended });
    return ended;
  }
}
