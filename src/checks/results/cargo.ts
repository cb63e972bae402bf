import { addSummary, emptyReading, type Reading } from "./reading.js";

export function readCargoTest(lines: string[]): Reading {
  const reading = emptyReading();
  // Cargo names a target on stderr and its tests come on stdout, so the two are paired by order, not by place.
  const targets = lines.flatMap((line) => targetOf(line) ?? []);
  const broken = new Set<string>();
  let started = 0;
  let listed: string[] = [];
  const nameOf = (test: string) => {
    const name = test.replace(/ \(line \d+\)| - (should panic|compile fail|compile)$/g, "");
    return targets[started - 1] ? `${targets[started - 1]} > ${name}` : name;
  };
  for (const line of lines) {
    const uncompiled = /^error: could not compile `([^`]+)`/.exec(line)?.[1];
    const crashed = /^ +process didn't exit successfully: `[^`]*\/deps\/(\w+)-[0-9a-f]{16}/.exec(line)?.[1];
    if (/^running \d+ tests?$/.test(line)) started += 1;
    else if (line.startsWith("test ") && line.endsWith(" ... ok")) reading.passed.push(nameOf(line.slice(5, -7)));
    // The list that ends a target's output is there with --quiet and --nocapture too.
    else if (line === "failures:") listed = [];
    else if (/^test result: (ok|FAILED)\./.test(line)) {
      addSummary(reading, line);
      if (line.includes("FAILED")) for (const test of listed) reading.failed.push(nameOf(test));
      listed = [];
    } else if (uncompiled) broken.add(`${uncompiled} (did not compile)`);
    else if (crashed) broken.add(`${crashed} (crashed)`);
    else if (/^ {4}\S/.test(line)) listed.push(line.trim());
    else if (line.startsWith("error: no test target ")) reading.missing = true;
  }
  return { ...reading, failed: [...reading.failed, ...broken] };
}

function targetOf(line: string): string | undefined {
  const [, file, binary] = /^ +Running (?:unittests )?(\S+) \((?:.*\/)?(\w+)-[0-9a-f]{16}\)$/.exec(line) ?? [];
  return binary ? `${binary} ${file}` : /^ +(Doc-tests \S+)$/.exec(line)?.[1];
}
