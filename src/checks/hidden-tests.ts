import { cpSync, lstatSync, rmSync } from "node:fs";
import { gotWorse, namesBeyond } from "../core/acceptance.js";
import type { Check, CheckResult } from "../core/check.js";
import { type CommandSite, runCommand } from "./command.js";

export interface HiddenTests {
  dir: string;
  /** The commands that run them, once they lie among the project's own. */
  commands: string[];
}

type Findings = Omit<CheckResult, keyof Check>;

/**
 * Lays the hidden tests over a copy of the work, and runs the commands that gave `visible` without them.
 * Only the names of the failing tests come out: their output would show what they hold.
 */
export async function runHiddenTests(
  dir: string | undefined,
  visible: CheckResult[],
  site: CommandSite,
): Promise<Findings> {
  if (dir === undefined || visible.length === 0)
    return { passed: false, output: "There is no command to run the hidden tests with.", failed: [], ran: null };
  cpSync(dir, site.cwd, { recursive: true, dereference: true, filter: (_, to) => unlinked(to) });
  const findings: Findings = { passed: true, output: "", failed: [], ran: null };
  for (const before of visible) {
    const once = async (): Promise<CheckResult> =>
      (await runCommand(before.name, { ...site, watch: undefined })).result;
    const first = await once();
    const result = gotWorse(first, before) ? await once() : first;
    if (result.ran !== null) findings.ran = (findings.ran ?? 0) + result.ran;
    if (!gotWorse(result, before)) continue;
    findings.passed = false;
    findings.failed.push(...namesBeyond(result.failed, before.failed));
  }
  const names = findings.failed.length > 0 ? `These hidden tests fail: ${findings.failed.join("; ")}` : "";
  return { ...findings, output: findings.passed ? "" : names || "The hidden tests fail, and give no names." };
}

/** A link in the work could lead the hidden tests back into the workspace. */
function unlinked(path: string): true {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(path);
  return true;
}
