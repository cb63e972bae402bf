import { addSummary, closeSuites, emptyReading, nameWithin, openSuite, type Reading, type Suite } from "./reading.js";

// In colour both runners print " FAIL  file", so each reads names only where its own summary is present.

export function readVitest(lines: string[]): Reading {
  const reading = emptyReading();
  reading.missing = lines.some((line) => line.startsWith("No test files found"));
  if (!lines.some((line) => line.startsWith(" Test Files  "))) return reading;
  for (const line of lines) {
    if (line.startsWith(" FAIL  ")) reading.failed.push(withoutRepeatedFile(line.slice(" FAIL  ".length)));
    else if (line.startsWith(" ✓ ") && line.includes(" > ")) reading.passed.push(line.slice(3).replace(/ \d+ms$/, ""));
    else if (line.startsWith("      Tests  ")) addSummary(reading, line);
    else if (/^ +Errors {2}\d+ error/.test(line)) reading.failed.push("unhandled errors");
  }
  return reading;
}

export function readJest(lines: string[]): Reading {
  const reading = emptyReading();
  reading.missing = lines.some((line) => line.startsWith("No tests found"));
  if (!lines.some((line) => line.startsWith("Test Suites: "))) return reading;
  const open: Suite[] = [];
  let file: string | undefined;
  let inRecap = false;
  for (const line of lines) {
    const heading = /^ ?(?:PASS|FAIL) +(?:\.\/)?(.*)/.exec(line)?.[1];
    const [, indent = "", mark, title = ""] = /^( +)(?:([●✓✕○✎]) )?(.*)/.exec(line) ?? [];
    if (line === "Summary of all failing tests") inRecap = true;
    else if (line.startsWith("Tests: ")) {
      addSummary(reading, line);
      inRecap = false;
      file = undefined;
    } else if (line.includes(" with tests matching ")) reading.missing ||= reading.ran === 0;
    else if (heading) file = heading.replace(/ \([\d.]+ m?s(, \d+ MB heap size)?\)$/, "");
    else if (inRecap || !file || !title) continue;
    else if (!mark) openSuite(open, indent.length, title);
    else if (mark === "✓") {
      closeSuites(open, indent.length);
      reading.passed.push(`${file} > ${nameWithin(open, title.replace(/ \([\d.]+ m?s\)$/, ""))}`);
    } else if (mark === "●" && indent.length === 2 && title !== "Console") {
      reading.failed.push(title === "Test suite failed to run" ? file : `${file} > ${title.replaceAll(" › ", " > ")}`);
    }
  }
  return reading;
}

/** A file that failed to load is printed as "a.test.js [ a.test.js ]". */
function withoutRepeatedFile(name: string): string {
  return name.endsWith(" ]") && !name.includes(" > ") ? (name.split(" [ ")[0] ?? name) : name;
}
