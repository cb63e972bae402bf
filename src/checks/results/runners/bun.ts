import { casesIn } from "../junit.js";
import type { Reading } from "../reading.js";
import type { EndedCommand, Runner } from "../runner.js";

export const bun: Runner = {
  // Bun prints the same with and without its JUnit reporter, and takes no option from the environment.
  shim: {
    programs: ["bun"],
    when: /\bbun\b/,
    script: `case "$* " in
  *" --reporter"*) ;;
  "test "*) shift; unset LONGRUN_TEST_REPORTS; set -- test --reporter=junit --reporter-outfile="$folder/$$.bun.xml" "$@" ;;
esac`,
  },
  readXml,
  noTests: /^The following filters did not match any test files|^(error: )?(No tests found|0 test files matching)/,
  narrowing: {
    start: /^bun test/,
    valued: /^(-t|--(preload|timeout|test-name-pattern|coverage-(reporter|dir)))$/,
    flags: /^--(coverage|bail|todo|only|concurrent|randomize)$/,
    dropped: /^--coverage/,
    // A file that is given by name is run even if the settings leave it out, and their threshold cannot be turned off.
    runs: async ({ paths, read }, file) =>
      /[._](test|spec)\.[cm]?[jt]sx?$/.test(file) &&
      !/^(root|pathIgnorePatterns|coverage) *= *[^f ]/m.test(await read("bunfig.toml")) &&
      (paths.length === 0 || paths.some((filter) => file.includes(filter.replace(/^\.\//, "")))),
    select: (_, files) => [files.map((file) => `./${file}`)],
  },
};

function readXml({ reports }: EndedCommand): Promise<Reading[]> {
  return Promise.all(
    reports(".bun.xml").map(async (xml): Promise<Reading> => {
      const cases = await casesIn(xml);
      const hasTests = (file: string): boolean => cases.filter(({ suites }) => suites[0] === file).length > 1;
      return {
        tests: cases.map(({ suites, name, outcome }) =>
          name === "(unhandled error)"
            ? { name: suites[0]!, outcome: hasTests(suites[0]!) ? "failed" : "unloaded" }
            : { name: [...suites, name].join(" > "), outcome },
        ),
      };
    }),
  );
}
