// The supervisor's operations without their I/O: each action gets any outcome that it could have, by the dice.
// A tree is a sorted list of words. A check passes if its name is one of them, and the suite fails for each "!word".
import { mayBeDone } from "../../src/core/acceptance.js";
import { apply } from "../../src/core/apply.js";
import { isPastDeadline } from "../../src/core/completion.js";
import { decide } from "../../src/core/decide.js";
import { turnFor } from "../../src/core/limits.js";
import { newRun } from "../../src/core/new-run.js";
import { nextFor } from "../../src/core/next.js";
import { differenceOf, isEmpty, isInPlan, lossIn, stuckTask } from "../../src/core/plan-rules.js";
import * as ask from "../../src/core/queries.js";
import { reopeningsOf, suspectsAfter } from "../../src/core/reconcile.js";
import { AgentFailure } from "../../src/core/session.js";
import { submissionOf } from "../../src/core/submission.js";
import { iso } from "../../src/core/time.js";
import { NO_EDITS } from "../core/run-in-memory.js";

// The world around the real core: it holds the files, and finds each fact that `decide` asks for, partly by the dice.
// A tree is a sorted list of words. A check passes if its name is one of them, and the suite fails for each "!word".

export const START = Date.parse("2026-03-01T09:00:00Z");
export const MINUTE = 60_000;

const wordsOf = (tree) => tree.split(" ").filter(Boolean);
const edit = (tree, put, cut = []) =>
  [...new Set([...wordsOf(tree).filter((word) => !cut.includes(word)), ...put])]
    .sort((a, b) => (a < b ? -1 : 1))
    .join(" ");
const minus = (one, other) => wordsOf(one).filter((word) => !wordsOf(other).includes(word));
const merge = (onto, { base, tree }) => edit(onto, minus(tree, base), minus(base, tree));

function resultOn(tree, { kind, name }) {
  const failed = name === "suite" ? wordsOf(tree).filter((word) => word.startsWith("!")) : [];
  const passed = name === "suite" ? failed.length === 0 : wordsOf(tree).includes(name);
  return { kind, name, passed, output: "", failed, ran: null };
}

/** Thrown through an operation, as a SIGKILL ends it between two changes of state. */
export class Killed extends Error {}

export class World {
  now = START;
  attempts = new Map();
  checkpoints = [];
  /** How many more changes of state the supervisor lives to make. */
  lifeLeft = Infinity;

  constructor({ options, tree, hasSuite, seed, skill, trouble }, watch) {
    Object.assign(this, { tree, seed, skill, trouble, watch });
    const names = { runId: "run", name: "run", mission: "Work", branch: "main" };
    this.state = newRun({ ...names, options, testCommand: hasSuite ? "suite" : null, at: iso(START) });
  }

  roll() {
    this.seed = (Math.imul(this.seed, 1_664_525) + 1_013_904_223) >>> 0;
    return this.seed / 2 ** 32;
  }
  chance = (share) => this.roll() < share;
  pick = (choices) => choices[Math.floor(this.roll() * choices.length)];
  task = (id) => ask.taskOf(this.state, id);
  results = (checks, tree = this.tree) => ask.distinctChecks(checks).map((check) => resultOn(tree, check));

  record(...events) {
    if (this.lifeLeft-- <= 0) throw new Killed();
    for (const event of events) {
      const before = this.state;
      this.state = apply(before, event, iso(this.now));
      this.watch(before, event, this);
    }
  }

  checkpoint(...events) {
    this.record(...events);
    this.checkpoints.push({ tree: this.tree, state: this.state });
  }

  /** The tree after some edits that nobody asked for. */
  stir(tree) {
    const word = this.pick(["!old", "!new", "out", "a", "b", "c", `note${this.pick([1, 2, 3])}`]);
    return wordsOf(tree).includes(word) ? edit(tree, [], [word]) : edit(tree, [word]);
  }

