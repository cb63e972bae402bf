import type { NamedOutcome } from "./reading.js";

interface Element {
  name?: string;
  classname?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: unknown;
  error?: unknown;
  skipped?: unknown;
}

export interface TestCase extends NamedOutcome {
  classname: string;
  /** The names of the suites around it, outermost first. */
  suites: string[];
}

/** The test cases of a JUnit XML report; none if the report is cut short or is not XML. */
export async function casesIn(xml: string): Promise<TestCase[]> {
  const { XMLParser } = await import("fast-xml-parser");
  const parser = new XMLParser({
    ignoreAttributes: (name) => !/^(class)?name$/.test(name),
    attributeNamePrefix: "",
    htmlEntities: true,
    isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && name.startsWith("test"),
    stopNodes: ["*.failure", "*.error", "*.system-out", "*.system-err", "*.properties"],
  });
  try {
    return casesOf(parser.parse(xml, true), []);
  } catch {
    return [];
  }
}

function casesOf({ testsuites = [], testsuite = [], testcase = [] }: Element, suites: string[]): TestCase[] {
  return [
    ...testcase.map(
      (one): TestCase => ({ name: one.name ?? "", classname: one.classname ?? "", suites, outcome: outcomeOf(one) }),
    ),
    ...testsuites.flatMap((all) => casesOf(all, suites)),
    ...testsuite.flatMap((suite) => casesOf(suite, [...suites, suite.name ?? ""])),
  ];
}

function outcomeOf(test: Element): NamedOutcome["outcome"] {
  if ("failure" in test || "error" in test) return "failed";
  return "skipped" in test ? "skipped" : "passed";
}
