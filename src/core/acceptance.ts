import type { Check, CheckResult } from "./check.js";
import { openTasks, resultOf } from "./queries.js";
import type { RunState } from "./state.js";
import type { Refusal, Task } from "./task.js";
import { oneLine } from "./text.js";
import { type Words, words } from "./words/index.js";

// How one result of a check compares with another.

/** The names in `now` that are not in `before`. A name may stand for several tests, so names are counted. */
export function namesBeyond(now: string[], before: string[] = []): string[] {
  const known = new Map<string, number>();
  for (const name of before) known.set(name, (known.get(name) ?? 0) + 1);
  return now.filter((name) => known.set(name, (known.get(name) ?? 0) - 1).get(name)! < 0);
}

/** In a suite that was red already, only new failures count; so does no longer getting as far as the tests. */
export function gotWorse(now: CheckResult, before: CheckResult | undefined): boolean {
  if (now.passed || before === undefined) return false;
  if (before.passed || (before.ran && !now.ran)) return true;
  if (before.failed.length === 0) return false;
  return now.failed.length === 0 || namesBeyond(now.failed, before.failed).length > 0;
}

/** Fewer tests fail than before, though as many ran, and none that passed has broken. */
export function gotBetter(now: CheckResult[], before: CheckResult[]): boolean {
  const failing = (results: CheckResult[]): number => results.reduce((sum, { failed }) => sum + failed.length, 0);
  const isNoWorse = (result: CheckResult): boolean => {
    const earlier = resultOf(before, result);
    return earlier !== undefined && !gotWorse(result, earlier) && (result.ran ?? 0) >= (earlier.ran ?? 0);
  };
  return now.every(isNoWorse) && failing(now) < failing(before);
}

/** A red suite that names no failing test could hide any number of new ones. */
export function vouchesForNothing({ passed, failed, ran }: CheckResult): boolean {
  return !passed && (failed.length === 0 || ran === 0);
}

/** The checks that would prove the task, by turning green. */
export function redAtEntry({ entry = [] }: Task): CheckResult[] {
  return entry.filter(({ kind, passed }) => (kind === "command" || kind === "hidden") && !passed);
}

/** Open tasks whose work may be there already. A check that several share can speak only for the first. */
export function mayBeDone(state: RunState, hasMoved = true): string[] {
  const claimed = new Set(state.tasks.flatMap((task) => (task.state === "done" ? task.checks : [])));
  const hasOwnRedCheck = (task: Task): boolean => {
    const unclaimed = redAtEntry(task).filter(({ name }) => !claimed.has(name));
    for (const { name } of unclaimed) claimed.add(name);
    return unclaimed.length > 0 || Boolean(task.entry?.some((result) => result.kind !== "command" && !result.passed));
  };
  // On unchanged files, only what was tried and failed can have been mended, by something outside them.
  const isCandidate = (task: Task): boolean => !task.doubted && (hasMoved || task.attempts > 0);
  return openTasks(state).flatMap((task) => (isCandidate(task) && hasOwnRedCheck(task) ? task.id : []));
}

/** How a check failed, in one line. The same failure gives the same line. */
export function failureOf(result: CheckResult, failed: string[] = result.failed): Words {
  const { kind, cause, said, withOriginals } = result;
  const name = oneLine(result.name, 160);
  const tests = failed.toSorted().slice(0, 3);
  const about = { name, tests: tests.map((test) => oneLine(test, 120)), more: failed.length - tests.length };
  const why = said ?? cause ?? (tests.length > 0 ? words("check.tests", about) : undefined);
  if (kind === "hidden") return words("check.hidden-fails", { why });
  if (kind !== "command")
    return said ?? words("check.gate-fails", { kind, name, problem: oneLine(result.output, 160) });
  if (!withOriginals) return words("check.fails", { name, why });
  if (withOriginals.length > 0)
    return words("check.fails-with-originals", { name, files: withOriginals.slice(0, 50), why });
  const failure = words("check.passes-no-tests", { name });
  return said ? words("check.because", { failure, why: said }) : failure;
}

export function describeFailure(result: CheckResult): string {
  return failureOf(result).message;
}

export function refusalOf(kind: "check" | "guard", result: CheckResult): Refusal {
  return { kind, ...failureOf(result), detail: result.output };
}

export function regressionOf(result: CheckResult, before: CheckResult | undefined): Refusal {
  const failure = failureOf(result, namesBeyond(result.failed, before?.failed));
  return { kind: "regression", ...words("refusal.regression", { failure }), detail: result.output };
}

/** What these checks give when they pass. */
export function asPassed(checks: Check[]): CheckResult[] {
  return checks.map(({ kind, name }) => ({ kind, name, passed: true, output: "", failed: [], ran: null }));
}
