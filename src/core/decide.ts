import { gotBetter, gotWorse, redAtEntry, refusalOf, regressionOf } from "./acceptance.js";
import { type Case, type Decision, need, type Objection, outcomeOf, type Ruling } from "./decision.js";
import type { Facts, GuardFindings, Opinion } from "./facts.js";
import { agentsFor, namedJudge } from "./limits.js";
import { boundReached, resultOf, taskOf, workOf } from "./queries.js";
import type { RunState } from "./state.js";
import type { Evidence, Proof, Refusal } from "./task.js";
import { type Words, words } from "./words/index.js";

// Every rule about accepting a task's work, in order. docs/done.md tells the same story for users.
// The first rule that has something to say decides. decision.ts says what each ruling costs.

const RULES: ((work: Case) => Ruling | undefined)[] = [
  workersDoubtCounts,
  cutShortWorkNeedsARedCheck,
  workIsInTheFiles,
  bindingDecisionsHold,
  ownChecksPass,
  nothingElseBreaks,
  testsAreNotBent,
  proofIsSought,
  evidenceIsEnough,
  picturesFit,
  judgeAgrees,
];

/** The events that settle a task's submitted work, or else the next fact that is needed for that. */
export function decide(state: RunState, id: string, facts: Partial<Facts>): Decision {
  const task = taskOf(state, id)!;
  const before = facts.before ?? state.agreed!.checks;
  const work: Case = { state, task, facts, before, submission: task.submission!, work: workOf(state, task) };
  for (const rule of RULES) {
    const ruling = rule(work);
    if (ruling) return outcomeOf(work, ruling);
  }
  return outcomeOf(work, { accept: evidenceOf(work), proof: proofOf(work)?.proof, before });
}

/** `blocked` and `partial` hold a task open. If its checks are green all the same, they no longer speak for it. */
function workersDoubtCounts({ submission: { outcome }, task, facts }: Case): Ruling | undefined {
  if (outcome !== "blocked" && outcome !== "partial") return undefined;
  if (task.openWork?.inTree && task.entry?.some(({ passed }) => !passed) && !facts.own) return need("own");
  const doubted = facts.own?.every(({ passed }) => passed) ?? false;
  if (outcome === "blocked") return { unfinished: true, doubted };
  if (facts.sessionHasChanged === undefined) return need("sessionHasChanged");
  return facts.sessionHasChanged ? { unfinished: true, doubted } : { refuse: noChange(), doubted, isFinal: true };
}

/** Without the worker's "done", only a check that turns green can show that the work is finished. */
function cutShortWorkNeedsARedCheck({ submission, task }: Case): Ruling | undefined {
  if (submission.outcome === "done") return undefined;
  return !task.doubted && task.entry?.some(({ passed }) => !passed) ? undefined : { unfinished: true };
}

function workIsInTheFiles({ work, task, facts }: Case): Ruling | undefined {
  if (work !== task.openWork || task.openWork.inTree) return undefined;
  return facts.conflicts?.length ? { conflicts: facts.conflicts } : need("conflicts");
}

function bindingDecisionsHold({ facts: { brokenDecisions } }: Case): Ruling | undefined {
  if (!brokenDecisions) return need("brokenDecisions");
  const detail = brokenDecisions.map(({ message }) => message).join("\n");
  return brokenDecisions[0] && { refuse: { kind: "decision", ...brokenDecisions[0], detail } };
}

/** A red check refuses the work. That costs no retry if fewer tests fail than before and nothing else broke. */
function ownChecksPass(work: Case): Ruling | undefined {
  const { facts, task, before } = work;
  if (!facts.own) return need("own");
  const red = facts.own.find(({ passed }) => !passed);
  if (!red) return undefined;
  const refuse = refusalOf("check", red);
  const earlier = task.failing ?? (task.entry ?? []).map((result) => resultOf(before, result) ?? result);
  if (!gotBetter(facts.own, earlier)) return { refuse };
  const regression = nothingElseBreaks(work);
  if (!regression) return { refuse, progress: facts.own };
  return "need" in regression ? regression : { refuse };
}