  workOn(task, from) {
    const names = ask.ownChecks(task).map(({ name }) => name);
    const cut = names.includes("suite") ? ["!old", "!new"] : ["!new"];
    const tree = this.chance(this.skill)
      ? edit(from, [task.id, ...names.filter((name) => name !== "suite")], cut)
      : from;
    return this.chance(0.3) ? this.stir(tree) : tree;
  }

  /** How a session ends, and what it cost. */
  ended(role, who, task, isRecalled) {
    const resetAt = this.pick([undefined, iso(this.now + 30 * MINUTE), iso(this.now - MINUTE)]);
    const kind = this.pick([...AgentFailure.shape.class.options, ...Array(6).fill("limit"), "transient", "unknown"]);
    const failed = { kind: "failed", failure: { class: kind, message: "No", resetAt } };
    const bad = this.pick([failed, failed, failed, { kind: "timed-out" }, { kind: "idle" }]);
    const ending = isRecalled ? { kind: "stopped" } : this.chance(this.trouble) ? bad : { kind: "finished" };
    const spend = { credits: null, costUsd: this.chance(0.05) ? null : 0.5, tokens: 100 };
    this.now += MINUTE;
    return { type: "session.ended", ...who, role, task, ending, spend, timeMs: MINUTE };
  }

  /** A read-only session. True if it answered. */
  ask(role, task) {
    const { type, agent, model } = turnFor(this.state, role, this.now);
    if (type !== "go") return false;
    this.record({ type: "session.started", agent, model, role, task, log: "" });
    const ended = this.ended(role, { agent, model }, task);
    this.record(ended);
    return ended.ending.kind === "finished";
  }

  pauseFor(role) {
    if (this.state.state !== "running" || turnFor(this.state, role, this.now).type !== "go") return;
    this.record({ type: "run.paused", reason: { code: "judge-unavailable", message: "" } });
  }

  "record-baseline"() {
    const checks = this.results(ask.runWideChecks(this.state));
    this.checkpoint({ type: "run.explored", tree: this.tree, head: null, checks });
  }

  plan() {
    const { planning, steering, tasks } = this.state;
    const stuck = planning.done && !planning.revise ? stuckTask(this.state) : undefined;
    if (!this.ask("planner")) return;
    const isUsable = this.chance(this.skill);
    const rejected = { type: "plan.rejected", problem: "No." };
    if (!planning.done) {
      const accepted = { type: "plan.accepted", tasks: this.firstPlan, deliverables: this.pick([[], ["out"]]) };
      return this.record(isUsable && !this.firstPlan.some(({ id }) => this.task(id)) ? accepted : rejected);
    }
    const open = tasks.filter(isInPlan);
    const specs = open
      .filter(() => this.chance(0.9))
      .map((task) => ({ ...task, details: this.pick(["One way", "Another"]) }));
    const revised = { type: "plan.revised", why: { message: "So" }, tasks: specs };
    if (!stuck) return this.record(isUsable ? { ...revised, heard: steering.length } : rejected);
    const isKept = !isUsable || isEmpty(differenceOf(this.state, specs)) || lossIn(this.state, stuck, specs);
    this.record(isKept ? { type: "plan.kept", task: stuck.id } : { ...revised, stuck: stuck.id });
  }

  "check-new-tasks"() {
    const tasks = ask.openTasks(this.state).filter(({ entry }) => !entry);
    const checks = this.results(tasks.flatMap(ask.ownChecks));
    if (tasks.length > 0)
      this.record({ type: "tasks.entered", tasks: tasks.map(({ id }) => id), tree: this.tree, checks });
  }

  attempt({ task: id, who }) {
    if (this.takeInEdits()) return;
    const [task, base, isAway] = [this.task(id), this.state.agreed.tree, ask.isIsolated(this.state)];
    const from = task.openWork ? merge(base, task.openWork) : base;
    this.record({ type: "session.started", ...who, role: "worker", task: id, log: "", base, from });
    const tree = this.workOn(task, from);
    if (!isAway) this.tree = tree;
    this.attempts.set(id, { who, from, work: { base, tree, inTree: !isAway } });
  }

