import { apply } from "../../src/core/apply.js";
import { decide } from "../../src/core/decide.js";
import { newRun, taskSpec } from "../../src/core/new-run.js";
import { next } from "../../src/core/next.js";
import { Options } from "../../src/core/options.js";
import { taskOf } from "../../src/core/queries.js";
import { RunState } from "../../src/core/state.js";

export const AT = "2026-03-01T09:00:00.000Z";
export const green = (name, more = {}) => ({
  kind: "command",
  name,
  passed: true,
  output: "",
  failed: [],
  ran: null,
  ...more,
});
export const red = (name, ...failed) => ({ ...green(name), passed: false, failed });
export const task = (id, more = {}) => taskSpec(id, id, { checks: [`check ${id}`], ...more });

export const NO_EDITS = {
  failures: [],
  broken: [],
  lost: [],
  edited: [],
  allowed: [],
  added: [],
  definitions: [],
  ciFiles: [],
  mayDefineChecks: [],
};

/** What the engine would find of honest work that turns its check green. */
function honestFacts(state, id, tree = id) {
  const { checks } = taskOf(state, id);
  return {
    hasChanged: true,
    sessionHasChanged: true,
    brokenDecisions: [],
    own: checks.map((name) => green(name)),
    runWide: state.agreed.checks,
    guard: NO_EDITS,
    verified: checks,
    oldCode: { codeChanged: true, testsFail: false },
    testAwareness: null,
    harm: [],
    delivery: { tree, files: [id], testBaseline: { original: "start", latest: tree } },
  };
}

/** A run in memory. Its methods record what the engine would, and `decide` is the real one. */
export function runWith(tasks, options = {}, suite = green("npm test"), origin = "file") {
  const terms = { runId: "run", name: "run", mission: "Work", testCommand: "npm test", branch: "main", at: AT };
  const run = {
    state: newRun({ ...terms, options: Options.parse({ agents: ["cmd:work"], plan: false, ...options }) }),
    /** The facts that the last decision asked for, in order. */
    asked: [],
    next: () => next(run.state, Date.parse(AT)),
    task: (id) => taskOf(run.state, id),
    record(...events) {
      for (const event of events) run.state = RunState.parse(apply(run.state, event, AT));
      return run;
    },
    start(id) {
      const [base, who] = [run.state.agreed.tree, { agent: "cmd:work", role: "worker" }];
      return run.record({
        type: "session.started",
        ...who,
        task: id,
        log: "",
        base,
        from: run.task(id).openWork?.tree,
      });
    },
    submit(id, submission = {}, tree = id) {
      const from = run.task(id).openWork?.tree ?? run.state.agreed.tree;
      const work = { base: run.state.agreed.tree, tree, inTree: true };
      return run
        .start(id)
        .record({ type: "task.submitted", task: id, submission: { outcome: "done", from, ...submission }, work });
    },
    decide(id, found = {}) {
      const all = { ...honestFacts(run.state, id, run.task(id).openWork?.tree), ...found };
      const facts = {};
      for (run.asked = []; ; ) {
        const step = decide(run.state, id, facts);
        if (!("need" in step)) return Object.assign(run, { decision: step }).record(...step.events);
        if (all[step.need] === undefined || step.need in facts) throw new Error(`It asked for ${step.need}`);
        facts[step.need] = all[step.need];
        run.asked.push(step.need);
      }
    },
    refuse: (id, tree, ...failed) => run.submit(id, {}, tree).decide(id, { own: [red(`check ${id}`, ...failed)] }),
    accept: (id, runWide = [suite]) => run.submit(id).decide(id, { runWide }),
    reconciled: (recheck = []) =>
      run.record({ type: "run.reconciled", tree: run.state.leftovers?.tree ?? run.state.agreed.tree, recheck }),
    verify: (...checks) => run.record({ type: "run.verified", tree: "final", checks, act: true }),
    resume: (asked = true) => run.record({ type: "run.resumed", options: run.state.options, branch: "main", asked }),
    checkNewTasks(resultOf = (name) => red(name)) {
      const open = run.state.tasks.filter(({ entry }) => !entry);
      const checks = open.flatMap((one) => one.checks.map(resultOf));
      return run.record({
        type: "tasks.entered",
        tasks: open.map(({ id }) => id),
        tree: run.state.agreed.tree,
        checks,
      });
    },
  };
  if (tasks === undefined) return run;
  const explored = { type: "run.explored", tree: "start", head: null, checks: [suite] };
  return run.record({ type: "tasks.added", tasks, origin }, explored).checkNewTasks();
}