function nothingElseBreaks({ state, facts, before }: Case): Ruling | undefined {
  if (!facts.runWide) return need("runWide");
  const worse = facts.runWide.find((result) => gotWorse(result, resultOf(before, result)));
  if (!worse) return undefined;
  // The user's own edits may be what broke it.
  if (state.agreed!.seen && !facts.before) return need("before");
  return { refuse: regressionOf(worse, resultOf(before, worse)) };
}

/** Old tests may fail only where the behaviour was meant to change, and a judge or the user decides that. */
function testsAreNotBent(work: Case): Ruling | undefined {
  const { state, task, submission, facts, before } = work;
  if (!facts.guard) return need("guard");
  const { failures, lost, edited } = facts.guard;
  const stopped = failures.find(({ withOriginals }) => withOriginals?.length === 0);
  if (stopped) return { refuse: refusalOf("guard", stopped), restore: edited };
  if (!failures[0] || submission.approved) return undefined;
  const bent: Objection = { refuse: refusalOf("guard", failures[0]), approvable: true, restore: edited };
  const redBefore = [...state.start!.checks, ...before, ...(task.entry ?? [])].flatMap(({ failed }) => failed);
  if (lost.some((test) => redBefore.includes(test))) return bent;
  if (replacesTheRunner(work, facts.guard)) return undefined;
  if (!facts.oldCode) return need("oldCode");
  if (!facts.oldCode.codeChanged) return bent;
  const advice = "If the task calls for this change, add a test of the new behaviour that fails on the old code.";
  const detail = `${advice}\n${bent.refuse.detail}`;
  return facts.oldCode.testsFail ? undefined : { ...bent, refuse: { ...bent.refuse, detail } };
}

/** The old command no longer reaches a test, and the new one passes at least as many as the old one did. */
function replacesTheRunner({ facts, before }: Case, { failures, definitions }: GuardFindings): boolean {
  const ranAsMany = (failure: GuardFindings["failures"][number]): boolean => {
    const [then, now] = [resultOf(before, failure), resultOf(facts.runWide, failure)];
    return Boolean(then?.passed && then.ran && !failure.ran && (now?.ran ?? 0) >= then.ran);
  };
  return definitions.length > 0 && failures.every(ranAsMany);
}

function proofIsSought(work: Case): Ruling | undefined {
  const { submission, facts, before } = work;
  if (submission.approved || changesExpectations(work)) return undefined;
  if (!facts.verified) return need("verified");
  if (!verifiedBy(work) && !facts.oldCode) return need("oldCode");
  if ((verifiedBy(work) ?? facts.oldCode?.proof) && facts.testAwareness === undefined) return need("testAwareness");
  if (proofOf(work)) return undefined;
  const onlySkipsMore = facts.runWide!.some((now) => {
    const then = resultOf(before, now);
    return then && (now.skipped ?? 0) > (then.skipped ?? 0) && (now.ran ?? 0) <= (then.ran ?? 0);
  });
  if (onlySkipsMore && facts.oldCode?.codeChanged === false)
    return { refuse: refusal("no-change", words("refusal.only-skipped"), "Write the code, and tests that run.") };
  return facts.hasChanged === undefined ? need("hasChanged") : undefined;
}

/** `--require verified` or `tested` asks for more than a judge can give, so none is paid for. */
function evidenceIsEnough(work: Case): Ruling | undefined {
  const { require } = work.state.options;
  const earned = proofOf(work)?.evidence;
  if (work.submission.approved || !require || require === "judged") return undefined;
  if (earned === "verified" || earned === require) return undefined;
  return changesExpectations(work) ? forTheUser(work) : tooLittleEvidence(require);
}

function picturesFit({ task, submission, facts: { pictures } }: Case): Ruling | undefined {
  if (task.images.length === 0 || submission.approved) return undefined;
  if (!pictures) return need("pictures");
  return "problem" in pictures ? { awaits: "assistant", ...pictures } : objectionIn(pictures);
}

