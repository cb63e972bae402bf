import { english } from "../core/words/index.js";
import { planChangeLines } from "./task-list.js";
import { describeFailure } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import type { Continuation, JournalEntry } from "../core/events.js";
import { nameOf } from "../core/limits.js";
import { FLEET_QUEUE, taskOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { formatDuration, localTime } from "../core/time.js";
import { firstOf, placeOf, spendOf, taskName } from "./facts.js";
import { plainLine } from "./plain.js";
import { english as say } from "./words.js";

type Of<Type> = Extract<JournalEntry, { type: Type }>;

const CONTINUES: Record<Continuation, string> = {
  partial: "it is partly done",
  interrupted: "its session was cut short",
  limited: "its session met a limit",
  recheck: "its checks do not pass yet",
  conflict: "its work conflicts with another task's, and is redone on the new base",
  progress: "fewer tests fail",
};

/** One line for an event worth a person's eye. `quiet` leaves out routine, and what a closing summary says anyway. */
export function eventLine(entry: JournalEntry, state: RunState, { quiet = false } = {}): string | undefined {
  const line = news(entry, state) ?? (quiet ? undefined : routine(entry, state));
  return line && plainLine(line, 600);
}

/** The same for `logs`, after its date and time. */
export function logLine(entry: JournalEntry, state: RunState): string | undefined {
  const line = eventLine(entry, state);
  return line && `${localTime(entry.at).slice(5)}${entry.at.slice(16, 19)} ${line}`;
}

function news(entry: JournalEntry, state: RunState): string | undefined {
  switch (entry.type) {
    case "run.explored":
      return failures(entry.checks) && `Red from the start: ${failures(entry.checks)}`;
    case "plan.accepted":
      return `Planned ${tasksIn(entry.tasks)}`;
    case "plan.revised": {
      const change = state.planChanges?.find(({ at }) => at === entry.at);
      return change && planChangeLines(change, english).join(" ");
    }
    case "task.rejected":
      return `! ${entry.task} rejected: ${entry.why}`;
    case "plan.rejected":
      return `✗ Plan refused: ${entry.problem}`;
    case "task.accepted": {
      const score = entry.verdict ? `, judge ${entry.verdict.score}/10` : "";
      return `✓ ${named(state, entry.task)} (${entry.evidence}${score})`;
    }
    case "task.refused":
      return `✗ ${entry.task} refused: ${entry.refusal.message}`;
    case "task.blocked":
      return `! ${entry.task} blocked: ${entry.question}`;
    case "task.reopened":
      return `! ${entry.task} reopened: ${entry.why}`;
    case "task.continued":
      return ["partial", "progress", "conflict"].includes(entry.why) ? routine(entry, state) : undefined;
    case "run.verified":
      return finalFailures(entry, state) && `✗ Verification: ${finalFailures(entry, state)}`;
    case "run.reviewed":
      if (entry.approved) return "✓ The final judge approved";
      return `✗ The final judge did not approve: ${firstOf(entry.issues, 2, say)}`;
    case "run.waiting":
      return isBeat(entry, state) ? undefined : routine(entry, state);
    case "session.placed":
      return entry.where === FLEET_QUEUE && entry.doing ? `! ${routine(entry, state)}` : undefined;
    case "model.switched":
      return `Switched to ${nameOf(entry)}: ${entry.why}`;
    case "remark.made":
      return `! ${entry.remark.task ? `${entry.remark.task}: ` : ""}${entry.remark.message}`;
    case "drift.checked":
      return entry.findings.length > 0 ? `! Drift: ${firstOf(entry.findings, 2, say)}` : undefined;
    case "pr.advanced":
      return entry.message || undefined;
    default:
      return undefined;
  }
}

function routine(entry: JournalEntry, state: RunState): string | undefined {
  switch (entry.type) {
    case "run.created":
      return `Started: ${plainLine(entry.goal, 160)}`;
    case "run.resumed":
      return "Resumed";
    case "run.steered":
      return `Steered${entry.task ? ` ${entry.task}` : ""}: ${entry.text}`;
    case "run.rewound":
      return `Rewound to ${entry.checkpoint}`;
    case "run.waiting":
      return `Waiting until ${localTime(entry.until)}: ${entry.why}`;
    case "run.verified":
      return `Verification: ${entry.checks.filter((check) => check.passed).length} of ${entry.checks.length} checks pass`;
    case "run.paused":
      return `Paused: ${entry.reason.message}`;
    case "run.blocked":
      return `Blocked: ${entry.reason.message}`;
    case "run.completed":
      if (entry.forced) return "Complete, but forced";
      return state.verification.state === "unverified" ? "Complete, but unverified" : "Complete";
    case "tasks.added":
      return `Added ${tasksIn(entry.tasks)}`;
    case "task.started":
      return `Took up ${named(state, entry.task)}`;
    case "task.edited":
      return `Edited ${entry.task}: ${Object.keys(entry.changes).join(", ")}`;
    case "task.dropped":
      return `Dropped ${entry.task}`;
    case "task.continued":
      return `${entry.task} goes on: ${CONTINUES[entry.why] ?? entry.why}`;
    case "session.started":
      return `The ${entry.role} (${nameOf(entry)}) started${entry.task ? ` on ${named(state, entry.task)}` : ""}`;
    case "session.placed":
      return `${entry.task} is ${placeOf(entry, say)}`;
    case "session.ended":
      return state.options.temporal && entry.task ? costOf(entry) : endingOf(entry);
    case "note.added":
      return `Noted (${entry.note.kind}): ${entry.note.text}`;
    case "checkpoint.saved":
      return entry.checkpoint.kind === "manual"
        ? `Saved ${entry.checkpoint.id}: ${entry.checkpoint.message}`
        : undefined;
    default:
      return undefined;
  }
}

/** Many sessions of a fleet end at once, so each is named. */
function costOf(entry: Of<"session.ended">): string {
  const spent = [formatDuration(entry.timeMs), ...spendOf(entry.spend, say)].join(", ");
  return `${endingOf(entry) ?? `The ${entry.role} finished`} (${entry.task}: ${spent})`;
}

function endingOf({ role, ending }: Of<"session.ended">): string | undefined {
  if (ending.kind === "failed") return `The ${role} failed (${ending.failure.class}): ${ending.failure.message}`;
  const endings = { finished: "", stopped: "was stopped", idle: "went silent for too long", "timed-out": "timed out" };
  return endings[ending.kind] ? `The ${role} ${endings[ending.kind]}` : undefined;
}

/** A watch waits between all of its beats, which is no news. */
function isBeat({ at, until }: Of<"run.waiting">, { mode, options }: RunState): boolean {
  return mode === "watch-until-deadline" && Date.parse(until) - Date.parse(at) <= options.every;
}

function finalFailures({ checks }: Of<"run.verified">, { verification }: RunState): string | undefined {
  const tolerated = verification.checks.filter((check) => check.tolerated).map((check) => check.name);
  return failures(checks.filter((check) => !tolerated.includes(check.name)));
}

function failures(checks: CheckResult[]): string | undefined {
  const red = checks.filter((check) => !check.passed).map((check) => describeFailure(check));
  return firstOf(red, 2, say) || undefined;
}

function tasksIn(tasks: { id: string }[]): string {
  const more = tasks.length > 8 ? ", …" : "";
  const ids = tasks.slice(0, 8).map((task) => task.id);
  return `${tasks.length} task${tasks.length === 1 ? "" : "s"}: ${ids.join(", ")}${more}`;
}

function named(state: RunState, id: string): string {
  const task = taskOf(state, id);
  return task ? taskName(task) : id;
}
