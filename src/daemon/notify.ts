import type { RunState } from "../core/state.js";
import { localTime } from "../core/time.js";
import { english, languageOfLocale, type Say, speaker } from "../core/words/index.js";
import { type Notice, sendNotice } from "./notice.js";
import type { Run } from "../store/run.js";
import { headline } from "../views/status.js";

const LONG_WAIT_MS = 10 * 60_000;

/** Tells the user when a run ends, pauses or begins a long wait. */
export class Notifier {
  readonly #sending: Promise<void>[] = [];
  readonly #announced = new Set<string>();

  constructor(readonly run: Run) {}

  look(): void {
    const { recoveryState, options } = this.run.state;
    const { waitUntil, waitingFor, failingSince } = recoveryState;
    if (!waitUntil || recoveryState.waitingSaid?.line?.id === "run.next-beat") return;
    const leftMs = Date.parse(waitUntil) - this.run.clock.now();
    // The last step of the backoff repeats, perhaps all night, and is news only once.
    const news = leftMs <= Math.max(...options.backoff) ? (failingSince ?? waitUntil) : waitUntil;
    if (leftMs < LONG_WAIT_MS - 5_000 || this.#announced.has(waitUntil) || this.#announced.has(news)) return;
    this.#announced.add(waitUntil).add(news);
    this.#send("run.waiting", (say) =>
      say("event.waiting", {
        until: localTime(waitUntil),
        why: say.text(recoveryState.waitingSaid ?? waitingFor ?? ""),
      }),
    );
  }

  async ended(): Promise<void> {
    const { state } = this.run;
    const types = {
      complete: "run.completed",
      blocked: "run.blocked",
      paused: "run.paused",
      running: "run.paused",
    } as const;
    const said = state.reason ?? state.pullRequest?.outcome;
    this.#send(types[state.state], (say) => (said ? say.text(said) : headline(state, say)));
    await Promise.all(this.#sending);
  }

  #send(type: Notice["type"], tell: (say: Say) => string): void {
    const { run } = this;
    const { workspace, id } = run.folder;
    const notice = noticeOf(run.state, type, tell(english), workspace.root);
    // A notice is read later, when another run may be the latest.
    const shown = tell(speaker(languageOfLocale(workspace.env), id));
    const logged = (problems: string[]): void =>
      problems.forEach((problem) => run.logActivity({ type: "notify-failed", problem }));
    this.#sending.push(
      sendNotice(notice, workspace, run.state.options.notify, shown).then(({ problems }) => logged(problems)),
    );
  }
}

function noticeOf(
  { runId, name, state, reason, updatedAt, recoveryState }: RunState,
  type: Notice["type"],
  message: string,
  workspace: string,
): Notice {
  return { type, at: updatedAt, runId, name, workspace, state, reason, waitUntil: recoveryState.waitUntil, message };
}
