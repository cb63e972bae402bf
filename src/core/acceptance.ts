import type { CheckResult } from "./check.js";
import { openTasks, resultOf } from "./queries.js";
import type { RunState } from "./state.js";
import type { Refusal, Submission, Task } from "./task.js";
import { oneLine, someOf } from "./text.js";

/** The tests that fail now and did not before. A name may stand for several tests, so names are counted. */
function newFailures(now: CheckResult, before: CheckResult | undefined): string[] {
  const known = new Map<string, number>();
  for (const name of before?.failed ?? []) known.set(name, (known.get(name) ?? 0) + 1);
  return now.failed.filter((name) => known.set(name, (known.get(name) ?? 0) - 1).get(name)! < 0);
}

/** In a suite that was red already, only new failures count; so does no longer getting as far as naming any. */
export function gotWorse(now: CheckResult, before: CheckResult | undefined): boolean {
  if (now.passed || before === undefined) return false;
  if (before.passed) return true;
  if (before.failed.length === 0) return false;
  return now.failed.length === 0 || newFailures(now, before).length > 0;
}

/** The task's own checks must pass, and no run-wide check may be worse than it was. */
export function refusalFor(own: CheckResult[], runWide: CheckResult[], before: CheckResult[]): Refusal | undefined {
  const red = own.find((result) => !result.passed);
  if (red) return refusal("check", red, red.failed);
  const worse = runWide.find((result) => gotWorse(result, resultOf(before, result)));
  return worse && refusal("regression", worse, newFailures(worse, resultOf(before, worse)));
}

/** Work whose session did not end in "done" is worth checking only if a check can show that it is finished. */
export function isWorthChecking(task: Task, { outcome }: Submission): boolean {
  if (outcome === "done") return true;
  const red = (task.entry ?? []).filter((result) => !result.passed);
  // A file that exists does not outweigh the worker's own word that it is unfinished.
  if (outcome === "partial" || outcome === "blocked") return red.some((result) => result.kind === "command");
  return red.length > 0;
}

/** The checks that would prove the task, by turning green. */
export function redAtEntry(task: Task): CheckResult[] {
  return (task.entry ?? []).filter((result) => result.kind === "command" && !result.passed);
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
  return openTasks(state).flatMap((task) => ((hasMoved || task.attempts > 0) && hasOwnRedCheck(task) ? task.id : []));
}

export function describeFailure(result: CheckResult, tests: string[] = result.failed): string {
  const name = oneLine(result.name, 160);
  if (result.kind !== "command") return `${result.kind} ${name}: ${oneLine(result.output, 160)}`;
  const why = result.cause ?? oneLine(someOf(tests.toSorted()), 200);
  const failing = why && ` (${why})`;
  if (!result.withOriginals) return `\`${name}\` fails${failing}`;
  if (result.withOriginals.length === 0) return `test guard: \`${name}\` exits 0 without passing its tests`;
  return `test guard: \`${name}\` fails with the original ${someOf(result.withOriginals)}${failing}`;
}

function refusal(kind: "check" | "regression", result: CheckResult, tests: string[]): Refusal {
  const message = describeFailure(result, tests);
  if (result.withOriginals) return { kind: "guard", message, detail: result.output };
  return { kind, message: kind === "regression" ? `regression: ${message}` : message, detail: result.output };
}
