import { countsIn, type NamedOutcome, type Reading } from "../reading.js";
import type { Runner } from "../runner.js";

/** Stable Rust has no structured output for tests. */
export const cargo: Runner = {
  read,
  noTests: /^error: no test target /,
  cannotStart:
    /^error: (failed to (parse|load|select|get|download)|no matching package|no such command|could not find `Cargo)/,
};

function read(lines: string[]): Reading[] {
  // Some versions of nextest repeat what a failing test's own harness printed.
  if (lines.some((line) => /^ +Starting \d+ tests? across /.test(line)))
    lines = lines.filter((line) => !line.startsWith("test "));
  // Cargo names a target on stderr and its tests come on stdout, so the two are paired by order, not by place.
  const targets = lines.flatMap((line) => targetOf(line) ?? []);
  const tests: NamedOutcome[] = [];
  const summaries: string[] = [];
  let started = 0;
  let listed: string[] = [];
  const add = (outcome: NamedOutcome["outcome"], test: string): void => {
    const name = test.replace(/ \(line \d+\)| - (should panic|compile fail|compile)$/g, "");
    tests.push({ outcome, name: targets[started - 1] ? `${targets[started - 1]} > ${name}` : name });
  };
  const broken = new Map<string, NamedOutcome["outcome"]>();
  for (const line of lines) {
    const uncompiled = /^error: could not compile `([^`]+)`/.exec(line)?.[1];
    const crashed = /^ +process didn't exit successfully: `[^`]*\/deps\/(\w+)-[0-9a-f]{16}/.exec(line)?.[1];
    const [, test, verdict] = /^test (.*) \.\.\. (ok$|ignored)/.exec(line) ?? [];
    if (/^running \d+ tests?$/.test(line)) started += 1;
    else if (test) add(verdict === "ok" ? "passed" : "skipped", test);
    // The list that ends a target's output is there with --quiet and --nocapture too.
    else if (line === "failures:") listed = [];
    else if (/^test result: (ok|FAILED)\./.test(line)) {
      summaries.push(line);
      if (line.includes("FAILED")) for (const one of listed) add("failed", one);
      listed = [];
    } else if (uncompiled) broken.set(`${uncompiled} (did not compile)`, "unloaded");
    else if (crashed) broken.set(`${crashed} (crashed)`, "failed");
    else if (/^ {4}\S/.test(line)) listed.push(line.trim());
  }
  for (const [name, outcome] of broken) tests.push({ name, outcome });
  return tests.length + summaries.length > 0 ? [{ tests, ...countsIn(summaries) }] : [];
}

function targetOf(line: string): string | undefined {
  const [, file, binary] = /^ +Running (?:unittests )?(\S+) \((?:.*\/)?(\w+)-[0-9a-f]{16}\)$/.exec(line) ?? [];
  return binary ? `${binary} ${file}` : /^ +(Doc-tests \S+)$/.exec(line)?.[1];
}