  land(id) {
    const { who, from, work } = this.attempts.get(id);
    const isOver = this.state.state !== "running" || this.isStopping || isPastDeadline(this.state, this.now);
    const ended = this.ended("worker", who, id, isOver || !this.task(id) || this.task(id).session?.restart);
    const report = { status: this.pick(["done", "done", "done", "done", "partial", "partial", "blocked"]) };
    const submission = { ...submissionOf(this.state, { ending: ended.ending, report }, id), from };
    this.attempts.delete(id);
    this.record(ended, { type: "task.submitted", task: id, submission, work });
  }

  wait({ until, said, beat = until }) {
    if (until && until !== this.state.recoveryState.waitUntil)
      return this.record({ type: "run.waiting", until, why: said.message });
    if (this.attempts.size > 0) return this.land(this.pick([...this.attempts.keys()]));
    this.now = Math.min(Date.parse(until), Date.parse(beat));
  }

  assess({ task: id }) {
    const facts = {};
    while (this.task(id)?.submission) {
      const step = decide(this.state, id, facts);
      if (!("need" in step))
        return this[step.events[0].type === "task.accepted" ? "checkpoint" : "record"](...step.events);
      if (step.need in facts) throw new Error(`Broken rule: ${step.need} is asked for twice`);
      facts[step.need] = this.find(step.need, this.task(id));
    }
  }

  find(fact, task) {
    const { state } = this;
    const work = ask.workOf(state, task);
    const opinion = (role) => {
      if (!this.ask(role, task.id))
        return { problem: { message: "Out" }, isHeld: turnFor(this.state, role, this.now).type !== "go" };
      const refusal = this.chance(this.skill) ? undefined : { kind: "judge", message: "No", detail: "" };
      return { verdict: { score: refusal ? 1 : 9, suggestions: [] }, refusal };
    };
    const bent = { ...resultOn("!bent", { kind: "command", name: "suite" }), withOriginals: ["test"] };
    const finders = {
      conflicts: () => {
        this.takeInEdits();
        if (work.base !== this.tree && this.chance(0.2)) return ["file"];
        const tree = merge(this.tree, work);
        this.record({ type: "task.merged", task: task.id, base: this.state.agreed.tree, tree });
        this.tree = tree;
        return [];
      },
      hasChanged: () => work.base !== work.tree,
      sessionHasChanged: () => task.submission.from !== work.tree,
      brokenDecisions: () => (this.chance(0.03) ? [{ message: "No" }] : []),
      own: () => this.results(ask.ownChecks(task), work.tree),
      runWide: () => this.results(ask.runWideChecks(state), work.tree),
      before: () => this.results(ask.runWideChecks(state), work.base),
      guard: () =>
        this.chance(0.1) ? { ...NO_EDITS, failures: [bent], broken: [{ file: "test", tests: ["!bent"] }] } : NO_EDITS,
      verified: () => (task.entry ?? []).flatMap(({ name, passed }) => (passed || this.chance(0.2) ? [] : name)),
      oldCode: () => ({
        codeChanged: true,
        testsFail: this.chance(0.5),
        proof: this.pick([undefined, { checks: [], tests: ["new"] }]),
      }),
      testAwareness: () => null,
      judge: () => opinion("judge"),
      harm: () => this.harm(work),
      delivery: () =>
        this.chance(0.03)
          ? { refusal: { kind: "commit", message: "No", detail: "" } }
          : { tree: work.tree, files: minus(work.tree, work.base), testBaseline: state.agreed.yardstick },
    };
    return finders[fact]();
  }

  harm({ base, tree }) {
    return this.state.tasks.flatMap(({ id, state, work }) => {
      const undone = state === "done" ? minus(base, tree).filter((word) => work?.files.includes(word)) : [];
      return undone.length > 0 ? { task: id, undone, rewritten: [], isWhollyUndone: true } : [];
    });
  }

