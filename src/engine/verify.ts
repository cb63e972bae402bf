import { checklistChecks } from "../checks/documents/checklist.js";
import { evaluate } from "../checks/evaluate.js";
import type { CheckResult } from "../core/check.js";
import { isRed, verificationOf } from "../core/completion.js";
import { deliverableChecks, ownChecks, requiredTasks, runWideChecks } from "../core/queries.js";
import type { Run } from "../store/run.js";
import { baselineOf, documentSiteOf, guardTermsOf, resultCacheOf, withChecker } from "./checking.js";
import { checkoutOf } from "./checkout.js";
import { collectSources } from "./collect-sources.js";
import { takeInNewTasks } from "./marks.js";
import { takeInEdits } from "./reconcile.js";

const HIDDEN = { kind: "hidden", name: "hidden tests" } as const;

/** The supervisor's verification. What is red reopens its task, or becomes a repair task. */
export async function verifyAndRepair(run: Run): Promise<void> {
  if (run.state.mode === "watch-until-deadline") resultCacheOf(run).forgetAll();
  await collectSources(run);
  const tree = await takeInEdits(run);
  if (await takeInNewTasks(run)) return;
  const { tasks } = run.state;
  const checks = await checkEverything(run, tree);
  // A task that was added or edited meanwhile has not been verified.
  const terms = (some: typeof tasks): string => JSON.stringify(some.map(({ id, revision }) => [id, revision]));
  await run.update((state) =>
    terms(state.tasks) === terms(tasks) ? [{ type: "run.verified", tree, checks, act: true }] : [],
  );
}

/** Every check of the run, with the test guard. The hidden tests run only once all the rest passes. */
function checkEverything(run: Run, tree: string): Promise<CheckResult[]> {
  const { state } = run;
  return withChecker(run, async (checker) => {
    const ofTasks = requiredTasks(state)
      .flatMap(ownChecks)
      .filter(({ kind }) => kind !== "hidden");
    const lists = await checklistChecks(documentSiteOf(run), state, run.folder.dir);
    const all = [...runWideChecks(state), ...ofTasks, ...deliverableChecks(state), ...lists];
    if (!state.agreed) return checker.run(tree, all);
    const ofDoneTasks = state.tasks.flatMap((task) => (task.state === "done" ? ownChecks(task) : []));
    const baseline = baselineOf(state, guardTermsOf(state, all), ofDoneTasks, state.agreed.checks);
    const { results } = await evaluate(checker, tree, all, baseline);
    const isDue = state.options.hiddenTests !== undefined && !verificationOf(state, tree, results).checks.some(isRed);
    return isDue ? [...results, ...(await checker.run(tree, [HIDDEN]))] : results;
  });
}

/** The files as they are, for a look that changes nothing. */
export async function checkAsItIs(run: Run): Promise<{ tree: string; checks: CheckResult[] }> {
  resultCacheOf(run).forgetAll();
  const tree = await checkoutOf(run).snapshot();
  return { tree, checks: await checkEverything(run, tree) };
}
