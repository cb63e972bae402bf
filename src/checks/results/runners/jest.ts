import hook from "../reporters/jest.cjs?raw";
import { hasOption } from "../runner-call.js";
import type { Runner } from "../runner.js";

export const jest: Runner = {
  hooks: { "node_modules/jest.cjs": hook },
  noTests: /^No tests found|^Ran all test suites with tests matching /,
  cannotStart: /^ +(Module|Preset|Test environment) .* (not|cannot be) found|^● (Validation Error|Unrecognized CLI)/,
  narrowing: {
    start: /^(jest(\.js)?|react-scripts test)/,
    valued: /^(-[ctw]|--(config|env|testEnvironment|testNamePattern|maxWorkers|testTimeout))$/,
    flags:
      /^(-i|--(ci|coverage|collectCoverage|verbose|silent|runInBand|forceExit|detectOpenHandles|passWithNoTests|colors|no-.*))$/,
    dropped: /^--(no-)?(coverage|collectCoverage)/,
    // Jest itself still leaves out a file that its settings exclude.
    runs: (call, file) =>
      !hasOption(call, /^(-o|--(shard|onlyChanged|changedSince|findRelatedTests|testPath\w+))$/) &&
      /(^|\/)(__tests__\/.*|([^/]+\.)?(test|spec))\.[cm]?[jt]sx?$/.test(file) &&
      (call.paths.length === 0 || call.paths.some((pattern) => file.includes(pattern.replace(/^\.\//, "")))),
    select: (_, files) => [["--coverage=false", "--runTestsByPath", ...files]],
  },
};
