import type { CheckResult } from "../../core/check.js";
import { progressOf, runWideChecks } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { shorten } from "../../core/text.js";
import { EVIDENCE, firstOf, modelOf, spendingOf, verdictOf } from "../facts.js";
import { blocks, code, codeBlock, inline, list, quote, section } from "../markdown.js";
import type { Say } from "../words.js";
import { labelled, nested, sourceBlocks, taskTitle, withAsides } from "./parts.js";

const MISSION_CHARACTERS = 2_000;

/** `COMPLETION.md`: what was asked, what was done and on what evidence, what was not, and how to check it again. */
export function completion(state: RunState, mission: string, say: Say): string {
  const isCut = mission.length > MISSION_CHARACTERS;
  const remarks = state.remarks.map(({ task, message }) => inline(task ? `${task}: ${message}` : message));
  const cost = [spendingOf(state, say), ...labelled(say, { model: inline(modelOf(state, say)) })];
  return blocks(
    `# ${inline(state.name)}: ${outcome(state, say)}`,
    ...caveats(state, say),
    section(say("asked"), quote(shorten(mission, MISSION_CHARACTERS)), isCut ? say("wholeMission") : ""),
    ...account(state, say),
    section(
      say("finalChecks"),
      list([...state.verification.checks.map((check) => checkItem(check, say)), ...review(state, say)]),
    ),
    section(say("testEdits"), list(state.tasks.flatMap((task) => testEdits(task, say)))),
    section(say("remarks"), list(remarks)),
    section(say("pullRequest"), pullRequest(state, say)),
    section(say("sources"), ...sourceBlocks(state, say)),
    section(say("spending"), list(cost.filter(Boolean))),
    section(say("checkAgain"), ...howToCheck(state, say)),
  );
}

/** `blocked (2/3 tasks done)`. */
export function outcome(state: RunState, say: Say): string {
  const { done, total } = progressOf(state);
  return say("aside", verdictOf(state, say), say("tasksDone", done, total));
}

/** Why the run is blocked, or why its completion proves less than it might. */
export function caveats({ reason, verification }: RunState, say: Say): string[] {
  const results = { passed: "passed", failed: "checkFailed", pending: "notRun", unverified: "unverified" } as const;
  return [
    inline(reason?.message ?? ""),
    verification.forced ? `**${say("wasForced", say(results[verification.state]))}**` : "",
    verification.state === "unverified" ? `**${say("nothingToCheck")}**` : "",
  ];
}

/** The sections on what was done and what was not. */
export function account({ tasks, summary }: RunState, say: Say): string[] {
  const done = tasks.filter((task) => task.state === "done").map((task) => doneItem(task, say));
  const open = tasks.filter((task) => task.state !== "done").map((task) => openItem(task, say));
  const kinds = EVIDENCE.filter((kind) => tasks.some((task) => task.evidence === kind));
  const legend = kinds.map((kind) => say("labelled", `*${say(kind)}*`, say(`${kind}Means`))).join(say("semicolon"));
  return [
    section(say("modelSummary"), summary ? quote(summary) : ""),
    section(say("whatWasDone"), list(done) || say("nothing"), legend),
    section(say("whatWasNot"), list(open) || say("nothingOpen")),
  ];
}

function doneItem(task: Task, say: Say): string {
  const { evidence, verdict, entry = [], work, commit } = task;
  const proof = evidence === "verified" ? entry.filter((check) => check.kind === "command" && !check.passed) : [];
  const asides = [
    evidence && `**${say(evidence)}**`,
    task.attempts > 1 && say("attempts", task.attempts),
    commit && say("commit", commit.slice(0, 7)),
  ];
  return nested(withAsides(say, taskTitle(task), asides), [
    ...proof.map((check) => say("redToGreen", code(check.name))),
    ...labelled(say, { files: inline(firstOf(work?.files ?? [], 8, say)) }),
    ...judgement(verdict, say),
  ]);
}

function openItem(task: Task, say: Say): string {
  const { optional, optionalBecause, question = "", refusal, dependsOn } = task;
  const asides = [
    say(optional ? "setAside" : task.state),
    dependsOn.length > 0 && inline(say("after", dependsOn.join(", "))),
  ];
  const lastRefusal = refusal && !question.includes(refusal.message) && inline(refusal.message);
  return nested(withAsides(say, taskTitle(task), asides), [
    ...labelled(say, { reason: inline((optional && optionalBecause) || question), lastRefusal }),
    ...judgement(task.verdict, say),
  ]);
}

function judgement(verdict: Task["verdict"], say: Say): string[] {
  if (!verdict) return [];
  const suggestion = inline(verdict.suggestions.join(say("semicolon")));
  return [
    say("score", verdict.score),
    ...labelled(say, { suggestion, secondOpinion: inline(verdict.secondOpinion ?? "") }),
  ];
}

function checkItem(check: CheckResult, say: Say): string {
  const result = say(check.passed ? "passed" : check.tolerated ? "tolerated" : "checkFailed");
  const name = check.kind === "command" ? code(check.name) : say("aside", code(check.name), say(`${check.kind}Check`));
  const guard = check.withOriginals && inline(say("withOriginals", check.withOriginals.join(", ")));
  const failing = firstOf(check.failed, 20, say) || shorten(check.output.trim(), 400);
  const line = withAsides(say, say("labelled", name, result), [check.flaky && say("flaky"), guard]);
  return nested(line, check.passed || !failing ? [] : [inline(failing)]);
}

function review({ review: verdict }: RunState, say: Say): string[] {
  if (!verdict) return [];
  const line = say("labelled", say("finalJudge"), say(verdict.approved ? "approved" : "notApproved"));
  return [nested(line, verdict.issues.map(inline))];
}

function testEdits(task: Task, say: Say): string[] {
  return (["allowedEdits", "editedTests"] as const).flatMap((kind) =>
    task[kind]?.length ? inline(say("labelled", `${task.id} ${say(kind)}`, task[kind].join(", "))) : [],
  );
}

function pullRequest({ pullRequest: pull }: RunState, say: Say): string {
  if (!pull) return "";
  const rounds = pull.rounds.map(({ round, summary }) => inline(`(${round}) ${summary}`));
  const handOff = pull.outcome?.handOff.map((url) => inline(url)) ?? [];
  return blocks(
    inline([pull.url, pull.outcome?.message].filter(Boolean).join(" — ")),
    list(rounds),
    handOff.length > 0 ? say("leftOpen") : "",
    list(handOff),
  );
}

function howToCheck(state: RunState, say: Say): string[] {
  const own = state.tasks.flatMap((task) => (task.optional && task.state !== "done" ? [] : task.checks));
  const commands = [...new Set([...runWideChecks(state).map((check) => check.name), ...own])];
  const byHand = commands.length > 0 ? [say("verifyByHand"), codeBlock(commands)] : [];
  return [say("verifyAll"), codeBlock([`longrun verify ${state.runId}`]), ...byHand];
}
