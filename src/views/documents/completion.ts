import { redAtEntry } from "../../core/acceptance.js";
import type { CheckResult } from "../../core/check.js";
import { progressOf, runWideChecks } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { shorten } from "../../core/text.js";
import type { Say } from "../../core/words/index.js";
import { accountsOf, droppedButDone, entryItem } from "../accounts.js";
import { caveatsOf, EVIDENCE, finalJudgeLine, firstOf, modelOf, questionOf, verdictOf, warningsOf } from "../facts.js";
import { blocks, code, codeBlock, inline, list, quote, section } from "../markdown.js";
import { spendingOf } from "../spending.js";
import { labelled, nested, sourceBlocks, taskTitle, withAsides } from "./parts.js";

const MISSION_CHARACTERS = 2_000;

/** `COMPLETION.md`: what was asked, what was done and on what evidence, what was not, and how to check it again. */
export function completion(state: RunState, mission: string, say: Say): string {
  const isCut = mission.length > MISSION_CHARACTERS;
  const cost = [spendingOf(state, say), ...labelled(say, { model: inline(modelOf(state, say)) })];
  return blocks(
    `# ${say("text.labelled", [inline(state.name), outcome(state, say)])}`,
    ...caveats(state, say),
    section(
      say("label.testEdits"),
      list([...state.tasks, ...droppedButDone(state)].flatMap((task) => testEdits(task, say))),
    ),
    section(say("label.asked"), quote(shorten(mission, MISSION_CHARACTERS)), isCut ? say("doc.whole-mission") : ""),
    ...doneAndNotDone(state, say),
    section(
      say("label.finalChecks"),
      list([...state.verification.checks.map((check) => checkItem(check, say)), ...review(state, say)]),
    ),
    ...accountsOf(state, say).map(({ title, entries }) =>
      section(title, list(entries.map((one) => entryItem(one, say)))),
    ),
    section(say("label.pullRequest"), pullRequest(state, say)),
    section(say("label.sources"), ...sourceBlocks(state, say)),
    section(say("label.spending"), list(cost.filter(Boolean))),
    section(say("label.checkAgain"), ...howToCheck(state, say)),
  );
}

/** `blocked (2/3 tasks done)`, and what needs reading. */
export function outcome(state: RunState, say: Say): string {
  const { done, total } = progressOf(state);
  const verdict = say("text.aside", [verdictOf(state, say), say("doc.tasks-done", [done, total])]);
  return [verdict, ...warningsOf(state, say).map(inline)].join(say("text.semicolon"));
}

/** Why the run is blocked, or why its completion proves less than it might. */
export function caveats(state: RunState, say: Say): string[] {
  return [inline(say.text(state.reason ?? "")), ...caveatsOf(state, say).map((caveat) => `**${caveat}**`)];
}

export function doneAndNotDone({ tasks, summary }: RunState, say: Say): string[] {
  const done = tasks.filter((task) => task.state === "done").map((task) => doneItem(task, say));
  const open = tasks.filter((task) => task.state !== "done").map((task) => openItem(task, say));
  const kinds = EVIDENCE.filter((kind) => tasks.some((task) => task.evidence === kind));
  const legend = kinds
    .map((kind) => say("text.labelled", [`*${say(`evidence.${kind}`)}*`, say(`evidence.means.${kind}`)]))
    .join(say("text.semicolon"));
  return [
    section(say("label.modelSummary"), summary ? quote(summary) : ""),
    section(say("label.whatWasDone"), list(done) || say("doc.nothing"), legend),
    section(say("label.whatWasNot"), list(open) || say("doc.nothing-open")),
  ];
}

function doneItem(task: Task, say: Say): string {
  const { evidence, verdict, work, commit } = task;
  // A run of 0.1 stored no proof.
  const provers = evidence === "verified" ? (task.proof?.checks ?? redAtEntry(task).map(({ name }) => name)) : [];
  const asides = [
    evidence && `**${say(`evidence.${evidence}`)}**`,
    task.attempts > 1 && say("doc.attempts", task.attempts),
    commit && say("doc.commit", commit.slice(0, 7)),
  ];
  return nested(withAsides(say, taskTitle(task), asides), [
    ...provers.map((check) => say("doc.red-to-green", code(check))),
    ...labelled(say, {
      proof: inline(firstOf(task.proof?.tests ?? [], 8, say)),
      files: inline(firstOf(work?.files ?? [], 8, say)),
    }),
    ...judgement(verdict, say),
  ]);
}

