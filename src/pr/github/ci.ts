import type { Outcome } from "../../core/pull-request.js";
import type { Check } from "./wire.js";

export type Ci = Outcome["ci"];

export function ciOf(checks: Check[]): Ci {
  const results = latestRuns(checks).map(({ name, conclusion, state }) => ({
    name,
    result: conclusion ?? state ?? "PENDING",
  }));
  const unsettled = results.filter(({ result }) => !["SUCCESS", "NEUTRAL", "SKIPPED"].includes(result));
  const failing = unsettled.filter(({ result }) => !["PENDING", "EXPECTED"].includes(result)).map(({ name }) => name);
  if (unsettled.length > 0) return { state: failing.length > 0 ? "failing" : "pending", failing };
  return { state: results.length > 0 ? "passing" : "none", failing };
}

/** GitHub goes on listing a run that was cancelled or failed, beside the one that replaced it. */
function latestRuns(checks: Check[]): Check[] {
  const timeOf = ({ startedAt, completedAt }: Check): number =>
    Date.parse(startedAt ?? completedAt ?? "") || Number.MAX_SAFE_INTEGER;
  const oldestFirst = checks.toSorted((a, b) => timeOf(a) - timeOf(b));
  return [...new Map(oldestFirst.map((check) => [JSON.stringify([check.name, check.checkSuite]), check])).values()];
}
