// The supervisor's operations without their I/O: each action gets any outcome that it could have, by the dice.
// A tree is a sorted list of words. A check passes if its name is one of them, and the suite fails for each "!word".
import { isWorthChecking, mayBeDone, refusalFor } from "../../src/core/acceptance.js";
import { apply } from "../../src/core/apply.js";
import { isPastDeadline } from "../../src/core/completion.js";
import { isProviderFailure, turnFor } from "../../src/core/limits.js";
import { newRun } from "../../src/core/new-run.js";
import * as ask from "../../src/core/queries.js";
import { AgentFailure } from "../../src/core/session.js";
import { iso } from "../../src/core/time.js";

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

  recordBaseline() {
    const checks = this.results(ask.runWideChecks(this.state));
    this.checkpoint({ type: "run.explored", tree: this.tree, head: null, checks });
  }

  plan(tasks) {
    if (!this.ask("planner")) return;
    const isUsable = this.chance(this.skill) && !tasks.some(({ id }) => this.task(id));
    const deliverables = this.pick([[], ["out"]]);
    this.record(isUsable ? { type: "plan.accepted", tasks, deliverables } : { type: "plan.rejected", problem: "No." });
  }

  checkNewTasks() {
    const tasks = ask.openTasks(this.state).filter(({ entry }) => !entry);
    const checks = this.results(tasks.flatMap(ask.ownChecks));
    if (tasks.length > 0)
      this.record({ type: "tasks.entered", tasks: tasks.map(({ id }) => id), tree: this.tree, checks });
  }

  attempt({ task: id, who }) {
    const [task, base, isAway] = [this.task(id), this.tree, ask.isIsolated(this.state)];
    const from = task.carry ? merge(base, task.carry) : base;
    this.record({ type: "session.started", ...who, role: "worker", task: id, log: "", base });
    const tree = this.workOn(task, from);
    if (!isAway) this.tree = tree;
    this.attempts.set(id, { who, from, work: isAway ? { base, tree } : undefined, checks: task.checks });
  }

  land(id) {
    const { who, from, work, checks } = this.attempts.get(id);
    const isOver = this.state.state !== "running" || this.isStopping || isPastDeadline(this.state, this.now);
    const ended = this.ended("worker", who, id, isOver || !this.task(id) || this.task(id).session?.restart);
    const { kind, failure } = ended.ending;
    const said = this.pick(["done", "done", "done", "done", "partial", "partial", "blocked"]);
    const outcomes = {
      finished: said,
      stopped: "interrupted",
      failed: failure && isProviderFailure(failure) ? "limited" : "failed",
    };
    const checked = work && this.results(ask.commandChecks(checks), work.tree);
    const submission = {
      outcome: outcomes[kind] ?? "timed-out",
      detail: "Why?",
      from,
      work,
      checked,
      denied: this.chance(0.05),
    };
    this.attempts.delete(id);
    this.record(ended, { type: "task.submitted", task: id, submission });
  }

  wait({ until, why, beat = until }) {
    if (until && until !== this.state.recoveryState.waitUntil) return this.record({ type: "run.waiting", until, why });
    if (this.attempts.size > 0) return this.land(this.pick([...this.attempts.keys()]));
    this.now = Math.min(Date.parse(until), Date.parse(beat));
  }

  assess({ task: id }) {
    const task = this.task(id);
    const { work, checked = [] } = task.submission;
    const isWorthIt = isWorthChecking(task, task.submission);
    if (work && this.state.leftovers?.task !== id) {
      const refusal = refusalFor(checked, [], []);
      if (!isWorthIt || refusal) return this.turnDown(task, work.tree, refusal);
      if (work.base !== this.tree && this.chance(0.2))
        return this.record({ type: "task.continued", task: id, why: "conflict", tree: work.tree });
      this.record({ type: "task.merged", task: id, base: this.tree, tree: merge(this.tree, work) });
      this.tree = this.state.leftovers.tree;
    }
    if (!isWorthIt) return this.turnDown(task, this.tree);
    const { leftovers, agreed, options } = this.state;
    const done = { base: leftovers?.task === id ? leftovers.base : agreed.tree, tree: this.tree };
    const checks = this.results(ask.runWideChecks(this.state));
    const objection = { kind: this.pick(["guard", "no-change", "decision", "commit"]), message: "No", detail: "" };
    const refusal = refusalFor(this.results(ask.ownChecks(task)), checks, agreed.checks);
    if (refusal || this.chance(0.1)) return this.turnDown(task, this.tree, refusal ?? objection);
    if (options.judge && !this.ask("judge", id)) {
      this.record({
        type: "task.submitted",
        task: id,
        submission: { ...task.submission, outcome: "done", awaits: "judge" },
      });
      return this.pauseFor("judge");
    }
    if (options.judge && !this.chance(this.skill))
      return this.turnDown(task, this.tree, { ...objection, kind: "judge" });
    const tests = { yardstick: agreed.yardstick, ownTests: [], allowedEdits: [], editedTests: [] };
    const files = minus(done.tree, done.base);
    const wipedOut = this.state.tasks.filter((other) => this.isGone(other, done.base) && other.reopenings === 0);
    this.checkpoint(
      { type: "task.accepted", task: id, evidence: "verified", work: { ...done, files }, checks, ...tests },
      ...wipedOut.map((other) => ({ type: "task.reopened", task: other.id, why: "Gone", gone: true })),
    );
  }

  isGone = ({ state, work }, since) =>
    state === "done" && minus(since, this.tree).some((word) => work?.files.includes(word));

  turnDown({ id, submission: { outcome, from }, reminded }, tree, refusal) {
    const refuse = (kind) => ({ type: "task.refused", refusal: { kind, message: kind, detail: "" } });
    const go = (why) => ({ type: "task.continued", why });
    const costs = {
      done: { type: "task.refused", refusal },
      blocked: !reminded && this.chance(0.3) ? go("reminded") : { type: "task.blocked", question: "Which?" },
      partial: from === tree ? refuse("no-change") : go("partial"),
      failed: refuse("failed"),
      "timed-out": refuse("timed-out"),
    };
    this.record({ ...(costs[outcome] ?? go(outcome)), task: id, tree });
  }

  "set-aside"() {
    const { task, base, tree = this.tree } = this.state.leftovers;
    const without = merge(this.tree, { base: tree, tree: base });
    this.record({ type: "task.merged", task, base: without, tree: this.tree }, { type: "task.set-aside", task });
    this.tree = without;
  }

  reconcile({ scope = this.state.recoveryState.reconcile }) {
    const { agreed, leftovers, state, tasks } = this.state;
    const hasMoved = scope !== "touched" && this.tree !== agreed.tree;
    const reopenings = tasks.flatMap((task) => {
      const gone = this.isGone(task, agreed.tree);
      const isSuspect = task.state === "done" && (gone || hasMoved || scope === "always");
      const isUndone = isSuspect && (gone || this.results(ask.ownChecks(task)).some(({ passed }) => !passed));
      return isUndone ? { type: "task.reopened", task: task.id, why: "Undone", gone } : [];
    });
    this.record(...reopenings);
    const recheck = hasMoved || (scope === "all" && state === "running") ? mayBeDone(this.state, hasMoved) : [];
    const isNewGround = hasMoved && (reopenings.some(({ gone }) => gone) || (state === "running" && !leftovers));
    const checks = isNewGround ? this.results(ask.runWideChecks(this.state)) : undefined;
    this.record({ type: "run.reconciled", tree: this.tree, recheck, checks });
  }

  everyCheck() {
    const { state } = this;
    const ofTasks = ask.requiredTasks(state).flatMap(ask.ownChecks);
    return this.results([...ask.runWideChecks(state), ...ofTasks, ...ask.deliverableChecks(state)]);
  }

  verify() {
    // What a watch is there for: something breaks between two beats.
    if (this.state.mode === "watch-until-deadline" && this.chance(0.3)) this.tree = this.stir(this.tree);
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