  "set-aside"({ task }) {
    const isInTree = ask.taskInTree(this.state)?.id === task;
    if (isInTree) this.takeInEdits();
    const work = isInTree && ask.taskInTree(this.state)?.openWork;
    this.record({ type: "task.set-aside", task });
    if (work) this.tree = merge(this.tree, { base: work.tree, tree: work.base });
  }

  "take-out"({ task }) {
    this.takeInEdits();
    const cut = this.task(task).work?.files ?? [];
    const { agreed } = this.state;
    this.record({
      type: "task.taken-out",
      task,
      agreed: { ...agreed, tree: edit(agreed.tree, [], cut), seen: agreed.tree },
    });
    this.tree = edit(this.tree, [], cut);
  }

  /** True if there were any. */
  takeInEdits() {
    const isSeen = this.tree === ask.lastSeenTree(this.state) && !ask.taskInTree(this.state)?.openWork.unseen;
    if (isSeen || this.state.driver === "hand") return false;
    this.reconcile({ scope: "touched" });
    return true;
  }

  reconcile({ scope = this.state.recoveryState.reconcile }) {
    const owner = ask.taskInTree(this.state);
    if (owner?.openWork.unseen)
      this.record({ type: "task.merged", task: owner.id, base: owner.openWork.base, tree: this.tree });
    const { state, tree } = this;
    const isWork = ask.editsAreWork(state);
    const ground = owner && !isWork ? merge(state.agreed.tree, { base: ask.lastSeenTree(state), tree }) : tree;
    const [harm, hasMoved] = [this.harm({ base: state.agreed.tree, tree: ground }), ground !== state.agreed.tree];
    const suspects = suspectsAfter(state, scope, hasMoved, harm);
    const reopenings = reopeningsOf(suspects, this.results(suspects.flatMap(ask.ownChecks), ground), harm);
    this.record(...reopenings);
    const isTakenIn = !isWork || reopenings.some(({ gone }) => gone) || (ask.isSupervised(state) && !owner);
    const agreed = isTakenIn && hasMoved ? { ...state.agreed, tree: ground, seen: state.agreed.tree } : undefined;
    this.record({
      type: "run.reconciled",
      tree,
      agreed,
      recheck: scope === "touched" ? [] : mayBeDone(this.state, hasMoved),
    });
  }

  /** As a command does it. */
  settle(id) {
    for (let step, steps = 0; (step = nextFor(this.state, id)); steps += 1) {
      if (steps > 100) throw new Error(`Broken rule: a command goes round in a circle at ${step.type}`);
      this[step.type](step);
      if (this.task(id)?.submission?.awaits) return;
    }
  }

  everyCheck() {
    const { state } = this;
    const ofTasks = ask.requiredTasks(state).flatMap(ask.ownChecks);
    return this.results([...ask.runWideChecks(state), ...ofTasks, ...ask.deliverableChecks(state)]);
  }

  verify() {
    // What a watch is there for: something breaks between two beats.
    if (this.state.mode === "watch-until-deadline" && this.chance(0.3)) this.tree = this.stir(this.tree);
    this.takeInEdits();
    this.record({ type: "run.verified", tree: this.tree, checks: this.everyCheck(), act: true });
  }

  review() {
    if (!this.ask("final-judge")) return this.pauseFor("final-judge");
    const issues = this.pick([[], ["One"], ["One", "Two", "Three"]]);
    this.record({
      type: "run.reviewed",
      tree: this.state.verification.tree,
      approved: this.chance(this.skill),
      issues,
    });
  }

  pause = ({ reason }) => this.record({ type: "run.paused", reason });
  block = ({ reason }) => this.checkpoint({ type: "run.blocked", reason });
  complete = () => this.checkpoint({ type: "run.completed", forced: false });
}
