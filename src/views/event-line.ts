import { failureOf } from "../core/acceptance.js";
import type { CheckResult } from "../core/check.js";
import type { JournalEntry } from "../core/events.js";
import { nameOf } from "../core/limits.js";
import { FLEET_QUEUE, taskOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { localTime } from "../core/time.js";
import { english, type Say } from "../core/words/index.js";
import { aboutTask, capitalized, firstOf, placeOf, taskName } from "./facts.js";
import { plainLine } from "./plain.js";
import { planChangeLines } from "./plan-change.js";
import { spendOf } from "./spending.js";

type Of<Type> = Extract<JournalEntry, { type: Type }>;

/**
 * One line for an event worth a person's eye, or several for a change of plan. `quiet` leaves out routine, and what a
 * closing summary says anyway.
 */
export function eventLine(
  entry: JournalEntry,
  state: RunState,
  { quiet = false, say = english } = {},
): string | undefined {
  if (entry.type === "plan.revised") {
    const change = state.planChanges?.find(({ at }) => at === entry.at);
    return change && planChangeLines(change, say).join("\n");
  }
  const line = news(entry, state, say) ?? (quiet ? undefined : routine(entry, state, say));
  return line && plainLine(line, 600);
}

/** The same for `logs`, after its date and time. */
export function logLine(entry: JournalEntry, state: RunState, say: Say = english): string | undefined {
  const line = eventLine(entry, state, { say });
  return line && `${localTime(entry.at).slice(5)}${entry.at.slice(16, 19)} ${line}`;
}

function news(entry: JournalEntry, state: RunState, say: Say): string | undefined {
  switch (entry.type) {
    case "run.explored": {
      const failures = failuresIn(entry.checks, say);
      return failures && say("event.red-at-start", { failures });
    }
    case "plan.accepted":
      return say("event.planned", { tasks: entry.tasks.map(({ id }) => id) });
    case "task.rejected":
      return `! ${say("event.rejected", entry)}`;
    case "plan.rejected":
      return `✗ ${say("event.plan-refused", { why: say.text(entry.said ?? entry.problem) })}`;
    case "task.accepted": {
      const score = entry.verdict ? say("text.comma") + say("event.score", entry.verdict) : "";
      return `✓ ${say("text.aside", [named(state, entry.task), say(`evidence.${entry.evidence}`) + score])}`;
    }
    case "task.refused":
      return `✗ ${say("event.refused", { task: entry.task, why: say.text(entry.refusal) })}`;
    case "task.blocked":
      return `! ${say("event.blocked", { task: entry.task, why: entry.question })}`;
    case "task.reopened":
      return `! ${say("event.reopened", { task: entry.task, why: say.text(entry.said ?? entry.why) })}`;
    case "task.continued":
      return ["partial", "progress", "conflict"].includes(entry.why) ? routine(entry, state, say) : undefined;
    case "run.verified": {
      const tolerated = state.verification.checks.flatMap((check) => (check.tolerated ? check.name : []));
      const result = failuresIn(
        entry.checks.filter(({ name }) => !tolerated.includes(name)),
        say,
      );
      return result && `✗ ${say("event.verification", { result })}`;
    }
    case "run.reviewed":
      if (entry.approved) return `✓ ${say("event.approved")}`;
      return `✗ ${say("event.not-approved", { issues: firstOf(entry.issues, 2, say) })}`;
    case "run.waiting":
      return isBeat(entry, state) ? undefined : routine(entry, state, say);
    case "session.placed":
      return entry.where === FLEET_QUEUE && entry.doing ? `! ${routine(entry, state, say)}` : undefined;
    case "model.switched":
      return say("event.switched", { agent: nameOf(entry), why: say.text(entry.said ?? entry.why) });
    case "remark.made":
      return `! ${aboutTask(entry.remark.task, say.text(entry.remark), say)}`;
    case "drift.checked": {
      const findings = firstOf(findingsOf(entry, say), 2, say);
      return findings ? `! ${say("event.drift", { findings })}` : undefined;
    }
    case "pr.advanced":
      return say.text(entry) || undefined;
    default:
      return undefined;
  }
}

function routine(entry: JournalEntry, state: RunState, say: Say): string | undefined {
  switch (entry.type) {
    case "run.created":
      return say("text.labelled", [say("label.started"), plainLine(entry.goal, 160)]);
    case "run.resumed":
      return say("event.resumed");
    case "run.steered":
      return say("event.steered", entry);
    case "run.rewound":
      return say("doc.rewound", entry.checkpoint);
    case "run.waiting":
      return say("event.waiting", { until: localTime(entry.until), why: say.text(entry.said ?? entry.why) });
    case "run.verified": {
      const [passed, total] = [entry.checks.filter((check) => check.passed).length, entry.checks.length];
      return say("event.verification", { result: say("event.checks-pass", { passed, total }) });
    }
    case "run.paused":
    case "run.blocked": {
      const verdict = say(entry.type === "run.paused" ? "state.paused" : "state.blocked");
      return say("text.labelled", [capitalized(verdict), say.text(entry.reason)]);
    }
    case "run.completed":
      if (entry.forced) return capitalized(say("state.forced"));
      return capitalized(say(state.verification.state === "unverified" ? "state.unverified" : "state.complete"));
    case "tasks.added":
      return say("event.added", { tasks: entry.tasks.map(({ id }) => id) });
    case "task.started":
      return say("event.took-up", { name: named(state, entry.task) });
    case "task.edited":
      return say("text.labelled", [say("task.edited", { name: entry.task }), Object.keys(entry.changes).join(", ")]);
    case "task.dropped":
      return say("task.dropped", { name: entry.task });
    case "task.continued":
      return say("event.goes-on", { task: entry.task, why: say(`event.goes-on.${entry.why}`) });
    case "session.started": {
      const task = entry.task && named(state, entry.task);
      return say("event.session-started", { role: say(`role.${entry.role}`), agent: nameOf(entry), task });
    }
    case "session.placed":
      return say("event.placed", { task: entry.task, place: placeOf(entry, say) });
    case "session.ended":
      if (state.options.temporal && entry.task) return say("text.aside", [endingOf(entry, say), costOf(entry, say)]);
      return entry.ending.kind === "finished" ? undefined : endingOf(entry, say);
    case "note.added":
      return say("event.noted", { ...entry.note, label: say(`label.${entry.note.kind}`) });
    case "checkpoint.saved":
      return entry.checkpoint.kind === "manual" ? say("event.saved", entry.checkpoint) : undefined;
    default:
      return undefined;
  }
}

/** `said` holds those findings that are lines of the catalogue. */
export function findingsOf({ findings, said = [] }: Of<"drift.checked">, say: Say): string[] {
  return findings.map((finding) => say.text(said.find(({ message }) => message === finding) ?? finding));
}

/** Many sessions of a fleet end at once, so each is named. */
function costOf({ task, timeMs, spend }: Of<"session.ended">, say: Say): string {
  return aboutTask(task, [say("spent.span", { ms: timeMs }), ...spendOf(spend, say)].join(say("text.comma")), say);
}

function endingOf({ role: id, ending }: Of<"session.ended">, say: Say): string {
  const role = say(`role.${id}`);
  if (ending.kind !== "failed") return say(`event.session.${ending.kind}`, { role });
  return say("event.session.failed", { role, kind: ending.failure.class, why: say.text(ending.failure) });
}

/** A watch waits between all of its beats, which is no news. */
function isBeat({ at, until }: Of<"run.waiting">, { mode, options }: RunState): boolean {
  return mode === "watch-until-deadline" && Date.parse(until) - Date.parse(at) <= options.every;
}

function failuresIn(checks: CheckResult[], say: Say): string | undefined {
  const red = checks.flatMap((check) => (check.passed ? [] : say.text(failureOf(check))));
  return firstOf(red, 2, say) || undefined;
}

function named(state: RunState, id: string): string {
  const task = taskOf(state, id);
  return task ? taskName(task) : id;
}
