import { gotWorse } from "../core/acceptance.js";
import type { Check, CheckResult } from "../core/check.js";
import { distinctChecks, resultOf } from "../core/queries.js";
import { oneLine } from "../core/text.js";
import type { Run } from "../store/run.js";
import { checkoutOf } from "../engine/checkout.js";
import { siteOf } from "../engine/sites.js";
import { checklistProblems } from "./documents/checklist.js";
import { type Reading, runCommand } from "./command.js";
import { deliverableProblems } from "./documents/deliverable.js";
import { rememberedFor } from "./result-cache.js";

type Gate = (run: Run, name: string) => string[] | Promise<string[]>;

/** Every kind of check but a command: each gives its problems. */
const GATES: Record<Exclude<Check["kind"], "command">, Gate> = {
  deliverable: deliverableProblems,
  checklist: checklistProblems,
  sources: async (run, name) => (await import("./documents/sources.js")).sourceProblems(run, name),
};

/** Runs checks on the run's own files, which `tree` names. `before` is what they gave when last looked at. */
export async function runChecks(
  run: Run,
  tree: string,
  checks: Check[],
  before: CheckResult[] = [],
): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  for (const check of distinctChecks(checks)) {
    if (check.kind === "command") {
      results.push((await readingOf(run, tree, check.name, resultOf(before, check))).result);
    } else {
      const problems = await GATES[check.kind](run, check.name);
      results.push({ ...check, passed: problems.length === 0, output: problems.join("\n"), failed: [], ran: null });
    }
  }
  return results;
}

/** A command's result on a tree: in the run's own folder, or in the copy that `elsewhere` lays out. */
export async function readingOf(
  run: Run,
  tree: string,
  command: string,
  before?: CheckResult,
  elsewhere?: () => Promise<string>,
): Promise<Reading> {
  const remembered = rememberedFor(run);
  const known = remembered.get(tree, command);
  if (known) return known;
  const site = siteOf(run, elsewhere ? await elsewhere() : checkoutOf(run).dir);
  let reading = await runCommand(command, site);
  if (gotWorse(reading.result, before)) {
    const again = await runCommand(command, site);
    if (!gotWorse(again.result, before)) {
      reading = { ...again, result: { ...again.result, flaky: true } };
      const message = `\`${oneLine(command, 160)}\` is flaky: it failed, then passed, on the same files`;
      await run.record({ type: "remark.made", remark: { kind: "flaky", message } });
    }
  }
  // The copy is gone by the time that anyone reads its paths.
  if (elsewhere) reading.result.output = reading.result.output.replaceAll(site.cwd, () => checkoutOf(run).dir);
  remembered.set(tree, reading, !elsewhere);
  return reading;
}

/** What the checks of done tasks gave when they were accepted. */
export function asPassed(checks: Check[]): CheckResult[] {
  return checks.map((check) => ({ ...check, passed: true, output: "", failed: [], ran: null }));
}
