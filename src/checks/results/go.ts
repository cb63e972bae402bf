import { emptyReading, type Reading } from "./reading.js";

/** Without -v, go test names only failures and counts nothing. */
export function readGoTest(lines: string[]): Reading {
  const reading = emptyReading();
  const absent = lines.some((line) => /^(stat .*: directory not found|pattern \S+ lstat |no Go files in )/.test(line));
  // A package is named only after its tests.
  let pending: { verdict: string; name: string }[] = [];
  let emptyPackages = 0;
  let testedPackages = 0;
  for (const line of lines) {
    const [, verdict, name] = /^ *--- (PASS|FAIL|SKIP): (\S+) \(/.exec(line) ?? [];
    if (verdict && name) pending.push({ verdict, name });
    const [, outcome, pkg] = /^(ok|FAIL|\?) *\t(\S+)/.exec(line) ?? [];
    if (!pkg) continue;
    if (/\[no test(s to run| files)\]$/.test(line) || (absent && line.endsWith("[setup failed]"))) emptyPackages += 1;
    else {
      testedPackages += 1;
      if (outcome === "FAIL" && !pending.some((test) => test.verdict === "FAIL")) reading.failed.push(pkg);
    }
    for (const test of pending) {
      if (test.verdict === "SKIP") reading.skipped += 1;
      else (test.verdict === "PASS" ? reading.passed : reading.failed).push(`${pkg} > ${test.name}`);
    }
    if (pending.length > 0) reading.ran = (reading.ran ?? 0) + pending.filter((test) => test.verdict !== "SKIP").length;
    pending = [];
  }
  if (!lines.some((line) => line.startsWith("=== RUN "))) reading.ran = null;
  reading.missing = absent || (emptyPackages > 0 && testedPackages === 0);
  return reading;
}
