import { narrowedTo } from "./results/index.js";
import { gotWorse } from "../core/acceptance.js";
import type { Check, CheckResult } from "../core/check.js";
import { distinctChecks, resultOf } from "../core/queries.js";
import type { Checkout } from "../git/checkout.js";
import { readFileAt } from "../git/trees.js";
import { layOut, lendUnsaved } from "../git/worktree.js";
import { type CommandSite, type Reading, runCommand } from "./command.js";
import { documentProblems } from "./documents/index.js";
import type { DocumentSite } from "./documents/site.js";
import { isRunnableTest } from "./guard/paths.js";
import { type HiddenTests, runHiddenTests } from "./hidden-tests.js";
import type { Known, ResultCache } from "./result-cache.js";

export interface CheckerSetup extends DocumentSite {
  cache: ResultCache;
  site: (cwd: string) => CommandSite;
  /** Where a copy of the files may be laid out. */
  copy: { dir: string; remove: () => Promise<void> };
  hiddenTests?: HiddenTests;
  onFlaky?: (command: string) => Promise<unknown>;
}

/** Whether a red result would refuse work, or be its proof. Such a one is confirmed before it counts. */
export type Matters = (result: CheckResult) => boolean;

export const EVERY_FAILURE: Matters = () => true;

export function worseThan(before: CheckResult[]): Matters {
  return (result) => gotWorse(result, resultOf(before, result));
}

/** Runs checks on a checkout, or on any tree in a copy of it. No copy is made until one is needed. */
export class Checker {
  #laidOut: string | undefined;

  constructor(readonly setup: CheckerSetup) {}

  get checkout(): Checkout {
    return this.setup.checkout;
  }

  /** `tree` names the checkout's own files, unless `inCopy` is set. */
  async run(tree: string, checks: Check[], matters: Matters = () => false, inCopy = false): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for (const check of distinctChecks(checks)) {
      const { kind, name } = check;
      if (kind === "command") results.push((await this.#reading(tree, name, matters, inCopy)).result);
      else if (kind === "hidden") results.push(await this.#hidden(tree, check));
      else {
        const problems = await documentProblems(this.setup, kind, name);
        results.push({ ...check, passed: problems.length === 0, output: problems.join("\n"), failed: [], ran: null });
      }
    }
    return results;
  }

  inPlace(tree: string, command: string): Promise<Reading> {
    return this.#reading(tree, command, () => false, false);
  }

  /** With `files`, only those are run, where each is a test of its own and the runner allows it. */
  async inCopy(tree: string, command: string, matters: Matters = () => false, files: string[] = []): Promise<Reading> {
    const narrowed = files.length > 0 && files.every(isRunnableTest) && (await this.#narrowed(tree, command, files));
    if (!narrowed) return this.#reading(tree, command, matters, true);
    const named = (result: CheckResult): CheckResult => ({ ...result, name: command });
    const reading = await this.#reading(tree, narrowed, (result) => matters(named(result)), true);
    // A failure that names no test may be one of the narrowed command, and not of the work.
    const isUnclear = !reading.result.passed && reading.result.failed.length === 0;
    return isUnclear ? this.#reading(tree, command, matters, true) : { ...reading, result: named(reading.result) };
  }

  async close(): Promise<void> {
    if (this.#laidOut) await this.setup.copy.remove();
    this.#laidOut = undefined;
  }

  async #reading(tree: string, command: string, matters: Matters, inCopy: boolean): Promise<Reading> {
    const { cache, site, onFlaky } = this.setup;
    const once = async (): Promise<Reading> => {
      const cwd = inCopy ? await this.#layOut(tree) : this.checkout.dir;
      const reading = await runCommand(command, site(cwd));
      // The copy is gone by the time that anyone reads its paths.
      reading.result.output = reading.result.output.replaceAll(cwd, () => this.checkout.dir);
      return reading;
    };
    const known = cache.get(tree, command);
    let reading: Known = known ?? (await once());
    if (!reading.result.passed && !reading.isConfirmed && matters(reading.result)) {
      reading = confirmed(reading, await once(), matters);
      if (reading.result.flaky) await onFlaky?.(command);
    }
    if (reading !== known) cache.set(tree, reading, !inCopy);
    return reading;
  }

  async #narrowed(tree: string, command: string, files: string[]): Promise<string | undefined> {
    return narrowedTo(command, files, async (path) => (await readFileAt(this.checkout.git, tree, path))?.toString());
  }

  async #hidden(tree: string, check: Check): Promise<CheckResult> {
    const { hiddenTests, site } = this.setup;
    const visible: CheckResult[] = [];
    for (const command of hiddenTests?.commands ?? []) visible.push((await this.inPlace(tree, command)).result);
    try {
      return { ...check, ...(await runHiddenTests(hiddenTests?.dir, visible, site(await this.#layOut(tree)))) };
    } finally {
      await this.close();
    }
  }

  async #layOut(tree: string): Promise<string> {
    const { dir } = this.setup.copy;
    if (this.#laidOut === tree) return dir;
    this.#laidOut = tree;
    await lendUnsaved(this.checkout, await layOut(this.checkout, dir, tree));
    return dir;
  }
}

/** What two runs on the same files agree on. A test that failed in only one of them is flaky. */
function confirmed(first: Reading, second: Reading, matters: Matters): Known {
  const both = second.result.failed.filter((name) => first.result.failed.includes(name));
  const result = both.length > 0 ? { ...second.result, failed: both } : second.result;
  const flaky = result.passed || !matters(result) || undefined;
  return { ...second, result: { ...result, flaky }, isConfirmed: true };
}