function openItem(task: Task, say: Say): string {
  const { optional, optionalBecause, optionalReason, blockedBy, refusal, dependsOn } = task;
  const asides = [
    say(optional ? "doc.set-aside" : `state.${task.state}`),
    dependsOn.length > 0 && inline(say("doc.after", dependsOn.join(", "))),
  ];
  const reason = (optional && (optionalReason ?? optionalBecause)) || questionOf(task, say);
  // When LongRun blocks a task, its reason quotes the last refusal.
  const lastRefusal = refusal && !blockedBy && inline(say.text(refusal));
  return nested(withAsides(say, taskTitle(task), asides), [
    ...labelled(say, { reason: inline(say.text(reason)), lastRefusal }),
    ...judgement(task.verdict, say),
  ]);
}

function judgement(verdict: Task["verdict"], say: Say): string[] {
  if (!verdict) return [];
  const suggestion = inline(verdict.suggestions.join(say("text.semicolon")));
  return [
    say("doc.score", verdict.score),
    ...labelled(say, { suggestion, secondOpinion: inline(verdict.secondOpinion ?? "") }),
  ];
}

function checkItem(check: CheckResult, say: Say): string {
  const result = say(check.passed ? "doc.passed" : check.tolerated ? "doc.tolerated" : "doc.failed");
  const name = checkName(check, say);
  const guard = check.withOriginals && inline(say("doc.with-originals", check.withOriginals.join(", ")));
  const failing = firstOf(check.failed, 20, say) || shorten(check.output.trim(), 400);
  const line = withAsides(say, say("text.labelled", [name, result]), [check.flaky && say("doc.flaky"), guard]);
  return nested(line, check.passed || !failing ? [] : [inline(failing)]);
}

function checkName({ kind, name }: CheckResult, say: Say): string {
  if (kind === "hidden") return say("doc.check.hidden");
  return kind === "command" ? code(name) : say("text.aside", [code(name), say(`doc.check.${kind}`)]);
}

function review({ review: verdict }: RunState, say: Say): string[] {
  return verdict ? [nested(finalJudgeLine(verdict.approved, say), verdict.issues.map(inline))] : [];
}

function testEdits({ id, changedTests = [], allowedEdits = [], editedTests = [] }: Task, say: Say): string[] {
  const item = (how: string, files: string[]): string =>
    inline(say("text.labelled", [`${id} ${how}`, files.join(", ")]));
  const others = (how: string, files: string[]): string[] => {
    const untold = files.filter((path) => !changedTests.some(({ file }) => file === path));
    return untold.length > 0 ? [item(how, untold)] : [];
  };
  return [
    ...changedTests.map(({ file, tests }) =>
      nested(
        item(say("doc.changed-expectations"), [file]),
        labelled(say, { brokenTests: inline(firstOf(tests, 20, say)) }),
      ),
    ),
    ...others(say("doc.allowed-edits"), allowedEdits),
    ...others(say("doc.edited-tests"), editedTests),
  ];
}

function pullRequest({ pullRequest: pull }: RunState, say: Say): string {
  if (!pull) return "";
  const rounds = pull.rounds.map(({ round, summary, line }) =>
    inline(`(${round}) ${say.text({ message: summary, line })}`),
  );
  const handOff = pull.outcome?.handOff.map((url) => inline(url)) ?? [];
  return blocks(
    inline([pull.url, say.text(pull.outcome ?? "")].filter(Boolean).join(" — ")),
    list(rounds),
    handOff.length > 0 ? say("doc.left-open") : "",
    list(handOff),
  );
}

function howToCheck(state: RunState, say: Say): string[] {
  const own = state.tasks.flatMap((task) => (task.optional && task.state !== "done" ? [] : task.checks));
  const commands = [...new Set([...runWideChecks(state).map((check) => check.name), ...own])];
  const byHand = commands.length > 0 ? [say("doc.verify-by-hand"), codeBlock(commands)] : [];
  return [say("doc.verify-all"), codeBlock([`longrun verify ${state.runId}`]), ...byHand];
}