/** A judge that the user named sees all work. The default one sees only what no check settles. */
function judgeAgrees(work: Case): Ruling | undefined {
  const { state, task, submission, facts } = work;
  const isNamed = namedJudge(state.options) !== undefined;
  if (submission.approved || (!isNamed && proofOf(work))) return undefined;
  if (agentsFor(state, "judge").length === 0) return withNoJudge(work);
  const earlier = task.failedWork?.find((one) => one.refusal.kind === "judge" && one.fingerprint === work.work.tree);
  // The working notes of research are in no tree.
  if (earlier && state.profile === "coding") return { refuse: earlier.refusal, approvable: true };
  if (task.state === "blocked" && boundReached(state, task))
    return { refuse: refusal("judge", words("refusal.judge-not-asked"), ""), approvable: true };
  if (!facts.judge) return need("judge");
  if (!("problem" in facts.judge)) return objectionIn(facts.judge);
  return isNamed ? { awaits: "judge", ...facts.judge } : withNoJudge(work);
}

function withNoJudge(work: Case): Ruling | undefined {
  const { state, task, facts } = work;
  if (proofOf(work)) return undefined;
  if (changesExpectations(work)) return forTheUser(work);
  if (!facts.hasChanged && redAtEntry(task).length === 0) return { refuse: noChange(), approvable: true };
  return state.options.require && tooLittleEvidence(state.options.require);
}

function evidenceOf(work: Case): Evidence {
  const { submission, facts } = work;
  const isJudged = submission.approved || (facts.judge && "verdict" in facts.judge);
  return proofOf(work)?.evidence ?? (isJudged ? "judged" : "unverified");
}

function proofOf(work: Case): { evidence: "verified" | "tested"; proof: Proof } | undefined {
  const { facts, submission } = work;
  if (submission.approved || changesExpectations(work) || facts.testAwareness) return undefined;
  const checks = verifiedBy(work);
  if (checks) return { evidence: "verified", proof: { checks, tests: [] } };
  return facts.oldCode?.proof && { evidence: "tested", proof: facts.oldCode.proof };
}

/** Red and then green on the very same files is a flake, or a change elsewhere. Nor may the check itself have changed. */
function verifiedBy({ facts, task, work }: Case): string[] | undefined {
  const isSound = task.enteredOn !== work.tree && facts.guard!.mayDefineChecks.length === 0;
  return isSound && facts.verified?.length ? facts.verified : undefined;
}

/** No check runs CI's own files here, so any edit of them counts. */
function changesExpectations({ facts: { guard } }: Case): boolean {
  return guard!.failures.length + guard!.ciFiles.length > 0;
}

/** Another attempt could not help, so the task is blocked at once. */
function forTheUser({ facts: { guard } }: Case): Objection {
  const names = guard!.broken.flatMap(({ file, tests }) => (tests.length > 0 ? tests : file));
  const said = words("refusal.changed-expectations", { tests: [...names, ...guard!.ciFiles].slice(0, 50) });
  return { refuse: refusal("guard", said, guard!.failures[0]?.output ?? ""), approvable: true, blocks: true };
}

function objectionIn({ refusal: refuse, verdict }: Exclude<Opinion, { problem: Words }>): Objection | undefined {
  return refuse && { refuse, verdict, approvable: true };
}

function tooLittleEvidence(level: string): Objection {
  const advice =
    level === "verified"
      ? "Only a check that was red before the task can show that. If there is none, report `blocked` and say so."
      : "Add a test that fails on the old code and passes with your change.";
  return { refuse: refusal("evidence", words("refusal.too-little-evidence", { level }), advice), approvable: true };
}

function noChange(): Refusal {
  const advice = "A claim or a ticked box is no work. Do the task, or report `blocked` and say why.";
  return refusal("no-change", words("refusal.no-change"), advice);
}

function refusal(kind: Refusal["kind"], said: Words, detail: string): Refusal {
  return { kind, ...said, detail };
}
