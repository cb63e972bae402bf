import { saidOf } from "./failure-fix.js";
import { isProviderFailure } from "./limits.js";
import type { Ending } from "./session.js";
import type { RunState } from "./state.js";
import type { Submission, Task } from "./task.js";
import { formatDuration } from "./time.js";
import { words } from "./words/index.js";

interface SessionsEnd {
  ending: Ending;
  report: { status: "done" | "partial" | "blocked"; question?: string; summary?: string };
}

/** What the end of a worker's session says of its work. `reached` is where a single session had got to from `began`. */
export function submissionOf(state: RunState, end: SessionsEnd, began: string, reached?: Task): Submission {
  if (reached?.submission?.outcome === "done") return reached.submission;
  const submission = outcomeOf(state, end);
  // A single session's end is no new claim, and the time that other tasks took is not held against this one.
  const isFree = submission.outcome === "done" || (submission.outcome === "timed-out" && reached?.id !== began);
  return reached && isFree ? { outcome: "interrupted" } : submission;
}

function outcomeOf({ options }: RunState, { ending, report }: SessionsEnd): Submission {
  const doubt: Submission | undefined =
    report.status === "blocked"
      ? { outcome: "blocked", detail: report.question ?? report.summary ?? "The agent gave no reason." }
      : undefined;
  if (ending.kind === "finished") return doubt ?? { outcome: report.status };
  // A worker that says how far it got is believed, however its session then ends.
  const said = doubt ?? (report.status === "partial" ? { outcome: "partial" as const } : undefined);
  if (ending.kind === "stopped") return said ?? { outcome: "interrupted" };
  if (ending.kind === "failed" && isProviderFailure(ending.failure)) return doubt ?? { outcome: "limited" };
  if (doubt) return doubt;
  if (ending.kind === "failed")
    return { outcome: "failed", detail: ending.failure.message, said: saidOf(ending.failure) };
  const timeOut =
    ending.kind === "idle"
      ? words("refusal.idle", { time: formatDuration(options.idleTimeout) })
      : words("refusal.too-long", { time: formatDuration(options.attemptTimeout) });
  return { outcome: "timed-out", detail: timeOut.message, said: timeOut };
}
