import { asPassed } from "../core/acceptance.js";
import { join } from "node:path";
import { Checker, worseThan } from "../checks/checker.js";
import type { DocumentSite } from "../checks/documents/site.js";
import type { Baseline } from "../checks/evaluate.js";
import { type GuardTerms, matcherOf } from "../checks/guard/originals.js";
import { ResultCache } from "../checks/result-cache.js";
import type { Check, CheckResult } from "../core/check.js";
import { openTasks, requiredTasks, runWideChecks } from "../core/queries.js";
import { remarkMade } from "../core/records.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { checkoutOf, removeRunWorktree, worktreePath } from "./checkout.js";
import { siteOf } from "./sites.js";

// A run's terms, in the form that the check pipeline takes.

const caches = new WeakMap<Run, ResultCache>();
let copies = 0;

export function resultCacheOf(run: Run): ResultCache {
  if (!caches.has(run)) caches.set(run, new ResultCache(join(run.folder.copyDir, "passed.jsonl")));
  return caches.get(run)!;
}

/** Lends a checker for the run's files, and clears its copy away afterwards. */
export async function withChecker<T>(run: Run, work: (checker: Checker) => Promise<T>): Promise<T> {
  const name = `scratch-${process.pid}-${++copies}`;
  const { hiddenTests: dir } = run.state.options;
  const checker = new Checker({
    ...documentSiteOf(run),
    cache: resultCacheOf(run),
    site: (cwd) => siteOf(run, cwd),
    copy: { dir: worktreePath(run, name), remove: () => removeRunWorktree(run, name) },
    hiddenTests: dir === undefined ? undefined : { dir, commands: suiteOf(run.state) },
    onFlaky(command) {
      const said = words("remark.flaky", { name: oneLine(command, 160) });
      return run.record(remarkMade("flaky", said));
    },
  });
  try {
    return await work(checker);
  } finally {
    await checker.close();
  }
}

export function documentSiteOf(run: Run): DocumentSite {
  const { start, options } = run.state;
  return { checkout: checkoutOf(run), startTree: start?.tree, taskFile: options.tasks, checkLinks: options.checkLinks };
}

export function guardTermsOf({ options }: RunState, checks: Check[], task?: Task): GuardTerms {
  return {
    commands: [...new Set(checks.flatMap(({ kind, name }) => (kind === "command" ? name : [])))],
    mayEdit: matcherOf([...options.mayEdit, ...(task?.mayEdit ?? [])]),
    protect: matcherOf(options.protect ?? []),
    ci: options.pr,
  };
}

/** `required` are the checks that have to pass, whatever they gave before. */
export function baselineOf(state: RunState, terms: GuardTerms, required: Check[], before: CheckResult[]): Baseline {
  const { tree, seen, checks, yardstick: testBaseline } = state.agreed!;
  // The tests of a reopened task cannot be asked of others while its code is gone.
  const reopened = new Set(openTasks(state).flatMap((open) => open.work?.files ?? []));
  return {
    ...terms,
    trees: [
      { tree: testBaseline.original, isExempt: terms.mayEdit },
      { tree: testBaseline.latest, isExempt: (path) => terms.mayEdit(path) || reopened.has(path) },
    ],
    before,
    matters: worseThan([...asPassed(required), ...before]),
    required,
    earlier: [{ tree: seen ?? tree, checks }],
  };
}

/** The run-wide commands or, with none, those of the tasks. */
function suiteOf(state: RunState): string[] {
  const runWide = runWideChecks(state).map(({ name }) => name);
  return runWide.length > 0 ? runWide : [...new Set(requiredTasks(state).flatMap(({ checks }) => checks))];
}
