import { addSummary, emptyReading, type Reading } from "./reading.js";

export function readPytest(lines: string[]): Reading {
  const reading = emptyReading();
  // With both -v and -rp a pass is printed twice.
  const passed = new Set<string>();
  let inSummary = false;
  for (const line of lines) {
    const [, verdict, rest = ""] = /^(PASSED|FAILED|ERROR|SUBFAIL\S*) (.*)/.exec(line) ?? [];
    const conftest = /^ImportError while loading conftest '(.*)'/.exec(line)?.[1];
    if (/^=+ short test summary info/.test(line)) inSummary = true;
    else if (/^(=+ )?(no tests ran|\d+ [a-z ]+(, \d+ [a-z ]+)*) in [\d.]+s\b/.test(line) && COUNTED.test(line)) {
      addSummary(reading, line);
      inSummary = false;
    } else if (inSummary && verdict === "PASSED") passed.add(rest);
    else if (inSummary && verdict) reading.failed.push(withoutMessage(rest));
    else if (conftest) reading.failed.push(conftest);
    else if (line.includes(".py::") && line.includes(" PASSED")) {
      passed.add(line.slice(0, line.lastIndexOf(" PASSED")));
    } else if (/^ERROR: (file or directory )?not found: /.test(line)) reading.missing = true;
  }
  reading.passed = [...passed];
  // pytest.exit() prints a summary, though of a run that never finished.
  if (lines.some((line) => /^!+ _pytest\.outcomes\.Exit/.test(line))) reading.ran = null;
  return reading;
}

const COUNTED = /no tests ran|\d (x?passed|x?failed|skipped|deselected|errors?|warnings?)(,| in )/;

export function readUnittest(lines: string[]): Reading {
  const reading = emptyReading();
  let notTests = 0;
  let current: string | undefined;
  let unloaded: string | undefined;
  for (const [index, line] of lines.entries()) {
    const [, verdict, method = "", owner, subtest] =
      /^(?:(FAIL|ERROR): )?(\S+) \(([^\s()]+)\)(?: (.*))?/.exec(line) ?? [];
    const name = owner?.endsWith(`.${method}`) ? owner : `${owner}.${method}`;
    const total = /^Ran (\d{1,9}) tests? in [\d.]+s$/.exec(line)?.[1];
    if (verdict && lines[index - 1]?.startsWith("======")) {
      unloaded = owner?.startsWith("unittest.loader.") ? method : undefined;
      if (unloaded) notTests += 1;
      reading.failed.push(unloaded ?? (subtest ? `${name}[${subtest}]` : name));
    } else if (owner) current = name;
    // A test's docstring, or what it prints, pushes the "ok" to a later line.
    if (current && (line === "ok" || line.endsWith(" ... ok"))) {
      reading.passed.push(current);
      current = undefined;
    }
    if (unloaded && saysAbsent(line, unloaded)) {
      reading.failed.pop();
      reading.missing = true;
      unloaded = undefined;
    }
    if (total) reading.ran = (reading.ran ?? 0) + Number(total);
    if (/^(OK|FAILED|NO TESTS RAN) \(/.test(line)) reading.skipped += Number(/skipped=(\d{1,9})/.exec(line)?.[1] ?? 0);
    if (line.startsWith("ImportError: Start directory is not importable")) reading.missing = true;
  }
  if (reading.ran === null) return { ...reading, passed: [], skipped: 0 };
  return { ...reading, ran: Math.max(0, reading.ran - reading.skipped - notTests) };
}

/** The loader could not find the very name that it was given, as opposed to something that the test imports. */
function saysAbsent(line: string, name: string): boolean {
  const aboutName = line.endsWith(`'${name}'`) || line.endsWith(`.${name}'`);
  return aboutName && /^(ModuleNotFoundError: No module named|AttributeError: )/.test(line);
}

/** "a.py::test[x - y] - message": the message begins at the first dash outside the parameters. */
function withoutMessage(text: string): string {
  const dash = text.indexOf(" - ");
  if (dash < 0) return text;
  const name = text.slice(0, dash);
  if (!name.includes("[") || name.endsWith("]")) return name;
  const end = text.indexOf("] - ");
  return end < 0 ? text : text.slice(0, end + 1);
}
