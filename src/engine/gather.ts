import { hasChanged } from "../checks/changed.js";
import { type Checker, EVERY_FAILURE, worseThan } from "../checks/checker.js";
import { decisionsBrokenBy } from "../checks/decisions.js";
import { evaluate } from "../checks/evaluate.js";
import { type GuardTerms, originalsOf } from "../checks/guard/originals.js";
import { isCiConfig, isTestFile } from "../checks/guard/paths.js";
import { testAwarenessIn } from "../checks/guard/test-awareness.js";
import { testsOnOldCode, verifiedChecks } from "../checks/proof.js";
import { harmToDoneWork } from "../checks/undone.js";
import type { CheckResult } from "../core/check.js";
import type { Facts, GuardFindings } from "../core/facts.js";
import { distinctChecks, ownChecks, resultOf, runWideChecks, taskOf, workOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Task, Work } from "../core/task.js";
import type { Git } from "../git/git.js";
import { changesOf } from "../git/trees.js";
import type { Run } from "../store/run.js";
import { baselineOf, guardTermsOf } from "./checking.js";
import { deliver } from "./deliver.js";
import { judgeWork, lookAtPictures } from "./judge.js";
import { mergeIn } from "./merge.js";

/** A task's submitted work, and the means to look at it. */
export interface Subject {
  run: Run;
  checker: Checker;
  facts: Partial<Facts>;
  state: RunState;
  task: Task;
  work: Work;
  git: Git;
  terms: GuardTerms;
  /** The run-wide checks without the work. */
  before: CheckResult[];
}

/** How each fact that `decide` may ask for is found. */
const GATHERERS: { [Name in keyof Facts]: (subject: Subject) => Promise<Facts[Name]> } = {
  conflicts: ({ run, task, work }) => mergeIn(run, task.id, work),
  hasChanged: ({ git, run, task, work }) => hasChanged(git, run, task, work),
  sessionHasChanged: ({ git, run, task, work: { tree } }) =>
    hasChanged(git, run, task, { base: task.submission!.from ?? tree, tree }),
  brokenDecisions: ({ git, state, work }) => decisionsBrokenBy(git, state, work),
  own({ checker, git, state, task, work }) {
    // The guard asks for these diffs next, and git can make them while the checks run.
    for (const base of [work.base, state.agreed!.yardstick.original]) changesOf(git, { ...work, base }).catch(() => {});
    return checker.run(work.tree, ownChecks(task), EVERY_FAILURE);
  },
  runWide: ({ checker, state, work, before }) => checker.run(work.tree, runWideChecks(state), worseThan(before)),
  before: ({ checker, state, work, before }) => checker.run(work.base, runWideChecks(state), worseThan(before), true),
  guard,
  verified: ({ checker, task, work, terms }) => verifiedChecks(checker, task, work, terms),
  oldCode({ checker, state, task, work, terms, facts, before }) {
    const results = [...facts.runWide!, ...facts.own!];
    const now = distinctChecks(results).map((check) => resultOf(results, check)!);
    const taskFile = state.options.tasks;
    const changed = facts.guard!.broken.flatMap(({ tests }) => tests);
    const known = { now, before: [...before, ...(task.entry ?? [])], changed };
    return testsOnOldCode(checker, work, { ...terms, taskFile }, known);
  },
  async testAwareness({ git, work, facts }) {
    const proof = facts.verified?.length ? facts.verified : facts.oldCode!.proof!.checks;
    const isCounted = [...facts.own!, ...facts.runWide!].some(({ name, ran }) => proof.includes(name) && ran !== null);
    return (await testAwarenessIn(git, work, isCounted)) ?? null;
  },
  pictures: ({ run, task }) => lookAtPictures(run, task),
  judge: ({ run, task, work, facts }) => judgeWork(run, task, work, facts),
  harm: ({ git, state, work }) => harmToDoneWork(git, state, work),
  delivery: ({ run, task, work, facts }) => deliver(run, task, work, facts.guard!),
};

export function gather<Name extends keyof Facts>(
  name: Name,
  { id, ...means }: Pick<Subject, "run" | "checker" | "facts"> & { id: string },
): Promise<Facts[Name]> {
  const { state } = means.run;
  const task = taskOf(state, id)!;
  const terms = guardTermsOf(state, [...ownChecks(task), ...runWideChecks(state)], task);
  const before = means.facts.before ?? state.agreed!.checks;
  return GATHERERS[name]({
    ...means,
    state,
    task,
    work: workOf(state, task),
    git: means.checker.checkout.git,
    terms,
    before,
  });
}

async function guard({ checker, git, state, task, work, terms, before }: Subject): Promise<GuardFindings> {
  const own = await originalsOf(git, work, terms);
  const allowed = own.edited.filter(terms.mayEdit);
  const edited = own.edited.filter((path) => !terms.mayEdit(path));
  const baseline = baselineOf(state, terms, ownChecks(task), before);
  // Once tests have been changed with leave, the counts of earlier days say nothing.
  const isEntryComparable = state.tasks.every((one) => !one.allowedEdits?.length && !one.changedTests?.length);
  const atEntry = isEntryComparable ? [{ tree: task.enteredOn ?? work.base, checks: task.entry ?? [] }] : [];
  const earlier = allowed.length > 0 ? [] : [...baseline.earlier, ...atEntry];
  const commands = [...ownChecks(task), ...runWideChecks(state)].filter(({ kind }) => kind === "command");
  const { failures, broken, lost } = await evaluate(checker, work.tree, commands, { ...baseline, earlier });
  return {
    failures,
    broken,
    lost,
    edited,
    allowed,
    added: own.newTests,
    definitions: edited.filter((path) => !isTestFile(path)),
    ciFiles: terms.ci ? edited.filter(isCiConfig) : [],
    mayDefineChecks: own.mayDefineChecks.filter((path) => !terms.mayEdit(path)),
  };
}
